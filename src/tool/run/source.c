#include "tool/run/source.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/clang/declarations.h"
#include "tool/clang/parse.h"
#include "tool/rules/choice.h"

#include <stdlib.h>
#include <string.h>

#define RESULT "paramlog_result_"

enum {
    MOST_SPARES = 8, /* of PARAMLOG_SPARES_ */
    INPUT_ROOM = 16  /* of union paramlog_input_room_ */
};

struct writer {
    struct plg_rules *rules;
    bool for_editing;
    struct plg_buffer probe, support, code;
    struct plg_ids probed, shared, exported;
    struct plg_words asked; /* the functions that counts come from */
};

/* A function that is being wrapped. Its parameters and its result are the owner's members. */
struct wrapped {
    CXCursor cursor;
    struct plg_owner owner;
    size_t parameter_count;
    struct plg_choice *choices;
    bool shares; /* its wrapper has numbered parameters, and calls shared functions */
};

#define APPEND(buffer, ...) append_and_free(buffer, plg_cli_format(__VA_ARGS__))
static void append_and_free(struct plg_buffer *buffer, char *text)
{
    plg_append_text(buffer, text);
    free(text);
}

static bool is_first_time(struct plg_ids *seen, struct plg_slice text)
{
    bool is_new;
    plg_id_of(seen, plg_hash_text(text), &is_new);
    return is_new;
}

/* --- Declarations. */

static CXType type_of(const struct wrapped *f, size_t index)
{
    return index < f->parameter_count
               ? clang_getCursorType(clang_Cursor_getArgument(f->cursor, (unsigned)index))
               : clang_getCursorResultType(f->cursor);
}

/* Gives C text that can stand before a name. What stands in an array parameter's brackets, as in
 * [static 3], is allowed nowhere else. */
static const char *spell(CXType type)
{
    const CXType element = clang_getArrayElementType(type);
    if (element.kind != CXType_Invalid) {
        return clang_getArrayElementType(element).kind != CXType_Invalid
                   ? "const void *"
                   : PLG_TEMPORARY_TEXT("%s*", spell(element));
    }
    const char *text = plg_kept_text(clang_getTypeSpelling(type));
    return strpbrk(text, "([")
               ? PLG_TEMPORARY_TEXT("__typeof__(%s) ", text)
               : PLG_TEMPORARY_TEXT("%s%s", text, strrchr(text, '\0')[-1] == '*' ? "" : " ");
}

/* A shared wrapper only passes pointers on, so their types need not set it apart. */
static const char *type_in_wrapper(const struct wrapped *f, size_t index)
{
    const CXType type = type_of(f, index);
    return f->shares && plg_is_passed_as_pointer(type) ? "void *" : spell(type);
}

static const char *name_in_wrapper(const struct wrapped *f, size_t index)
{
    return index == f->parameter_count ? RESULT
           : f->shares                 ? PLG_TEMPORARY_TEXT("paramlog_p%zu", index)
                                       : f->owner.items[index].name;
}

/* Returns the arguments of PARAMLOG_SPARES_. No processor has over 8 argument registers of a kind,
 * and a struct may take several. */
static const char *count_spares(const struct wrapped *f)
{
    int words = MOST_SPARES, reals = MOST_SPARES, strings = 0;
    for (size_t i = 0; i < f->parameter_count; i++) {
        const CXType type = clang_getCanonicalType(type_of(f, i));
        const bool is_real = type.kind == CXType_Float || type.kind == CXType_Double;
        const bool is_word = (type.kind >= CXType_Bool && type.kind <= CXType_LongLong) ||
                             type.kind == CXType_Enum || plg_is_passed_as_pointer(type);
        words -= is_word ? 1 : is_real ? 0 : 2;
        reals -= is_real ? 1 : is_word ? 0 : 4;
        strings += f->owner.items[i].item == PLG_ITEM_CHARACTER && f->owner.items[i].pointers == 1;
    }
    words = strings > words ? strings : words;
    return PLG_TEMPORARY_TEXT("%d, %d",
                              words < 1             ? 1
                              : words < MOST_SPARES ? words
                                                    : MOST_SPARES,
                              reals < 0 ? 0 : reals);
}

/* --- What each parameter becomes. */

/* Returns the index of the member that code calls by this name, or the count if there is none. */
static size_t find_member(const struct wrapped *f, struct plg_slice name)
{
    size_t i = 0;
    while (
        i < f->owner.count &&
        !plg_equal(name, plg_slice_of(i < f->parameter_count ? f->owner.items[i].name : RESULT))) {
        i++;
    }
    return i;
}

/* A pointer to a type that --skip names is a handle, like one to a type that is only declared. */
static bool is_skipped(struct writer *w, CXType type)
{
    type = clang_getCanonicalType(type);
    while (type.kind == CXType_Pointer) {
        type = clang_getPointeeType(type);
    }
    const char *name = plg_name_of_type(type);
    return plg_is_left_undescribed(w->rules, &(struct plg_owner){.names = {name}}) &&
           !plg_is_among_types(&w->rules->described, name);
}

/* A header for Fortran may declare the lengths of the strings, which many callers in C leave out.
 */
static bool is_hidden_length(const struct wrapped *f, const struct plg_member *unnamed)
{
    return unnamed->is_size && !unnamed->pointers &&
           plg_ends_with(plg_slice_of(f->owner.names[0]), "_");
}

/* Returns the names that the last --names for the function gives. The user's rules come first. */
static struct plg_slice given_names(struct writer *w, const struct wrapped *f)
{
    const struct plg_rule *best = NULL;
    for (size_t i = 0; i < w->rules->count; i++) {
        struct plg_rule *rule = w->rules->items + i;
        if (rule->kind == PLG_RULE_NAMES && plg_rule_matches(rule, f->owner.names[0], NULL)) {
            rule->applied |= find_member(f, plg_slice_of("")) < f->parameter_count;
            best = best && rule->shipped && !best->shipped ? best : rule;
        }
    }
    return plg_slice_of(best ? best->detail : "");
}

static void prepare_members(struct writer *w, struct wrapped *f)
{
    f->owner.runs_in_shim = true;
    struct plg_slice names = given_names(w, f);
    for (size_t i = 0; i < f->owner.count; i++) {
        struct plg_member *member = f->owner.items + i;
        const struct plg_slice given = plg_take_until(&names, ',');
        if (member->is_result) {
            member->expression = RESULT;
        } else if (!*member->name) {
            member->obstacle = !given.length && is_hidden_length(f, member) ? "a length for Fortran"
                                                                            : member->obstacle;
            const char *name = given.length
                                   ? PLG_TEMPORARY_TEXT("%.*s", (int)given.length, given.text)
                                   : PLG_TEMPORARY_TEXT("arg%zu", i + 1);
            while (find_member(f, plg_slice_of(name)) < f->owner.count) {
                name = PLG_TEMPORARY_TEXT("%s_", name);
            }
            member->name = name;
        }
        if (member->item == PLG_ITEM_STRUCT && member->pointers && is_skipped(w, type_of(f, i))) {
            member->item = PLG_ITEM_OPAQUE;
        }
    }
}

static void probe_type(struct writer *w, const char *type)
{
    if (is_first_time(&w->probed, plg_slice_of(type))) {
        APPEND(&w->probe, "void " PLG_PROBE_PREFIX "%u(%s value) {}\n", w->probed.count, type);
    }
}

static struct wrapped decide(struct writer *w, CXCursor cursor)
{
    struct wrapped f = {.cursor = cursor,
                        .owner = plg_owner_of_function(cursor, NULL),
                        .parameter_count = (size_t)clang_Cursor_getNumArguments(cursor),
                        .shares = !w->for_editing};
    prepare_members(w, &f);
    f.choices = PLG_TEMPORARY((f.owner.count + 1) * sizeof *f.choices);
    for (size_t i = 0; i < f.owner.count; i++) {
        const enum plg_item item = f.owner.items[i].item;
        f.choices[i] = plg_choose(w->rules, &f.owner, i);
        for (const struct plg_choice *c = f.choices + i; c; c = c->otherwise) {
            plg_add_support(&w->support, c->support);
            if (c->form != PLG_LEFT_OUT && c->form != PLG_AS_ADDRESS &&
                (c->type || item == PLG_ITEM_ENUM || item == PLG_ITEM_STRUCT)) {
                probe_type(w, c->type ? c->type : spell(type_of(&f, i)));
            }
            if (c->asks && !plg_has_word(&w->asked, c->asks)) {
                *PLG_APPEND(&w->asked) = PLG_TEMPORARY_TEXT("%s", c->asks);
            }
            /* These would be left on the stack of a shared function. */
            const bool by_value = !plg_is_passed_as_pointer(type_of(&f, i));
            f.shares &=
                c->form != PLG_AS_TENSOR &&
                !(by_value && (c->at_exit || clang_Type_getSizeOf(type_of(&f, i)) > INPUT_ROOM));
        }
    }
    return f;
}

/* --- Statements. */

/* The function's entry has the keys, so only a tensor, which takes its name from one, needs it. */
static const char *without_key(const struct plg_choice *choice, const char *text)
{
    const char *inner = strstr(text, "\", ");
    if (choice->form == PLG_AS_TENSOR || !inner ||
        !plg_starts_with(plg_slice_of(text), plg_slice_of("PARAMLOG_NAMED(\""))) {
        return text;
    }
    inner += strlen("\", ");
    return PLG_TEMPORARY_TEXT("%.*s", (int)strlen(inner) - 1, inner);
}

static const char *statement_for(const struct wrapped *f, size_t index,
                                 const struct plg_choice *choice, bool as_output)
{
    const struct plg_member *member = f->owner.items + index;
    const char *name = member->is_result ? RESULT : member->name;
    const char *text = choice->form == PLG_AS_ADDRESS || !choice->text
                           ? PLG_TEMPORARY_TEXT("PARAMLOG_ADDRESS(%s)", name)
                           : without_key(choice, choice->text);
    const char *statement = !as_output ? PLG_TEMPORARY_TEXT("PARAMLOG_INPUT_(%s);", text)
                            : choice->form == PLG_AS_ADDRESS
                                ? PLG_TEMPORARY_TEXT("PARAMLOG_OUTPUT_(PARAMLOG_OUT(%s));", text)
                                : PLG_TEMPORARY_TEXT("PARAMLOG_OUTPUT_(%s);", choice->at_exit);
    return choice->condition
               ? PLG_TEMPORARY_TEXT("if (%s) %s\n        else %s", choice->condition, statement,
                                    statement_for(f, index, choice->otherwise, as_output))
               : statement;
}

/* Returns the number of a function with this text. Only the first time is it written, under a name
 * that ends in that number. PARAMLOG_SELF_ stands for the name. */
static uint32_t share(struct writer *w, const char *start, const struct plg_buffer *rest)
{
    bool is_new;
    const uint32_t number = plg_id_of(
        &w->shared,
        plg_hash_more(plg_hash_text(plg_slice_of(start)), plg_hash_text(plg_contents(rest))),
        &is_new);
    if (is_new) {
        APPEND(&w->code,
               "#undef PARAMLOG_SELF_\n#define PARAMLOG_SELF_ paramlog_f%u\n%sPARAMLOG_SELF_",
               number, start);
        plg_append(&w->code, plg_contents(rest));
    }
    return number;
}

/* Moves a statement into a function, and appends the call of that. The parameters that it uses are
 * numbered, so that their names do not set it apart. */
static void share_statement(struct writer *w, const struct wrapped *f, size_t subject,
                            const char *statement, struct plg_buffer *out)
{
    struct plg_buffer text = {0}, body = {0}, arguments = {0};
    size_t *numbers = plg_filled(f->owner.count + 1, sizeof *numbers, 0), count = 0;
    const bool is_address =
        f->choices[subject].form == PLG_AS_ADDRESS && !f->choices[subject].condition;
    plg_append_text(&text, "(struct paramlog_wrapped_call_ *paramlog_call_");
    for (const char *at = statement; *at;) {
        size_t length = 0;
        while (plg_is_word(at[length])) {
            length++;
        }
        const bool is_field = at > statement && (at[-1] == '.' || (at[-1] == '>' && at[-2] == '-'));
        const size_t index =
            is_field ? f->owner.count : find_member(f, (struct plg_slice){at, length});
        length = *at == '"' ? strcspn(at + 1, "\"") + 2 : length + !length;
        if (index < f->owner.count && !numbers[index]) {
            numbers[index] = ++count;
            APPEND(&text, ", %sparamlog_v%zu",
                   is_address ? "const void *" : spell(type_of(f, index)), count);
            APPEND(&arguments, ", %s", name_in_wrapper(f, index));
        }
        if (index < f->owner.count) {
            APPEND(&body, "paramlog_v%zu", numbers[index]);
        } else {
            plg_append(&body, (struct plg_slice){at, length});
        }
        at += length;
    }
    APPEND(&text, ")\n{\n    %.*s\n}\n", (int)body.length, body.text);
    APPEND(out, "        paramlog_f%u(paramlog_call_%.*s);\n", share(w, "static void ", &text),
           (int)arguments.length, plg_contents(&arguments).text);
    free(text.text);
    free(body.text);
    free(arguments.text);
    free(numbers);
}

/* The values of one line. */
struct values {
    struct plg_buffer code, keys;
    size_t count;
};

static void add_value(struct writer *w, const struct wrapped *f, size_t index, bool as_output,
                      struct values *values)
{
    const char *statement = statement_for(f, index, f->choices + index, as_output);
    if (f->shares) {
        share_statement(w, f, index, statement, &values->code);
    } else {
        APPEND(&values->code, "        %s\n", statement);
    }
    if (index < f->parameter_count) {
        APPEND(&values->keys, "%s%s", values->count++ ? "," : "", f->owner.items[index].name);
    }
}

/* --- Wrappers. */

static void write_wrapper(struct writer *w, const struct plg_function *function)
{
    const struct wrapped f = decide(w, function->cursor);
    const bool returns = f.owner.count > f.parameter_count;
    struct values entry = {0}, exit = {0};
    struct plg_buffer declared = {0}, passed = {0}, text = {0};
    if (returns && f.choices[f.parameter_count].text) {
        add_value(w, &f, f.parameter_count, false, &exit);
    }
    for (size_t i = 0; i < f.parameter_count; i++) {
        const struct plg_choice *choice = f.choices + i;
        if (choice->text && (!choice->at_exit || choice->is_changed)) {
            add_value(w, &f, i, false, &entry);
        }
        if (choice->at_exit) {
            add_value(w, &f, i, true, &exit);
        }
        APPEND(&declared, "%s%s, ", type_in_wrapper(&f, i), name_in_wrapper(&f, i));
        APPEND(&passed, "%s, ", name_in_wrapper(&f, i));
    }

    const char *spares = count_spares(&f);
    const char *name = PLG_TEMPORARY_TEXT("paramlog_wrap_%s", function->name);
    const char *start = PLG_TEMPORARY_TEXT(
        "\nPARAMLOG_WRAPPER_\n%s", returns ? type_in_wrapper(&f, f.parameter_count) : "void ");
    plg_append_text(&text, "(");
    plg_append(&text, plg_contents(&declared));
    APPEND(&text, "PARAMLOG_SPARES_(%s))\n{\n    PARAMLOG_BEGIN_(%zu, %zu) {\n", spares,
           entry.count, exit.count);
    plg_append(&text, plg_contents(&entry.code));
    APPEND(&text, "        PARAMLOG_LOG_ENTRY_();\n    }\n    %sPARAMLOG_REAL_(%s)(",
           returns ? "__auto_type " RESULT " = " : "", f.shares ? "PARAMLOG_SELF_" : name);
    plg_append(&text, plg_contents(&passed));
    APPEND(&text, "PARAMLOG_PASS_SPARES_(%s));\n    PARAMLOG_END_() {\n", spares);
    plg_append(&text, plg_contents(&exit.code));
    APPEND(&text, "        PARAMLOG_LOG_EXIT_();\n    }\n%s}\n",
           returns ? "    return " RESULT ";\n" : "");
    if (f.shares) {
        name = PLG_TEMPORARY_TEXT("paramlog_f%u", share(w, start, &text));
    } else {
        APPEND(&w->code, "%s%s", start, name);
        plg_append(&w->code, plg_contents(&text));
    }
    APPEND(&w->code, "PARAMLOG_EXPORT_(%s, \"%s\", %s, \"%.*s\", \"%.*s\");\n", function->name,
           function->symbol, name, (int)entry.keys.length, plg_contents(&entry.keys).text,
           (int)exit.keys.length, plg_contents(&exit.keys).text);
    is_first_time(&w->exported, plg_slice_of(function->name));
    char *const buffers[] = {entry.code.text, entry.keys.text, exit.code.text, exit.keys.text,
                             declared.text,   passed.text,     text.text};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
        free(buffers[i]);
    }
}

static struct plg_buffer start_of_shim(const struct plg_interface *interface,
                                       const struct plg_rules *rules)
{
    struct plg_buffer start = {0};
    APPEND(
        &start,
        "/* A shim, written by paramlog run " PACKAGE_VERSION " for that release's headers.\n"
        " *\n"
        " *     cc -shared -fPIC -O2 shim.c -o shim.so -lparamlog-shim \\\n"
        " *         $(pkg-config --cflags --libs paramlog-on)\n"
        " *     LD_PRELOAD=$PWD/shim.so ./app\n"
        " *\n"
        " * PARAMLOG_INPUT_ takes an argument as PARAMLOG does, so an address can be made a list\n"
        " * with PARAMLOG_ARRAY(pointer, count). To add a value, also raise the count in\n"
        " * PARAMLOG_BEGIN_, and add its key to PARAMLOG_EXPORT_. */\n"
        "%s\n#include <paramlog/detail/shim.h>\n",
        interface->preamble);
    for (size_t i = 0; i < rules->headers.count; i++) {
        const struct plg_header *header = rules->headers.items + i;
        APPEND(&start, "#include \"%s\"\n", header->path ? header->path : header->name);
    }
    return start;
}

struct plg_shim_source plg_write_shim(struct plg_run_request *request,
                                      const struct plg_interface *interface, bool for_editing)
{
    struct writer w = {.rules = &request->rules, .for_editing = for_editing};
    if (plg_has_rule(w.rules, PLG_RULE_CONSTANTS)) {
        plg_read_macros(w.rules, interface->unit);
    }
    plg_append_text(&w.probe, interface->preamble);
    for (size_t i = 0; i < interface->functions.count; i++) {
        const struct plg_function *function = interface->functions.items + i;
        if (function->obstacle) {
            APPEND(&w.code, "\n/* Not wrapped, %s: %s */\n", function->obstacle, function->name);
        } else {
            write_wrapper(&w, function);
        }
    }
    for (size_t i = 0; i < w.asked.count; i++) {
        if (is_first_time(&w.exported, plg_slice_of(w.asked.items[i]))) {
            APPEND(&w.code, "\nPARAMLOG_EXPORT_(%s, \"%s\", 0, \"\", \"\");\n", w.asked.items[i],
                   w.asked.items[i]);
        }
    }
    plg_append(&w.support, plg_contents(&w.code));
    w.probe.length = w.probed.count ? w.probe.length : 0;
    free(w.code.text);
    free((void *)w.asked.items);
    plg_free_ids(&w.probed);
    plg_free_ids(&w.shared);
    plg_free_ids(&w.exported);
    return (struct plg_shim_source){start_of_shim(interface, w.rules), w.support, w.probe};
}
