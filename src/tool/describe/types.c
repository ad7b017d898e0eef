#include "tool/describe/types.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/describe/die.h"
#include "tool/describe/index.h"
#include "tool/describe/members.h"
#include "tool/rules/choice.h"
#include "tool/rules/member.h"
#include "tool/rules/rules.h"
#include "tool/rules/support.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- A description lists a type's fields or enumerators. */

static struct plg_owner owner_of(const struct plg_description *type)
{
    const struct plg_dwarf_entry *alias = type->entry->alias;
    return (struct plg_owner){
        .names = {type->label, type->spelling, alias ? plg_entry_name(alias) : NULL},
        .spelling = type->spelling,
        .cxx = type->entry->cxx};
}

static void note(struct plg_description *type, const char *name, const char *why)
{
    *PLG_APPEND(&type->notes) = PLG_TEMPORARY_TEXT("%s: %s", name, why);
}

static void keep_to_limit(struct plg_description *type, struct plg_words *items)
{
    if (items->count > PLG_MAX_ITEMS) {
        const char *rest = PLG_TEMPORARY_TEXT("the last %zu fields", items->count - PLG_MAX_ITEMS);
        const char *why = PLG_TEMPORARY_TEXT("a description holds %d", PLG_MAX_ITEMS);
        plg_cli_warn("%s: %s are left out, because %s", type->label, rest, why);
        note(type, rest, why);
        items->count = PLG_MAX_ITEMS;
    }
}

/* Returns whether logging the member's value may read through a pointer inside it. */
static bool reach_member(struct plg_job *job, struct plg_description *type,
                         const struct plg_member *member, bool is_shown)
{
    const struct plg_route route = {
        .lvalue = member->is_getter
                      ? NULL
                      : PLG_TEMPORARY_TEXT("((%s *)0)->%s", type->spelling, member->name),
        .label = PLG_TEMPORARY_TEXT("%s.%s", type->label, member->name),
        .owner = type->entry,
        .found = is_shown ? &type->inner : NULL,
        .address = member->pointers && !is_shown,
    };
    Dwarf_Die die;
    return plg_type_of_member(member, &die) && plg_reach(job, die, route);
}

/* Returns why a type is better off without a description, or NULL. */
static const char *reason_to_leave(const struct plg_job *job, const struct plg_description *type,
                                   const struct plg_owner *owner, const struct plg_choice *choices)
{
    size_t functions = 0;
    bool is_whole = true;
    for (size_t i = 0; i < owner->count; i++) {
        if (choices[i].by_rule) {
            return NULL;
        }
        functions += owner->items[i].item == PLG_ITEM_FUNCTION;
        is_whole &= owner->items[i].is_getter || choices[i].form > PLG_AS_ADDRESS;
    }
    if (functions > 1 && 2 * functions > owner->count) {
        return "it is a table of functions";
    }
    return (!is_whole || !owner->count) && plg_has_own_text(job, type->entry->die)
               ? "its own text may show more"
               : NULL;
}

/* A class may hide its state behind functions that only a rule can call. A list with its count is
 * the likeliest to be wanted. Any other is suggested only if the class shows nothing. */
static const char *suggested_getter(const struct plg_owner *owner, const struct plg_choice *choices,
                                    bool shows_nothing)
{
    const char *found = NULL;
    for (size_t i = 0; i < owner->count; i++) {
        const char *suggestion = owner->items[i].is_unvouched_getter ? choices[i].suggestion : NULL;
        if (choices[i].by_rule) {
            return NULL;
        }
        if (suggestion && strchr(strrchr(suggestion, '.'), ':')) {
            found = found && strchr(strrchr(found, '.'), ':') ? found : suggestion;
        } else if (suggestion && shows_nothing && !found) {
            found = suggestion;
        }
    }
    return found;
}

static void describe_fields(struct plg_job *job, struct plg_description *type,
                            const struct plg_owner *owner, const struct plg_choice *choices)
{
    struct plg_words items = {0};
    struct plg_buffer support = {0};
    bool follows = false;
    for (size_t i = 0; i < owner->count; i++) {
        const struct plg_member *member = &owner->items[i];
        const struct plg_choice *choice = &choices[i];
        const bool is_shown = choice->form > PLG_AS_ADDRESS;
        if (is_shown || (!job->only_logged && (choice->text || choice->is_gap))) {
            follows |= reach_member(job, type, member, is_shown) && is_shown;
        }
        follows |= choice->reads_through_pointer || (choice->text && member->is_getter);
        if (choice->why) {
            note(type, member->name, choice->why);
        }
        if (choice->is_gap) {
            const char *name = PLG_TEMPORARY_TEXT("%s.%s", type->label, member->name);
            *PLG_APPEND(&type->gaps) =
                (struct plg_gap){choice->is_secret ? PLG_TEMPORARY_TEXT(PLG_WITHHELD, name) : name,
                                 choice->suggestion};
        }
        plg_add_support(&support, choice->support);
        for (struct plg_slice rest = plg_slice_of(choice->text ? choice->text : ""); rest.length;) {
            const struct plg_slice item = plg_take_until(&rest, '\n');
            *PLG_APPEND(&items) = PLG_TEMPORARY_TEXT("%.*s", (int)item.length, item.text);
        }
    }
    const char *getter = suggested_getter(owner, choices, !items.count);
    if (getter || (!items.count && !type->gaps.count && owner->count)) {
        *PLG_APPEND(&type->gaps) = (struct plg_gap){type->label, getter};
    }
    keep_to_limit(type, &items);
    if (items.count) {
        type->code = PLG_TEMPORARY_TEXT("%.*s%s", (int)support.length, plg_contents(&support).text,
                                        plg_description_text("STRUCT", type->spelling, &items));
    }
    type->follows = follows || !items.count;
    free((void *)items.items);
    free(support.text);
}

static void describe_struct(struct plg_job *job, struct plg_description *type,
                            const struct plg_route *route)
{
    struct plg_owner owner = owner_of(type);
    plg_add_members(job, type->entry->die, &owner);
    for (size_t i = 0; i < owner.count; i++) {
        struct plg_member *member = &owner.items[i];
        member->follows_inside = member->union_number && !member->pointers && !member->obstacle &&
                                 reach_member(job, type, member, false);
    }
    struct plg_choice *choices = PLG_TEMPORARY(owner.count * sizeof *choices);
    const char *tensor = NULL;
    for (size_t i = 0; i < owner.count; i++) {
        choices[i] = plg_choose(job->rules, &owner, i);
        if (choices[i].form == PLG_AS_TENSOR && tensor) {
            plg_cli_die("--tensor names both %s and %s of %s, but a type stands for one tensor",
                        tensor, owner.items[i].name, type->label);
        }
        if (choices[i].form == PLG_AS_TENSOR) {
            tensor = owner.items[i].name;
            type->code = choices[i].support;
        }
    }
    const char *reason = tensor ? NULL : reason_to_leave(job, type, &owner, choices);
    type->is_better_left = reason != NULL;
    if (tensor) {
        note(type, "the other fields", PLG_TEMPORARY_TEXT("it logs as the tensor %s", tensor));
    } else if (!reason) {
        describe_fields(job, type, &owner, choices);
    } else if (route->named) {
        plg_cli_warn("%s is not described, since %s. A rule on one of its members overrides that",
                     type->label, reason);
    }
}

/* A value prints as its first name, so later names are left out. `values` holds the values of the
 * `count` enumerators that have been kept. */
static bool is_alias(const Dwarf_Word *values, size_t count, Dwarf_Word value)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i] == value) {
            return true;
        }
    }
    return false;
}

/* Guesses whether an enum is a set of flags: at least three values are single bits, these are over
 * twice as many as the other nonzero values, and they do not just count to 4. A wrong answer
 * changes only how a value with no name prints. */
static bool are_bits(const Dwarf_Word *values, size_t count, int bytes)
{
    const Dwarf_Word mask =
        bytes > 0 && bytes < 8 ? ((Dwarf_Word)1 << 8 * bytes) - 1 : ~(Dwarf_Word)0;
    size_t bits = 0, others = 0;
    Dwarf_Word highest = 0;
    for (size_t i = 0; i < count; i++) {
        const Dwarf_Word value = values[i] & mask;
        if (value & (value - 1)) {
            others++;
        } else if (value) {
            bits++;
            highest = value > highest ? value : highest;
        }
    }
    return bits >= 3 && bits > 2 * others && highest > bits + others;
}

static void describe_enum(struct plg_description *type)
{
    Dwarf_Die die = type->entry->die;
    const char *prefix = plg_entry_prefix(type->entry);
    if (dwarf_hasattr(&die, DW_AT_enum_class)) {
        const char *name = plg_entry_name(type->entry);
        prefix = name ? PLG_TEMPORARY_TEXT("%s::", name) : NULL;
    }
    if (!prefix) {
        return;
    }
    struct PLG_LIST(Dwarf_Word) values = {0};
    struct plg_enumerators enumerators = {0};
    Dwarf_Die child;
    for (bool more = plg_die_child(&die, &child); more; more = plg_die_next(&child)) {
        const char *name = plg_die_identifier(&child);
        if (!name) {
            plg_die_damaged();
        }
        const Dwarf_Word number = plg_die_number(&child, DW_AT_const_value, values.count);
        if (!is_alias(values.items, values.count, number)) {
            *PLG_APPEND(&values) = number;
            *PLG_APPEND(&enumerators) = (struct plg_enumerator){
                name, strchr(prefix, ',') ? PLG_TEMPORARY_TEXT("(%s%s)", prefix, name)
                                          : PLG_TEMPORARY_TEXT("%s%s", prefix, name)};
        }
    }
    if (values.count) {
        type->code = plg_enum_text(type->spelling, &enumerators,
                                   are_bits(values.items, values.count, dwarf_bytesize(&die)));
    }
    free(values.items);
    free(enumerators.items);
}

/* --- The walk from a type to the structs and enums that it uses decides which get a description.
 */

static bool is_in_source_file(const struct plg_dwarf_entry *entry)
{
    static const char *const endings[] = {"*.[cC]", "*.cc", "*.cpp", "*.cxx"};
    Dwarf_Die die = entry->die;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        if (plg_name_matches(endings[i], plg_die_file(&die))) {
            return true;
        }
    }
    return false;
}

/* A type that the user's code cannot see would make a header that does not compile. */
static bool is_wanted(struct plg_job *job, const struct plg_description *type,
                      const struct plg_route *route)
{
    const struct plg_dwarf_entry *entry = type->entry;
    const struct plg_dwarf_entry *named = entry->name || !entry->alias ? entry : entry->alias;
    const struct plg_owner owner = owner_of(type);
    if (plg_is_left_undescribed(job->rules, &owner)) {
        return false;
    }
    if (strncmp(type->label, "paramlog_", strlen("paramlog_")) == 0 || plg_entry_in_std(entry)) {
        return false;
    }
    Dwarf_Die die = entry->die;
    if (!route->named && named->name && plg_die_is_internal(&die, named->name)) {
        return false;
    }
    return !route->address || !route->owner || is_in_source_file(route->owner) ||
           !is_in_source_file(entry);
}

static const char *place_of(Dwarf_Die die)
{
    Dwarf_Die unit;
    const char *source = dwarf_diecu(&die, &unit, NULL, NULL) ? dwarf_diename(&unit) : NULL;
    return PLG_TEMPORARY_TEXT("%s:%u (source %s)", plg_die_file(&die),
                              (unsigned)plg_die_number(&die, DW_AT_decl_line, 0),
                              source ? source : "unknown");
}

/* Finds an existing description of the type, since each compilation unit repeats the types that it
 * uses. */
static struct plg_description *earlier(const struct plg_job *job,
                                       const struct plg_description *type)
{
    for (size_t i = 0; i < job->seen.count; i++) {
        struct plg_description *other = job->seen.items[i];
        if (other->entry == type->entry) {
            return other;
        }
        if (strcmp(other->spelling, type->spelling) == 0) {
            Dwarf_Die a = other->entry->die;
            Dwarf_Die b = type->entry->die;
            if (!plg_die_same_layout(&a, &b)) {
                plg_cli_die("%s has different definitions. Choose one with --source, or give one "
                            "object file:\n  %s\n  %s",
                            type->spelling, place_of(a), place_of(b));
            }
            return other;
        }
    }
    return NULL;
}

static void warn_undefined(struct plg_job *job, const char *name)
{
    for (size_t i = 0; name && i < job->undefined.count; i++) {
        if (strcmp(job->undefined.items[i], name) == 0) {
            return;
        }
    }
    if (name) {
        *PLG_APPEND(&job->undefined) = PLG_TEMPORARY_TEXT("%s", name);
        plg_cli_warn("%s is only declared here, so it is not described. " PLG_DEFINITION_ADVICE,
                     name);
    }
}

/* What a C unit only declares is opaque to that code, but C++ compilers also leave out definitions
 * that they expect another unit to have. */
static const struct plg_dwarf_entry *definition_of(struct plg_job *job, Dwarf_Die *die,
                                                   const struct plg_route *route)
{
    const struct plg_dwarf_entry *entry = plg_index_find(job, die);
    if (!entry || !dwarf_hasattr(die, DW_AT_declaration)) {
        return entry;
    }
    const struct plg_dwarf_entry *definition =
        entry->cxx || !route->address ? plg_index_definition(job, entry) : NULL;
    const bool expected = route->owner ? !route->address : entry->cxx && route->address;
    if (!definition && expected && !plg_entry_in_std(entry)) {
        warn_undefined(job, plg_entry_name(entry));
    }
    return definition;
}

static bool name_type(struct plg_description *type, const struct plg_route *route)
{
    const char *name = plg_entry_name(type->entry);
    if (name) {
        type->label = name;
        type->spelling = PLG_TEMPORARY_TEXT("%s%s", plg_entry_keyword(type->entry), name);
    } else if (route->lvalue) {
        type->label = route->label;
        type->spelling = route->lvalue;
    } else {
        return false;
    }
    /* The brackets also keep a template's commas from splitting the macro's arguments. */
    if (!name || strchr(name, ',')) {
        type->spelling = PLG_TEMPORARY_TEXT("__typeof__(%s)", type->spelling);
    }
    return true;
}

static bool describe_type(struct plg_job *job, Dwarf_Die *die, const struct plg_route *route)
{
    const bool is_enum = dwarf_tag(die) == DW_TAG_enumeration_type;
    /* A struct is assumed to follow pointers until its fields are known, and also if it is
     * described elsewhere. */
    struct plg_description draft = {.entry = definition_of(job, die, route), .follows = !is_enum};
    if (!draft.entry || !name_type(&draft, route) || !is_wanted(job, &draft, route)) {
        return draft.follows;
    }
    struct plg_description *type = earlier(job, &draft);
    if (!type && job->seen.count == PLG_MAX_TYPES) {
        plg_cli_die("more than %d types are reached, which is all that a source file can describe: "
                    "ask for fewer, or cut some off with --skip",
                    PLG_MAX_TYPES);
    }
    if (!type) {
        type = PLG_TEMPORARY(sizeof *type);
        *type = draft;
        *PLG_APPEND(&job->seen) = type;
        if (is_enum) {
            describe_enum(type);
        } else {
            describe_struct(job, type, route);
        }
        plg_defer_free((void *)type->notes.items);
        plg_defer_free(type->gaps.items);
        plg_defer_free((void *)type->inner.items);
        if (type->code) {
            *PLG_APPEND(&job->ready) = type;
        }
    }
    if (route->found) {
        *PLG_APPEND(route->found) = type;
    }
    return type->follows;
}

/* Moves from `type` to the type inside it, and updates the route. Returns false if there is
 * none. */
static bool step_inside(const struct plg_job *job, Dwarf_Die *type, struct plg_route *route)
{
    const int tag = dwarf_tag(type);
    const struct plg_dwarf_entry *entry = tag == DW_TAG_typedef ? plg_index_find(job, type) : NULL;
    const char *name = entry && !plg_entry_in_std(entry) ? plg_entry_name(entry) : NULL;
    Dwarf_Word length;
    if (name) {
        route->lvalue = PLG_TEMPORARY_TEXT("((%s *)0)[0]", name);
        route->label = name;
    } else if (tag == DW_TAG_pointer_type || tag == DW_TAG_array_type) {
        unsigned rank = tag == DW_TAG_array_type ? plg_die_rank(type, &length) : 1;
        for (; route->lvalue && rank > 0; rank--) {
            route->lvalue = PLG_TEMPORARY_TEXT("%s[0]", route->lvalue);
        }
    } else if (tag == DW_TAG_atomic_type || plg_die_to_elements(job, type)) {
        route->lvalue = NULL;
    } else if (!plg_tag_is_transparent(tag) && tag != DW_TAG_reference_type &&
               tag != DW_TAG_rvalue_reference_type) {
        return false;
    }
    return plg_die_follow(type, DW_AT_type);
}

static bool reach_from_step(struct plg_job *job, Dwarf_Die type, struct plg_route route, int step)
{
    bool in_container = false;
    for (; step < PLG_MAX_NESTING; step++) {
        plg_die_follow(&type, DW_AT_signature);
        const bool describable = plg_tag_is_describable(dwarf_tag(&type));
        if (!step_inside(job, &type, &route)) {
            const struct plg_dies parts =
                describable ? plg_die_parts(job, &type) : (struct plg_dies){0};
            for (size_t i = 0; i < parts.count; i++) {
                Dwarf_Die part = parts.items[i];
                route.lvalue = NULL;
                if (plg_die_follow(&part, DW_AT_type)) {
                    reach_from_step(job, part, route, step + 1);
                }
            }
            free(parts.items);
            return (describable && describe_type(job, &type, &route)) || in_container;
        }
        in_container |= describable;
    }
    plg_die_damaged();
}

bool plg_reach(struct plg_job *job, Dwarf_Die type, struct plg_route route)
{
    return reach_from_step(job, type, route, 0);
}

/* The rules on a function change no description, but one file of rules serves every command. */
void plg_reach_function(struct plg_job *job, const struct plg_dwarf_entry *function)
{
    const char *name = plg_entry_name(function);
    struct plg_owner owner = {.names = {name ? name : function->name}, .cxx = function->cxx};
    plg_add_members(job, function->die, &owner);
    for (size_t i = 0; i < owner.count; i++) {
        const struct plg_choice choice = plg_choose(job->rules, &owner, i);
        Dwarf_Die type;
        if ((choice.text || !choice.by_rule) && plg_type_of_member(&owner.items[i], &type)) {
            plg_reach(job, type, (struct plg_route){.address = true});
        }
    }
}

void plg_describe_functions(const char *object, const char *prefix, struct plg_rules *rules,
                            struct plg_buffer *out)
{
    struct plg_job job = {.path = object, .rules = rules, .only_logged = true};
    plg_debug_open(&job);
    for (size_t i = 0; i < job.entries.count; i++) {
        struct plg_dwarf_entry *entry = job.entries.items[i];
        struct plg_owner owner = {0};
        if (dwarf_tag(&entry->die) == DW_TAG_subprogram && entry->name &&
            strncmp(entry->name, prefix, strlen(prefix)) == 0) {
            plg_add_members(&job, entry->die, &owner);
        }
        for (size_t k = 0; k < owner.count; k++) {
            Dwarf_Die type;
            if (plg_type_of_member(&owner.items[k], &type)) {
                plg_reach(&job, type, (struct plg_route){.address = true});
            }
        }
    }
    for (size_t i = 0; i < job.ready.count; i++) {
        plg_write_description(job.ready.items[i], out);
    }
    plg_free_job(&job);
}

/* --- The header holds no path or date, so that builds are reproducible. */

/* Replaces the characters of a file's or a template's name that could end the comment. */
static void write_comment_text(const char *text, struct plg_buffer *out)
{
    for (const char *c = text; *c; c++) {
        plg_append(out, (struct plg_slice){(unsigned char)*c < ' ' || *c == '/' ? "?" : c, 1});
    }
}

void plg_write_description(const struct plg_description *type, struct plg_buffer *out)
{
    Dwarf_Die die = type->entry->die;
    const char *file = plg_die_file(&die);
    const char *slash = strrchr(file, '/');
    plg_append_text(out, "\n/* ");
    write_comment_text(type->label, out);
    plg_append_text(out, *file ? ", from " : "");
    write_comment_text(slash ? slash + 1 : file, out);
    plg_append_text(out, type->notes.count ? ". Left out:" : "");
    for (size_t i = 0; i < type->notes.count; i++) {
        plg_append_text(out, "\n *   ");
        write_comment_text(type->notes.items[i], out);
    }
    plg_append_text(out, " */\n");
    plg_append_text(out, type->code);
}

void plg_write_header(const struct plg_job *job, FILE *out)
{
    fputs("/* Generated by paramlog describe. Include it after the headers that define these types."
          " */\n#pragma once\n#include <paramlog.h>\n",
          out);
    for (size_t i = 0; i < job->rules->headers.count; i++) {
        fprintf(out, "#include \"%s\"\n", job->rules->headers.items[i].name);
    }
    struct plg_buffer text = {0};
    for (size_t i = 0; i < job->ready.count; i++) {
        plg_write_description(job->ready.items[i], &text);
    }
    fwrite(plg_contents(&text).text, 1, text.length, out);
    free(text.text);
}
