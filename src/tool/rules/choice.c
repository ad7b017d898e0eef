#include "tool/rules/choice.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/rules/hints.h"
#include "tool/rules/member.h"
#include "tool/rules/rules.h"
#include "tool/rules/support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An array of more pointers than this is a table, which says nothing about a call. */
enum { MAX_ADDRESSES = 8 };
/* A message lists at most this many of an owner's names. */
enum { NAMES_SHOWN = 24 };

/* The member to decide on. */
struct subject {
    struct plg_rules *rules;
    const struct plg_owner *owner;
    const struct plg_member *member;
    bool at_exit;
    bool is_settled;    /* by --skip or by the user, so that no shipped rule adds to it */
    const char *misfit; /* why the rule at hand does not fit, once that is known */
    const char *asks;   /* the function that its count comes from */
};

static const char *expression_of(const struct plg_member *member)
{
    return member->expression ? member->expression : member->name;
}

static bool is_record(const struct plg_member *member)
{
    return member->item == PLG_ITEM_STRUCT || member->item == PLG_ITEM_CLASS;
}

/* Returns whether a header of --include describes the item's type. */
static bool is_described(const struct subject *s)
{
    return plg_is_among_types(&s->rules->described, s->member->item_type);
}

static bool is_list(const struct plg_member *member)
{
    return (member->pointers || member->rank) && !member->is_container;
}

/* Returns whether the macros would read through this pointer if they got it bare. */
static bool is_followed_by_macros(const struct plg_member *member)
{
    return member->pointers == 1 &&
           (member->item == PLG_ITEM_CHARACTER || member->item == PLG_ITEM_OPAQUE ||
            member->item >= (member->is_container ? PLG_ITEM_ENUM : PLG_ITEM_STRUCT));
}

static bool names_member(const struct plg_rule *rule, const struct plg_owner *owner,
                         const char *member)
{
    for (size_t i = 0; i < sizeof owner->names / sizeof *owner->names; i++) {
        if (owner->names[i] && plg_rule_matches(rule, owner->names[i], member)) {
            return true;
        }
    }
    return false;
}

static struct plg_choice with_text(enum plg_form form, const char *text)
{
    return (struct plg_choice){.form = form, .text = text};
}

static struct plg_choice left_out(const char *why)
{
    return (struct plg_choice){.why = why};
}

static struct plg_choice does_not_fit(struct subject *s, const char *why)
{
    s->misfit = s->misfit ? s->misfit : why;
    return left_out(NULL);
}

static const char *named(const struct plg_member *member, const char *text)
{
    return PLG_TEMPORARY_TEXT("PARAMLOG_NAMED(\"%s\", %s)", member->name, text);
}

/* --- Counts and extents. */

static bool is_number(struct plg_slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!plg_is_digit(text.text[i])) {
            return false;
        }
    }
    return text.length > 0 && text.length < sizeof "1000000000" &&
           (*text.text != '0' || text.length == 1);
}

static const struct plg_member *find_member(const struct plg_owner *owner, const char *name)
{
    for (size_t i = 0; i < owner->count; i++) {
        if (strcmp(owner->items[i].name, name) == 0) {
            return &owner->items[i];
        }
    }
    return NULL;
}

/* The code that reads a count, and the pointers on the way there, which may be null. */
struct path {
    struct plg_member end;
    const char *code, *pointers;
    bool checks; /* they may also be wild */
};

static void pass_pointer(struct path *path)
{
    path->pointers =
        PLG_TEMPORARY_TEXT("%s%s%s", path->pointers, *path->pointers ? " && " : "", path->code);
    if (path->checks) {
        path->pointers = PLG_TEMPORARY_TEXT("%s && PARAMLOG_READABLE_(%s, sizeof *%s)",
                                            path->pointers, path->code, path->code);
    }
    path->end.pointers--;
}

/* Takes a step such as `dim`, `ne[0]` or `Dims(3)`. Returns false if there is no such member. */
static bool take_step(const struct subject *s, struct path *path, struct plg_slice step)
{
    char *name = PLG_TEMPORARY_TEXT("%.*s", (int)step.length, step.text);
    const struct plg_slice suffix = plg_slice_from(step, strcspn(name, "(["));
    name[step.length - suffix.length] = '\0';
    const char *before = s->owner->is_function ? "" : path->code;
    if (!path->end.name) {
        const struct plg_member *first = find_member(s->owner, name);
        if (!first || first == s->member) {
            return false;
        }
        path->end = *first;
    } else {
        before = PLG_TEMPORARY_TEXT("%s%s", path->code, path->end.pointers ? "->" : ".");
        if (path->end.pointers) {
            pass_pointer(path);
        }
        const struct plg_member outer = path->end;
        if (outer.pointers || outer.rank || !s->owner->find_inside ||
            !s->owner->find_inside(&outer, name, &path->end)) {
            return false;
        }
    }
    const bool has_number =
        suffix.length > 2 && is_number((struct plg_slice){suffix.text + 1, suffix.length - 2});
    const char *code = expression_of(&path->end);
    if (has_number && *suffix.text == '[' && plg_ends_with(suffix, "]") && is_list(&path->end)) {
        path->code = PLG_TEMPORARY_TEXT("%s%s", before, code);
        if (path->end.rank && !path->end.pointers) {
            path->end.rank--;
        } else {
            pass_pointer(path);
            path->end.rank = 0;
        }
        path->code = PLG_TEMPORARY_TEXT("%s%.*s", path->code, (int)suffix.length, suffix.text);
        return true;
    }
    if (path->end.takes_index) {
        path->code = PLG_TEMPORARY_TEXT("%s%.*s", before, (int)step.length, step.text);
        return has_number && *suffix.text == '(' && plg_ends_with(suffix, ")");
    }
    path->code = PLG_TEMPORARY_TEXT("%s%s", before, code);
    return !suffix.length || (path->end.is_getter && plg_is_among(suffix, "()"));
}

/* Returns the code for one operand of a count. With `as_pointer`, a count that the function sets
 * stays behind its pointer. */
static const char *operand_of(struct subject *s, struct plg_slice name, const char *object,
                              bool as_pointer)
{
    const char *text = PLG_TEMPORARY_TEXT("%.*s", (int)name.length, name.text);
    if (is_number(name)) {
        return text;
    }
    struct path path = {.code = object, .pointers = "", .checks = s->owner->runs_in_shim};
    bool found = !plg_ends_with(name, ".");
    while (found && name.length) {
        found = take_step(s, &path, plg_take_until(&name, '.')) && !path.end.obstacle;
    }
    const struct plg_member *end = &path.end;
    const bool is_field = !s->owner->is_function;
    if (!found || end->item != PLG_ITEM_INTEGER || end->rank || end->is_container ||
        end->pointers > (is_field ? 0U : 1U) ||
        (is_field && (end->is_bit_field || end->union_number || (*path.pointers && !*object)))) {
        does_not_fit(s, PLG_TEMPORARY_TEXT(
                            "it has no %s %s that can be a count: %s",
                            is_field ? "field" : "parameter", text,
                            is_field ? "a public integer that is not a bit-field or in a union"
                                     : "an integer, or a pointer to one"));
    } else if (end->is_result && !s->at_exit) {
        does_not_fit(s, "the result is a count only for what --out names");
    } else if (s->at_exit && s->owner->counts_at_entry && !end->is_const &&
               (end->pointers || end->is_reference) && !strchr(text, '.')) {
        if (as_pointer) {
            return PLG_TEMPORARY_TEXT("%s%s", end->pointers ? "" : "&", path.code);
        }
        does_not_fit(
            s, PLG_TEMPORARY_TEXT("an extent, a sum or a product is read at the entry, when %s "
                                  "may not be set yet",
                                  text));
    } else if (end->pointers) {
        pass_pointer(&path);
        path.code = PLG_TEMPORARY_TEXT("*%s", path.code);
    }
    return *path.pointers ? PLG_TEMPORARY_TEXT("(%s ? %s : 0)", path.pointers, path.code)
                          : path.code;
}

/* Checks a word of a rule that must be a number, a parameter, or something that the headers
 * declare.
 */
static void check_word(struct subject *s, struct plg_slice word)
{
    const char *text = PLG_TEMPORARY_TEXT("%.*s", (int)word.length, word.text);
    if (s->rules->is_declared && !is_number(word) && !find_member(s->owner, text) &&
        !s->rules->is_declared(word)) {
        does_not_fit(s, PLG_TEMPORARY_TEXT("'%s' is no parameter, and is not declared", text));
    }
}

/* A count such as query(desc,NDIMS,&), where & is an int that the function sets. */
static const char *question_of(struct subject *s, struct plg_slice call)
{
    const struct plg_slice function = plg_take_until(&call, '(');
    s->asks = PLG_TEMPORARY_TEXT("%.*s", (int)function.length, function.text);
    const char *code = s->asks;
    check_word(s, function);
    if (!s->owner->runs_in_shim) {
        does_not_fit(s, "only paramlog run asks a function for a count");
    }
    for (call = plg_take_until(&call, ')'); call.length;) {
        struct plg_slice argument = plg_take_until(&call, ',');
        if (plg_is_among(argument, "&")) {
            argument = plg_slice_of("PARAMLOG_ANSWER_");
        } else {
            check_word(s, argument);
        }
        code = PLG_TEMPORARY_TEXT("%s, %.*s", code, (int)argument.length, argument.text);
    }
    return PLG_TEMPORARY_TEXT("PARAMLOG_ASK_(%s)", code);
}

/* Returns the code for operands with +, - and * between them. `object` comes before the name of a
 * field. */
static char *arithmetic_of(struct subject *s, struct plg_slice text, const char *object,
                           bool as_pointer)
{
    const char *at = PLG_TEMPORARY_TEXT("%.*s", (int)text.length, text.text);
    const bool several = strpbrk(at, "+-*") != NULL;
    if (strpbrk(at, "/%>")) {
        does_not_fit(
            s, "only numbers, names, paths with dots, and sums and products of those count here");
    }
    char *code = PLG_TEMPORARY(1);
    while (*at) {
        const struct plg_slice name = {at, strcspn(at, "+-*")};
        const char *operand = memchr(name.text, '&', name.length)
                                  ? question_of(s, name)
                                  : operand_of(s, name, object, as_pointer && !several);
        at += name.length;
        code = PLG_TEMPORARY_TEXT("%s%s%s%s", code, several ? "(long long)" : "", operand,
                                  *at ? PLG_TEMPORARY_TEXT(" %c ", *at) : "");
        at += *at != '\0';
    }
    return code;
}

/* A description takes one field or a constant as a count, and no expression. */
static const char *count_of(struct subject *s, const char *count)
{
    const char *code = arithmetic_of(s, plg_slice_of(count), "", true);
    const bool is_constant = is_number(plg_slice_of(count));
    const uint64_t number = is_constant ? strtoull(count, NULL, 10) : 1;
    /* With a condition, which only paramlog run takes, 0 says that some calls have no items. */
    if ((number == 0 && !s->owner->runs_in_shim) ||
        (s->member->length && number > s->member->length)) {
        does_not_fit(s, "a constant count is at least 1, and at most the array's length");
    }
    if (s->owner->is_function) {
        return code;
    }
    if (strpbrk(count, "+-*") || (is_constant && s->member->rank && !s->member->length)) {
        does_not_fit(s, "the count of this field must be one other field");
    }
    return number > PLG_MAX_ITEMS ? PLG_TEMPORARY_TEXT("(%s)", code) : code;
}

/* --- What each rule makes of a member. */

/* A char is logged as a number, and an array of one as text. */
static struct plg_choice as_letter(const struct subject *s)
{
    const struct plg_support box = plg_box_of("__typeof__(char[1])");
    const char *text = PLG_TEMPORARY_TEXT("((%s){{%s}})", box.type, expression_of(s->member));
    return (struct plg_choice){
        .form = PLG_AS_VALUE, .text = named(s->member, text), .support = box.code};
}

static struct plg_choice as_list(struct subject *s, enum plg_form form, const char *count)
{
    if (s->member->item == PLG_ITEM_CHARACTER && !is_list(s->member) && s->owner->is_function &&
        !s->owner->cxx && form == PLG_AS_LIST && strcmp(count, "1") == 0) {
        return as_letter(s);
    }
    const struct plg_member *member = s->member;
    const bool has_items =
        member->pointers > 1 || (member->pointers && member->rank && !s->owner->is_function);
    const char *list = expression_of(member);
    if (!is_list(member)) {
        return does_not_fit(s, "it is not a pointer or an array");
    }
    if (form == PLG_AS_SHAPE && (member->item != PLG_ITEM_INTEGER || has_items)) {
        return does_not_fit(s, "a shape is made of integers");
    }
    if (member->item == PLG_ITEM_VOID && !has_items && s->owner->is_function) {
        return with_text(form, named(member, PLG_TEMPORARY_TEXT(
                                                 "PARAMLOG_HEX(PARAMLOG_ARRAY((const unsigned char "
                                                 "*)%s, %s))",
                                                 list, count_of(s, count))));
    }
    if (member->item <= PLG_ITEM_FUNCTION && !has_items) {
        return does_not_fit(s, "what it points to has no known size");
    }
    return with_text(form, PLG_TEMPORARY_TEXT("PARAMLOG_%s(%s, %s)",
                                              form == PLG_AS_SHAPE ? "SHAPE" : "ARRAY", list,
                                              count_of(s, count)));
}

/* The macros show a pointer to a number or to a pointer as an address, so these go in a struct. */
static struct plg_choice as_one_object(struct subject *s)
{
    const struct plg_member *member = s->member;
    const char *text = expression_of(member);
    const bool is_scalar = member->pointers > 1 || member->item == PLG_ITEM_INTEGER ||
                           member->item == PLG_ITEM_NUMBER || member->item == PLG_ITEM_ENUM;
    /* These are values that only a rule lets into the line. */
    const bool is_held_back = member->union_number || member->is_smart_pointer ||
                              member->item == PLG_ITEM_ANY || plg_seems_secret(member);
    if (member->is_reference || (!member->pointers && (s->at_exit || is_held_back))) {
        return with_text(PLG_AS_VALUE, text);
    }
    if (!member->pointers) {
        return does_not_fit(s, member->rank ? "an array needs a count" : "it is not a pointer");
    }
    if (member->item <= PLG_ITEM_FUNCTION && member->pointers == 1 && !is_described(s)) {
        return does_not_fit(s, "what it points to is not known here");
    }
    if (!is_scalar || member->is_container) {
        return with_text(PLG_AS_VALUE, text);
    }
    if (!s->owner->is_function) {
        return member->item == PLG_ITEM_ENUM
                   ? with_text(PLG_AS_VALUE, text)
                   : does_not_fit(s, "a field that points to numbers or pointers needs a count");
    }
    const char *type = member->pointers > 1 ? "const void *" : member->item_type;
    if (!type || (member->item == PLG_ITEM_ENUM && member->pointers == 1 && s->owner->cxx)) {
        return with_text(PLG_AS_VALUE, PLG_TEMPORARY_TEXT("PARAMLOG_ARRAY(%s, 1)", text));
    }
    const struct plg_support box = plg_box_of(type);
    return (struct plg_choice){
        .form = PLG_AS_VALUE,
        .text = named(member, PLG_TEMPORARY_TEXT("(const %s *)(const void *)%s", box.type, text)),
        .support = box.code};
}

static const char *dtype_of(const struct plg_member *member)
{
    const struct plg_slice type = plg_slice_of(member->item_type ? member->item_type : "");
    const unsigned bits = (unsigned)member->item_size * 8;
    if (plg_is_among(type, "bool _Bool")) {
        return "PARAMLOG_BOOL";
    }
    if (member->item == PLG_ITEM_NUMBER) {
        return plg_is_among(type, "float double _Float16 __fp16")
                   ? PLG_TEMPORARY_TEXT("PARAMLOG_F%u", bits)
                   : NULL;
    }
    return bits <= 64 ? PLG_TEMPORARY_TEXT("PARAMLOG_%c%u",
                                           plg_contains(type, "unsigned") ? 'U' : 'S', bits)
                      : NULL;
}

static struct plg_choice as_tensor(struct subject *s, const char *list)
{
    const struct plg_member *member = s->member;
    const bool is_field = !s->owner->is_function;
    const bool has_numbers = member->item == PLG_ITEM_INTEGER || member->item == PLG_ITEM_NUMBER ||
                             member->item == PLG_ITEM_ANY;
    if (!is_list(member) || !has_numbers || member->pointers > 1 || member->rank > 1 ||
        (is_field && ((member->pointers && member->rank) || !dtype_of(member)))) {
        return does_not_fit(s, "it does not point to numbers");
    }
    struct plg_words extents = {0};
    const char *text = expression_of(member);
    for (struct plg_slice rest = plg_slice_of(list); rest.length;) {
        char *extent =
            arithmetic_of(s, plg_take_until(&rest, ','), is_field ? PLG_VIEWED : "", false);
        *PLG_APPEND(&extents) = extent;
        text = PLG_TEMPORARY_TEXT("%s, %s", text, extent);
    }
    plg_defer_free((void *)extents.items);
    if (is_field) {
        const char *data = PLG_TEMPORARY_TEXT(PLG_VIEWED "%s", expression_of(member));
        return (struct plg_choice){
            .form = PLG_AS_TENSOR,
            .support = plg_tensor_view(s->owner->spelling, data, dtype_of(member), &extents)};
    }
    return (struct plg_choice){.form = PLG_AS_TENSOR,
                               .text = PLG_TEMPORARY_TEXT("PARAMLOG_TENSOR(%s)", text),
                               .support = PLG_TENSOR_SUPPORT};
}

static struct plg_choice as_constant(struct subject *s, const char *pattern)
{
    const struct plg_member *member = s->member;
    const bool is_field = !s->owner->is_function;
    if (member->item != PLG_ITEM_INTEGER || is_list(member) || member->is_container ||
        (is_field && (member->is_getter || member->is_bit_field))) {
        return does_not_fit(s, "it is not a plain integer");
    }
    const struct plg_words macros = plg_find_constants(s->rules, pattern);
    plg_defer_free((void *)macros.items);
    if (!macros.count) {
        return does_not_fit(s, s->rules->macros.count
                                   ? "no #define of an integer matches the pattern"
                                   : "the debug information has no macros: compile with -g3");
    }
    const struct plg_support names =
        plg_enum_of_macros(&macros, is_field ? member->item_type : NULL);
    const char *text = expression_of(member);
    return (struct plg_choice){
        .form = PLG_AS_CONSTANT,
        .text = is_field ? PLG_TEMPORARY_TEXT("PARAMLOG_AS_(%s, %s)", names.type, text)
                         : named(member, PLG_TEMPORARY_TEXT("(%s)%s", names.type, text)),
        .support = names.code};
}

static struct plg_choice as_ruled(struct subject *s, const struct plg_rule *rule)
{
    const struct plg_member *member = s->member;
    if (rule->kind == PLG_RULE_SKIP) {
        return left_out(s->owner->is_function ? NULL : "--skip");
    }
    if (member->obstacle) {
        return does_not_fit(s, member->obstacle);
    }
    if (member->union_number && (member->pointers || member->follows_inside)) {
        return does_not_fit(s, "pointers in a union are never followed");
    }
    switch (rule->kind) {
    case PLG_RULE_SHAPE:
        return as_list(s, PLG_AS_SHAPE, rule->detail);
    case PLG_RULE_TENSOR:
        return as_tensor(s, rule->detail);
    case PLG_RULE_CONSTANTS:
        return as_constant(s, rule->detail);
    default:
        return rule->detail ? as_list(s, PLG_AS_LIST, rule->detail) : as_one_object(s);
    }
}

static const char *cast_to(const char *type, const struct plg_member *member)
{
    return PLG_TEMPORARY_TEXT("((%s const *)%s)", type, expression_of(member));
}

/* A rule with `as TYPE` applies to the pointer as if that had been declared so. */
static struct plg_choice as_retyped(struct subject *s, const struct plg_rule *rule)
{
    const struct plg_member *member = s->member;
    if (!s->owner->is_function || member->pointers != 1 || member->item == PLG_ITEM_FUNCTION) {
        return does_not_fit(s, "only a parameter that points to data can be given a type");
    }
    for (struct plg_slice rest = plg_slice_of(rule->type); rest.length;) {
        const struct plg_slice word = plg_take_until(&rest, ' ');
        if (!plg_is_among(word, "* void char short int long signed unsigned float double _Bool "
                                "_Complex struct union enum")) {
            check_word(s, word);
        }
    }
    if (strcmp(rule->type, "void") == 0) {
        return rule->detail ? does_not_fit(s, "void has no items to count")
                            : with_text(PLG_AS_ADDRESS, PLG_TEMPORARY_TEXT("PARAMLOG_ADDRESS(%s)",
                                                                           expression_of(member)));
    }
    const struct plg_member cast = {.name = member->name,
                                    .expression = cast_to(rule->type, member),
                                    .item = rule->kind == PLG_RULE_SHAPE ? PLG_ITEM_INTEGER
                                                                         : PLG_ITEM_NUMBER,
                                    .item_type = rule->type,
                                    .pointers = 1,
                                    .obstacle = member->obstacle};
    s->member = &cast;
    struct plg_choice choice = as_ruled(s, rule);
    s->member = member;
    choice.type = rule->type;
    if (choice.text && !member->expression && !strstr(choice.text, "PARAMLOG_NAMED")) {
        choice.text = named(member, choice.text);
    }
    return choice;
}

static const char *condition_of(struct subject *s, const char *condition)
{
    struct plg_slice value = plg_slice_of(condition);
    const struct plg_slice name = plg_trim(plg_take_until(&value, '='));
    const struct plg_member *tag =
        find_member(s->owner, PLG_TEMPORARY_TEXT("%.*s", (int)name.length, name.text));
    const bool is_pointer = tag && tag->pointers == 1 && tag->is_const;
    value = plg_trim(value);
    if (!s->owner->runs_in_shim) {
        does_not_fit(s, "only a parameter under paramlog run takes a condition");
    } else if (!tag || tag->is_result || (is_list(tag) && !is_pointer) || !value.length ||
               (tag->item != PLG_ITEM_INTEGER && tag->item != PLG_ITEM_ENUM)) {
        does_not_fit(s,
                     "a condition is NAME=VALUE, with a parameter that is an integer or an enum");
    }
    const size_t sign = value.length > 1 && value.text[0] == '-';
    check_word(s, (struct plg_slice){value.text + sign, value.length - sign});
    const char *test = PLG_TEMPORARY_TEXT("%.*s == %.*s", (int)name.length, name.text,
                                          (int)value.length, value.text);
    return is_pointer ? PLG_TEMPORARY_TEXT("%s && *%s", tag->name, test) : test;
}

static struct plg_choice with_clauses(struct subject *s, const struct plg_rule *rule)
{
    s->asks = NULL;
    struct plg_choice choice = rule->type ? as_retyped(s, rule) : as_ruled(s, rule);
    choice.condition = rule->condition ? condition_of(s, rule->condition) : NULL;
    choice.asks = s->asks;
    return choice;
}

/* --- Which rule counts. */

static bool record_outcome(struct subject *s, struct plg_rule *rule)
{
    const char *misfit = s->misfit;
    s->misfit = NULL;
    rule->applied |= !misfit;
    if (misfit && !rule->misfit) {
        rule->misfit = plg_cli_format("%s.%s: %s", s->owner->names[0], s->member->name, misfit);
    }
    return !misfit;
}

static bool has_count(const struct subject *s)
{
    for (size_t i = 0; i < s->rules->count; i++) {
        const struct plg_rule *rule = &s->rules->items[i];
        if (rule->kind == PLG_RULE_FOLLOW && rule->detail &&
            names_member(rule, s->owner, s->member->name)) {
            return true;
        }
    }
    return false;
}

/* What it points to is the library's own affair. */
static bool is_handle(const struct subject *s)
{
    return s->owner->runs_in_shim && s->member->item <= PLG_ITEM_OPAQUE &&
           s->member->pointers == 1 && !is_described(s);
}

static const char *why_not_output(const struct subject *s)
{
    const struct plg_member *member = s->member;
    if (member->obstacle || member->is_result) {
        return member->obstacle ? member->obstacle : "a result is always read at the exit";
    }
    if (!member->pointers && !member->is_reference && !is_record(member)) {
        return "it is not a pointer or a reference";
    }
    if (member->item <= PLG_ITEM_FUNCTION && member->pointers == 1 && !is_described(s) &&
        !is_handle(s) && !(member->item == PLG_ITEM_VOID && has_count(s))) {
        return "what it points to is not known here";
    }
    return s->owner->obstacle_to_exit;
}

/* Returns whether an --out or a --call applies to the member. */
static bool is_marked(struct subject *s, enum plg_rule_kind kind)
{
    bool found = false;
    const bool is_possible = kind == PLG_RULE_OUT ? s->owner->is_function : s->member->is_getter;
    for (size_t i = 0; i < s->rules->count && is_possible; i++) {
        struct plg_rule *rule = &s->rules->items[i];
        if (rule->kind == kind && names_member(rule, s->owner, s->member->name)) {
            s->misfit = kind == PLG_RULE_OUT ? why_not_output(s) : NULL;
            found |= record_outcome(s, rule);
        }
    }
    return found;
}

/* A rule calls a function that may do more than get a field only if it names it in full. */
static bool may_call(const struct plg_rule *rule)
{
    const char *dot = strrchr(rule->target, '.');
    return rule->kind == PLG_RULE_SKIP || (dot && !strpbrk(dot, "*?["));
}

/* The user's rules come before shipped ones. Then --skip comes first, and then the last rule. */
static bool apply_rules(struct subject *s, bool is_callable, struct plg_choice *choice)
{
    int best = -1;
    for (size_t i = 0; i < s->rules->count; i++) {
        struct plg_rule *rule = &s->rules->items[i];
        if (rule->kind > PLG_RULE_SKIP || rule->condition ||
            !names_member(rule, s->owner, s->member->name) || !(is_callable || may_call(rule))) {
            continue;
        }
        const struct plg_choice ruled = with_clauses(s, rule);
        const int priority = 2 * !rule->shipped + (rule->kind == PLG_RULE_SKIP);
        if (record_outcome(s, rule) && priority >= best) {
            best = priority;
            *choice = ruled;
            choice->by_rule = true;
            s->is_settled = priority > 0;
            choice->reads_through_pointer = rule->kind != PLG_RULE_SKIP && s->member->pointers;
        }
    }
    return best >= 0;
}

/* --- With no rule, the declaration decides. */

static struct plg_choice as_gap(const struct subject *s, struct plg_choice choice)
{
    choice.is_gap = s->member->item != PLG_ITEM_FUNCTION;
    choice.suggestion = plg_suggest_rule(s->owner, s->member);
    return choice;
}

static struct plg_choice as_address(const struct subject *s)
{
    const struct plg_member *member = s->member;
    const char *text = expression_of(member);
    if (member->is_reference && member->may_overload_address) {
        text = named(member, PLG_TEMPORARY_TEXT("PARAMLOG_ADDRESS(__builtin_addressof(%s))", text));
    } else if (member->is_reference) {
        text = PLG_TEMPORARY_TEXT("PARAMLOG_ADDRESS(&%s)", text);
    } else if (member->is_smart_pointer) {
        text = named(member, PLG_TEMPORARY_TEXT("PARAMLOG_ADDRESS(%s.get())", text));
    } else if (is_followed_by_macros(member)) {
        text = PLG_TEMPORARY_TEXT("PARAMLOG_ADDRESS(%s)", text);
    }
    return as_gap(s, with_text(PLG_AS_ADDRESS, text));
}

static struct plg_choice withheld(const struct subject *s)
{
    struct plg_choice choice = s->member->pointers && !s->member->rank && !s->member->is_container
                                   ? as_address(s)
                                   : left_out("it is named as a secret (see --follow)");
    choice.is_gap = choice.is_secret = true;
    choice.suggestion = NULL;
    return choice;
}

/* The program's own code runs only for what the function takes as an input. */
static bool is_readable_struct(const struct subject *s)
{
    const struct plg_member *member = s->member;
    return (member->is_const ||
            (member->item != PLG_ITEM_CLASS && !plg_seems_output(s->owner, member))) &&
           (member->is_reference ||
            (!member->rank && !plg_seems_end(member) && !plg_named_count(s->owner, member)));
}

static struct plg_choice as_declared_pointer(const struct subject *s)
{
    const struct plg_member *member = s->member;
    const char *text = expression_of(member);
    const bool has_numbers = member->item == PLG_ITEM_INTEGER || member->item == PLG_ITEM_NUMBER ||
                             member->item == PLG_ITEM_ENUM;
    if (member->pointers > 1) {
        return as_address(s);
    }
    if (member->rank == 1 && member->length && member->is_const && has_numbers &&
        !plg_named_count(s->owner, member)) {
        return with_text(PLG_AS_LIST, PLG_TEMPORARY_TEXT("PARAMLOG_ARRAY(%s, %" PRIu64 ")", text,
                                                         member->length));
    }
    const bool is_text = member->item == PLG_ITEM_CHARACTER && member->is_const &&
                         !member->length && !plg_seems_unterminated(s->owner, member);
    if (is_text || ((is_record(member) || is_described(s)) && is_readable_struct(s))) {
        return with_text(PLG_AS_VALUE, text);
    }
    return as_address(s);
}

static struct plg_choice as_declared_parameter(const struct subject *s)
{
    const struct plg_member *member = s->member;
    const bool may_change = member->is_reference && !member->is_const;
    if (member->is_pack) {
        return may_change || member->pointers
                   ? left_out("its pointers and references may not be safe to read")
                   : with_text(PLG_AS_VALUE, PLG_TEMPORARY_TEXT("%s...", member->name));
    }
    if (may_change || (member->is_smart_pointer && member->item == PLG_ITEM_CLASS)) {
        const bool is_plain = member->item == PLG_ITEM_STRUCT && !member->pointers &&
                              !member->rank && is_readable_struct(s);
        /* Through a pointer, a struct is read only by its description, and never by its printer. */
        return is_plain ? with_text(PLG_AS_VALUE, PLG_TEMPORARY_TEXT("&%s", member->name))
                        : as_address(s);
    }
    if (member->pointers) {
        return as_declared_pointer(s);
    }
    /* The macros read a T as text if it turns out to be a pointer to characters. */
    if (member->item == PLG_ITEM_ANY && plg_seems_iterator(member)) {
        return left_out("it may point into a buffer");
    }
    return with_text(PLG_AS_VALUE, expression_of(member));
}

static size_t count_function_pointers(const struct plg_owner *owner)
{
    size_t count = 0;
    for (size_t i = 0; i < owner->count; i++) {
        count += owner->items[i].item == PLG_ITEM_FUNCTION;
    }
    return count;
}

static struct plg_choice as_addresses(const struct subject *s)
{
    const char *name = s->member->name, *text = "";
    for (unsigned i = 0; i < s->member->length; i++) {
        const char *item = PLG_TEMPORARY_TEXT("PARAMLOG_NAMED(\"%s.%u\", PARAMLOG_ADDRESS(%s[%u]))",
                                              name, i, name, i);
        text = PLG_TEMPORARY_TEXT("%s%s%s", text, i ? "\n" : "", item);
    }
    return as_gap(s, with_text(PLG_AS_ADDRESS, text));
}

/* Nothing says whether a field's pointer is set yet, or still valid, so none is followed. */
static struct plg_choice as_declared_field(struct subject *s)
{
    const struct plg_member *member = s->member;
    if (member->rank && !member->is_container && !member->length) {
        return as_gap(s, left_out("an array of unknown length (see --follow)"));
    }
    if (member->item == PLG_ITEM_FUNCTION &&
        (member->rank || count_function_pointers(s->owner) > 1)) {
        return left_out("one of a table of functions");
    }
    if (member->pointers && (member->rank > 1 || member->length > MAX_ADDRESSES ||
                             (member->is_container && is_followed_by_macros(member)))) {
        return as_gap(s, left_out("holds pointers that may not be safe to read (see --follow)"));
    }
    if (member->pointers) {
        return member->rank && is_followed_by_macros(member) ? as_addresses(s) : as_address(s);
    }
    const struct plg_member *count =
        member->rank == 1 && !member->is_container && !member->is_getter
            ? plg_named_count(s->owner, member)
            : NULL;
    if (count && !count->is_getter) {
        const struct plg_choice used = as_list(s, PLG_AS_LIST, count->name);
        if (!s->misfit) {
            return used;
        }
    }
    return with_text(PLG_AS_VALUE, expression_of(member));
}

/* --- Nothing says which member of a union is in use, so at most one stands for it. */

static bool is_ruled(const struct subject *s, const struct plg_member *member, bool skipped)
{
    for (size_t i = 0; i < s->rules->count; i++) {
        const struct plg_rule *rule = &s->rules->items[i];
        if (rule->kind <= PLG_RULE_SKIP && (rule->kind == PLG_RULE_SKIP) == skipped &&
            names_member(rule, s->owner, member->name)) {
            return true;
        }
    }
    return false;
}

/* That is its first pointer, since an address may differ between equal runs. Otherwise it is its
 * first member, if all have one size and so no byte of it is unset. */
static const char *obstacle_in_union(const struct subject *s)
{
    const struct plg_member *first = NULL, *pointer = NULL;
    bool is_even = true;
    for (size_t i = 0; i < s->owner->count; i++) {
        const struct plg_member *other = &s->owner->items[i];
        if (other->union_number != s->member->union_number || other->obstacle ||
            is_ruled(s, other, true)) {
            continue;
        }
        if (!other->pointers && !other->follows_inside && is_ruled(s, other, false)) {
            return "a rule names another member of its union";
        }
        first = first ? first : other;
        pointer = pointer || !other->pointers || other->rank ? pointer : other;
        is_even &= other->size == first->size;
    }
    const struct plg_member *shown = pointer ? pointer : is_even ? first : NULL;
    if (shown == s->member) {
        return shown->follows_inside && !pointer
                   ? "in a union, and its own description may follow a pointer"
                   : NULL;
    }
    return shown ? PLG_TEMPORARY_TEXT("in a union, for which %s stands", shown->name) : "";
}

static struct plg_choice as_declared(struct subject *s, bool is_callable)
{
    const struct plg_member *member = s->member;
    if (member->obstacle) {
        return left_out(member->obstacle);
    }
    if (!is_callable) {
        struct plg_choice choice =
            left_out("a function that may do more than get a field (see --call)");
        choice.suggestion = member->pointers ? plg_suggest_rule(s->owner, member)
                                             : PLG_TEMPORARY_TEXT("--call '%s.%s'",
                                                                  s->owner->names[0], member->name);
        return choice;
    }
    const char *obstacle = member->union_number ? obstacle_in_union(s) : NULL;
    if (obstacle && !*obstacle) {
        return (struct plg_choice){
            .why = "in a union, which may hold another member (see --follow)",
            .suggestion = PLG_TEMPORARY_TEXT("--follow '%s.%s'", s->owner->names[0], member->name),
            .is_gap = !member->follows_inside};
    }
    if (obstacle) {
        return left_out(obstacle);
    }
    if (plg_seems_secret(member)) {
        return withheld(s);
    }
    struct plg_choice choice =
        s->owner->is_function ? as_declared_parameter(s) : as_declared_field(s);
    choice.suggestion = member->union_number ? NULL : choice.suggestion;
    return choice;
}

/* PARAMLOG_OPTIONAL reads a field's bytes, so it needs a field with an address and a size. */
static bool can_be_optional(const struct plg_member *member)
{
    return !member->is_getter && !member->is_bit_field && !member->is_container &&
           (!member->rank || member->length);
}

static const char *each_optional(const char *items)
{
    const char *text = "";
    for (struct plg_slice rest = plg_slice_of(items); rest.length;) {
        const struct plg_slice item = plg_take_until(&rest, '\n');
        text = PLG_TEMPORARY_TEXT("%s%sPARAMLOG_OPTIONAL(%.*s)", text, *text ? "\n" : "",
                                  (int)item.length, item.text);
    }
    return text;
}

static const char *output_of(const struct plg_member *member, const struct plg_choice *choice)
{
    const char *object =
        choice->type ? named(member, cast_to(choice->type, member)) : expression_of(member);
    return PLG_TEMPORARY_TEXT("PARAMLOG_OUT(%s)",
                              choice->form == PLG_AS_VALUE ? object : choice->text);
}

/* Puts the rules that have a condition in front of a choice, so that the last is tried first. */
static struct plg_choice with_conditions(struct subject *s, struct plg_choice choice, bool shipped)
{
    for (size_t i = 0; i < s->rules->count; i++) {
        struct plg_rule *rule = &s->rules->items[i];
        if (!rule->condition || rule->shipped != shipped ||
            !names_member(rule, s->owner, s->member->name)) {
            continue;
        }
        struct plg_choice first = with_clauses(s, rule);
        if (record_outcome(s, rule)) {
            first.otherwise = memcpy(PLG_TEMPORARY(sizeof choice), &choice, sizeof choice);
            first.at_exit = choice.at_exit ? output_of(s->member, &first) : NULL;
            first.is_changed = choice.is_changed;
            choice = first;
        }
    }
    return choice;
}

/* Keeps the names that a rule could have had, in case the one that it has is mistyped. */
static void note_choices(struct plg_rule *rule, const struct plg_owner *owner)
{
    const char *dot = strrchr(rule->target, '.');
    if (rule->shipped || rule->applied || rule->choices || !dot || rule->kind == PLG_RULE_CALL ||
        (rule->kind == PLG_RULE_OUT && !owner->is_function)) {
        return;
    }
    const struct plg_rule on_owner = {
        .target = PLG_TEMPORARY_TEXT("%.*s", (int)(dot - rule->target), rule->target)};
    if (strpbrk(on_owner.target, "*?") || !names_member(&on_owner, owner, NULL)) {
        return;
    }
    const char *names = "";
    for (size_t i = 0; i < owner->count && i < NAMES_SHOWN; i++) {
        if (!owner->items[i].obstacle) {
            names = PLG_TEMPORARY_TEXT("%s%s %s", names, *names ? "," : "", owner->items[i].name);
        }
    }
    rule->choices = plg_cli_format(": %s has%s%s", owner->names[0], *names ? names : " none",
                                   owner->count > NAMES_SHOWN ? ", ..." : "");
}

struct plg_choice plg_choose(struct plg_rules *rules, const struct plg_owner *owner, size_t index)
{
    const struct plg_member *member = &owner->items[index];
    struct subject s = {.rules = rules, .owner = owner, .member = member};
    for (size_t i = 0; i < rules->count && index == 0; i++) {
        note_choices(&rules->items[i], owner);
    }
    const bool is_callable = is_marked(&s, PLG_RULE_CALL) || !member->is_unvouched_getter;
    const bool is_output = is_marked(&s, PLG_RULE_OUT);
    s.at_exit = is_output || member->is_result;
    struct plg_choice choice = {0};
    if (!apply_rules(&s, is_callable, &choice)) {
        const bool is_changed = is_output && is_handle(&s);
        choice = is_changed  ? as_address(&s)
                 : is_output ? as_one_object(&s)
                             : as_declared(&s, is_callable);
        choice.is_changed = is_changed;
        if (is_output && member->pointers == 1 && member->item == PLG_ITEM_NUMBER) {
            choice.suggestion = plg_suggest_rule(owner, member);
        }
        choice.by_rule = is_output || (member->is_unvouched_getter && is_callable);
    }
    if (!choice.text) {
        return choice;
    }
    const bool has_key = strncmp(choice.text, "PARAMLOG_NAMED", strlen("PARAMLOG_NAMED")) == 0;
    if (owner->is_function && member->expression && !has_key) {
        choice.text = named(member, choice.text);
    }
    if (is_output) {
        choice.at_exit = output_of(member, &choice);
    }
    if (!owner->is_function && rules->omit_zero && can_be_optional(member)) {
        choice.text = each_optional(choice.text);
    }
    return with_conditions(&s, s.is_settled ? choice : with_conditions(&s, choice, true), false);
}

bool plg_is_left_undescribed(struct plg_rules *rules, const struct plg_owner *type)
{
    bool found = false;
    for (size_t i = 0; i < rules->count; i++) {
        struct plg_rule *rule = &rules->items[i];
        if (rule->kind == PLG_RULE_SKIP && names_member(rule, type, NULL)) {
            found = rule->applied = true;
        }
    }
    for (size_t i = 0; i < sizeof type->names / sizeof *type->names; i++) {
        found |= plg_is_among_types(&rules->described, type->names[i]);
    }
    return found;
}
