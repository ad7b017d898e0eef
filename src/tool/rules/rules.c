#include "tool/rules/rules.h"

#include "os/tool.h"
#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Rules files that name each other, and macros that do, go no deeper than this. */
enum { MAX_DEPTH = 16 };

static const struct plg_option options[] = {PLG_RULE_OPTIONS, {0}};

/* Where a rule was written. */
struct origin {
    const char *path; /* NULL for the command line */
    unsigned line;
    int depth;
    bool shipped;
    bool is_for_others; /* the last `for` line named nothing that the headers declare */
};

static char *copy_of(struct plg_slice text)
{
    return plg_cli_format("%.*s", (int)text.length, text.text);
}

/* --- One rule. */

static const char *syntax_of(enum plg_rule_kind kind)
{
    switch (kind) {
    case PLG_RULE_FOLLOW:
        return "OWNER.NAME or OWNER.NAME:COUNT";
    case PLG_RULE_SHAPE:
        return "OWNER.NAME:COUNT";
    case PLG_RULE_TENSOR:
        return "OWNER.NAME:EXTENT, with commas between up to 8 extents";
    case PLG_RULE_CONSTANTS:
        return "OWNER.NAME=PATTERN";
    case PLG_RULE_SKIP:
        return "TYPE or OWNER.NAME";
    case PLG_RULE_OUT:
        return "FUNCTION.NAME";
    case PLG_RULE_NAMES:
        return "FUNCTION:NAME, with commas between different names";
    default:
        return "TYPE.FUNCTION";
    }
}

/* Returns where OWNER.NAME ends. A pair of colons belongs to a C++ name. */
static size_t end_of_target(enum plg_rule_kind kind, const char *value)
{
    if (kind == PLG_RULE_CONSTANTS) {
        const char *sign = strrchr(value, '=');
        return sign ? (size_t)(sign - value) : strlen(value);
    }
    size_t at = 0;
    while (value[at] && (value[at] != ':' || value[at + 1] == ':')) {
        at += value[at] == ':' ? 2 : 1;
    }
    return at;
}

static char *without_spaces(const char *text)
{
    char *copy = plg_cli_format("%s", text), *out = copy;
    for (; *text; text++) {
        *out = *text;
        out += !plg_is_space(*text);
    }
    *out = '\0';
    return copy;
}

/* Returns whether no count in a list is empty or lacks an operand, and there are at most `most`. */
static bool is_list_of_counts(const char *text, int most)
{
    char before = ',';
    int depth = 0;
    for (const char *c = text;; before = *c++) {
        if (strchr(",*+-", *c) && strchr(",*+-", before)) {
            return false;
        }
        depth += (*c == '(') - (*c == ')');
        most -= *c == ',' && depth == 0;
        if (!*c) {
            return most > 0;
        }
    }
}

static bool is_list_of_names(const char *text)
{
    const char *list = PLG_TEMPORARY_TEXT("%s,", text);
    for (struct plg_slice rest = plg_slice_of(list); rest.length;) {
        const struct plg_slice name = plg_take_until(&rest, ',');
        size_t length = 0;
        while (length < name.length && plg_is_word(name.text[length])) {
            length++;
        }
        if (!length || length < name.length || plg_is_digit(*name.text) ||
            strstr(name.text, PLG_TEMPORARY_TEXT(",%.*s,", (int)length, name.text))) {
            return false;
        }
    }
    return true;
}

static bool is_well_formed(const struct plg_rule *rule)
{
    enum { MAX_EXTENTS = 8 };
    const char *dot = strrchr(rule->target, '.');
    if (rule->kind == PLG_RULE_NAMES) {
        return *rule->target && !dot && rule->detail && is_list_of_names(rule->detail);
    }
    /* A lone star has always stood for every field of every type. */
    if (dot ? dot == rule->target || !dot[1]
            : !*rule->target || (rule->kind != PLG_RULE_SKIP && !strchr(rule->target, '*'))) {
        return false;
    }
    switch (rule->kind) {
    case PLG_RULE_FOLLOW:
        return !rule->detail || is_list_of_counts(rule->detail, 1);
    case PLG_RULE_SHAPE:
        return rule->detail && is_list_of_counts(rule->detail, 1);
    case PLG_RULE_TENSOR:
        return rule->detail && is_list_of_counts(rule->detail, MAX_EXTENTS);
    case PLG_RULE_CONSTANTS:
        return rule->detail && *rule->detail;
    default:
        return !rule->detail;
    }
}

/* A path in a rules file starts from that file's folder. */
static char *path_from(const struct origin *origin, const char *name)
{
    const char *slash = origin->path && *name != '/' ? strrchr(origin->path, '/') : NULL;
    return slash ? plg_cli_format("%.*s/%s", (int)(slash - origin->path), origin->path, name)
                 : plg_cli_format("%s", name);
}

static void add_header(struct plg_rules *rules, const struct origin *origin, const char *name,
                       const char *shown)
{
    if (strpbrk(name, "\"<>\n")) {
        plg_cli_die("%s: give the header's name without quotes or angle brackets", shown);
    }
    struct plg_header header = {plg_cli_format("%s", name), path_from(origin, name)};
    struct plg_buffer text = {0};
    if (plg_append_file(&text, header.path)) {
        plg_find_described_types(&rules->described, plg_contents(&text));
    } else if (errno == ENOENT) {
        free(header.path);
        header.path = NULL;
    } else {
        plg_cli_die("%s: cannot read it: %s", shown, strerror(errno));
    }
    free(text.text);
    *PLG_APPEND(&rules->headers) = header;
}

static void read_file(struct plg_rules *rules, struct origin origin, const char *named_at);

/* Cuts a clause such as " as float" off the end of a rule, and returns its text, or NULL. */
static char *take_clause(char *rule, const char *word)
{
    for (char *at = rule; *at; at++) {
        const struct plg_slice rest = plg_slice_of(at + 1);
        if (plg_is_space(*at) && plg_starts_with(rest, plg_slice_of(word)) &&
            plg_is_space(rest.text[strlen(word)])) {
            *at = '\0';
            return copy_of(plg_trim(plg_slice_from(rest, strlen(word))));
        }
    }
    return NULL;
}

static void add_rule(struct plg_rules *rules, const struct origin *origin,
                     const struct plg_option *option, const char *value)
{
    const enum plg_rule_kind kind = (enum plg_rule_kind)option->id;
    const char *place =
        origin->path ? PLG_TEMPORARY_TEXT("%s:%u: ", origin->path, origin->line) : "";
    const char *shown =
        PLG_TEMPORARY_TEXT("%s%s%s '%s'", place, origin->path ? "" : "--", option->name, value);
    if (option->takes_value != (*value != '\0')) {
        plg_cli_die("%s: it %s", shown, *value ? "takes no value" : "needs a value");
    }
    if (kind == PLG_RULE_OMIT_ZERO) {
        rules->omit_zero = true;
    } else if (kind == PLG_RULE_INCLUDE) {
        add_header(rules, origin, value, shown);
    } else if (kind == PLG_RULE_FILE) {
        const char *path = plg_defer_free(path_from(origin, value));
        read_file(rules, (struct origin){path, 0, origin->depth + 1, origin->shipped, false},
                  place);
    } else {
        char *text = PLG_TEMPORARY_TEXT("%s", value);
        char *condition = kind <= PLG_RULE_TENSOR ? take_clause(text, "if") : NULL;
        char *type = kind <= PLG_RULE_TENSOR ? take_clause(text, "as") : NULL;
        value = text;
        const size_t end = end_of_target(kind, value);
        struct plg_rule *rule = PLG_APPEND(rules);
        *rule = (struct plg_rule){.kind = kind,
                                  .shown = plg_cli_format("%s", shown),
                                  .target = copy_of(plg_trim((struct plg_slice){value, end})),
                                  .detail = value[end] ? without_spaces(value + end + 1) : NULL,
                                  .type = type,
                                  .condition = condition,
                                  .shipped = origin->shipped};
        if (!is_well_formed(rule)) {
            plg_cli_die("%s: write it as %s", shown, syntax_of(kind));
        }
    }
}

bool plg_take_rule_option(struct plg_rules *rules, int option, const char *value)
{
    for (const struct plg_option *known = options; known->name; known++) {
        if (known->id == option) {
            add_rule(rules, &(struct origin){0}, known, known->takes_value ? value : "");
            return true;
        }
    }
    return false;
}

/* --- A rules file. */

/* Converts a file to plain bytes with \n at the ends of its lines. Names in rules are ASCII, so
 * any other character of UTF-16 only has to stay out of their way. */
static struct plg_buffer decoded(struct plg_slice bytes)
{
    const bool little = plg_starts_with(bytes, plg_slice_of("\xff\xfe"));
    const bool wide = little || plg_starts_with(bytes, plg_slice_of("\xfe\xff"));
    struct plg_buffer text = {0};
    char before = '\0';
    for (size_t at = wide ? 2 : 0; at + wide < bytes.length; at += 1 + wide) {
        const struct plg_slice rest = plg_slice_from(bytes, at);
        char c = rest.text[wide && !little];
        if (wide && (rest.text[little] || (c & 0x80))) {
            c = c == '\xa0' ? ' ' : '\x7f';
        } else if (plg_starts_with(rest, plg_slice_of("\xef\xbb\xbf"))) {
            at += 2; /* a byte order mark, which joined files have in the middle too */
            c = ' ';
        } else if (plg_starts_with(rest, plg_slice_of("\xc2\xa0"))) {
            at += 1; /* a no-break space, as web pages have */
            c = ' ';
        }
        if (c != '\n' || before != '\r') {
            plg_append(&text, (struct plg_slice){c == '\r' ? "\n" : &c, 1});
        }
        before = c;
    }
    return text;
}

/* A line may also be written as it would be on a command line, with dashes and quotes. */
static void read_line(struct plg_rules *rules, struct origin *origin, struct plg_slice line)
{
    line = plg_trim(plg_take_until(&line, '#'));
    if (!line.length) {
        return;
    }
    if (plg_contains(line, "\xe2\x80") || memchr(line.text, '\x7f', line.length)) {
        plg_cli_die("%s:%u: this has a typographic quote, dash or space: write it in plain ASCII",
                    origin->path, origin->line);
    }
    line = plg_slice_from(line, plg_starts_with(line, plg_slice_of("--")) ? 2 : 0);
    size_t end = 0;
    while (end < line.length && !plg_is_space(line.text[end]) && line.text[end] != '=') {
        end++;
    }
    struct plg_slice value = plg_trim(plg_slice_from(line, end));
    value = plg_trim(plg_slice_from(value, plg_starts_with(value, plg_slice_of("="))));
    if (value.length >= 2 && strchr("'\"", *value.text) &&
        value.text[value.length - 1] == *value.text) {
        value = (struct plg_slice){value.text + 1, value.length - 2};
    }
    if (plg_is_among((struct plg_slice){line.text, end}, "for")) {
        origin->is_for_others = rules->is_declared != NULL;
        while (origin->is_for_others && value.length) {
            origin->is_for_others = !rules->is_declared(plg_take_until(&value, ' '));
        }
        return;
    }
    if (origin->is_for_others) {
        return;
    }
    for (const struct plg_option *option = options; option->name; option++) {
        if (plg_equal((struct plg_slice){line.text, end}, plg_slice_of(option->name))) {
            add_rule(rules, origin, option, plg_defer_free(copy_of(value)));
            return;
        }
    }
    plg_cli_die("%s:%u: unknown rule '%.*s': a line starts with follow, shape, tensor, out, "
                "constants, call, names, skip, omit-zero, include or rules",
                origin->path, origin->line, (int)end, line.text);
}

static void read_file(struct plg_rules *rules, struct origin origin, const char *named_at)
{
    if (origin.depth > MAX_DEPTH) {
        plg_cli_die("%sthe rules files name each other in a circle", named_at);
    }
    struct plg_buffer bytes = {0};
    const bool read = plg_append_file(&bytes, origin.path);
    const int error = errno;
    const struct plg_buffer text = decoded(plg_contents(&bytes));
    free(bytes.text);
    plg_defer_free(text.text);
    if (!read) {
        plg_cli_die("%scannot read %s: %s", named_at, origin.path, strerror(error));
    }
    struct plg_slice rest = plg_contents(&text);
    if (memchr(rest.text, '\0', rest.length)) {
        plg_cli_die("%s has NUL bytes, so it is not a rules file: save it as UTF-8", origin.path);
    }
    while (rest.length) {
        origin.line++;
        read_line(rules, &origin, plg_take_until(&rest, '\n'));
    }
}

void plg_read_rules(struct plg_rules *rules, const char *path, bool shipped)
{
    read_file(rules, (struct origin){.path = path, .shipped = shipped}, "");
}

void plg_free_rules(struct plg_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].shown);
        free(rules->items[i].target);
        free(rules->items[i].detail);
        free(rules->items[i].type);
        free(rules->items[i].condition);
        free(rules->items[i].misfit);
        free(rules->items[i].choices);
    }
    for (size_t i = 0; i < rules->headers.count; i++) {
        free(rules->headers.items[i].name);
        free(rules->headers.items[i].path);
    }
    free(rules->items);
    free(rules->headers.items);
    plg_free_words(&rules->described);
    plg_forget_macros(rules);
    *rules = (struct plg_rules){0};
}

/* --- Matching names. */

bool plg_has_rule(const struct plg_rules *rules, enum plg_rule_kind kind)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i].kind == kind) {
            return true;
        }
    }
    return false;
}

bool plg_name_matches(const char *glob, const char *name)
{
    return plg_matches_pattern(plg_slice_of(glob), plg_slice_of(name)) ||
           (strchr(glob, '[') && plg_tool_matches_glob(glob, name, false));
}

/* Returns the name without its first namespace or class, or NULL if it has none. */
static const char *without_outer_scope(const char *name)
{
    const char *colons = strstr(name, "::");
    return colons && (size_t)(colons - name) < strcspn(name, "<") ? colons + 2 : NULL;
}

/* A library's rules meet each of its parameters, so this allocates only for a likely match. */
bool plg_rule_matches(const struct plg_rule *rule, const char *owner, const char *member)
{
    const char *dot = member ? strrchr(rule->target, '.') : NULL;
    if (dot ? !plg_name_matches(dot + 1, member) : member && rule->kind == PLG_RULE_SKIP) {
        return false;
    }
    bool found = false;
    for (; owner && !found; owner = without_outer_scope(owner)) {
        const size_t lengths[] = {strlen(owner), strcspn(owner, "<")};
        for (size_t i = 0; i < (lengths[0] == lengths[1] ? 1U : 2U) && !found; i++) {
            char *name = plg_cli_format("%.*s%s%s", (int)lengths[i], owner, member ? "." : "",
                                        member ? member : "");
            found = plg_name_matches(rule->target, name);
            free(name);
        }
    }
    return found;
}

static const char *what_it_names(enum plg_rule_kind kind)
{
    switch (kind) {
    case PLG_RULE_SKIP:
        return "type, field or parameter that is logged";
    case PLG_RULE_CALL:
        return "public const function that takes nothing";
    case PLG_RULE_OUT:
        return "parameter of a function that is logged";
    case PLG_RULE_NAMES:
        return "function with unnamed parameters that paramlog run logs";
    default:
        return "field or parameter that is logged";
    }
}

void plg_require_rules_applied(const struct plg_rules *rules, const char *hint)
{
    bool failed = false;
    for (size_t i = 0; i < rules->count; i++) {
        const struct plg_rule *rule = &rules->items[i];
        if (rule->applied || rule->shipped) {
            continue;
        }
        failed = true;
        if (rule->misfit) {
            plg_cli_warn("%s does not fit %s", rule->shown, rule->misfit);
        } else {
            plg_cli_warn("%s applies to no %s%s", rule->shown, what_it_names(rule->kind),
                         rule->choices ? rule->choices : hint);
        }
    }
    if (failed) {
        plg_cli_exit(PLG_TROUBLE);
    }
}

/* --- The types that a user's header describes. */

static struct plg_slice after_blanks(struct plg_slice text)
{
    while (text.length && (plg_is_space(*text.text) || *text.text == '\\')) {
        text = plg_slice_from(text, 1);
    }
    return text;
}

static struct plg_slice take_word(struct plg_slice *text)
{
    *text = after_blanks(*text);
    size_t length = 0;
    while (length < text->length &&
           (plg_is_word(text->text[length]) || text->text[length] == ':')) {
        length++;
    }
    const struct plg_slice word = {text->text, length};
    *text = plg_slice_from(*text, length);
    return word;
}

void plg_find_described_types(struct plg_words *types, struct plg_slice text)
{
    while (text.length) {
        struct plg_slice rest = after_blanks(text);
        text = rest;
        plg_take_until(&text, '\n');
        if (!plg_starts_with(rest, plg_slice_of("#"))) {
            continue;
        }
        rest = plg_slice_from(rest, 1);
        if (!plg_is_among(take_word(&rest), "define") ||
            !plg_is_among(take_word(&rest), "PARAMLOG_STRUCT PARAMLOG_ENUM PARAMLOG_FLAGS "
                                            "PARAMLOG_VIEW PARAMLOG_PRINTER")) {
            continue;
        }
        rest = after_blanks(rest);
        rest = plg_slice_from(rest, plg_starts_with(rest, plg_slice_of("(")));
        struct plg_slice name = take_word(&rest);
        name = plg_is_among(name, "struct class union enum") ? take_word(&rest) : name;
        name = plg_slice_from(name, plg_starts_with(name, plg_slice_of("::")) ? 2 : 0);
        *PLG_APPEND(types) = copy_of(name);
    }
}

/* A description may stand in its type's namespace, and then leaves that out. */
bool plg_is_among_types(const struct plg_words *types, const char *type)
{
    for (; type; type = without_outer_scope(type)) {
        const struct plg_slice name = {type, strcspn(type, "<")};
        for (size_t i = 0; i < types->count; i++) {
            if (plg_equal(plg_slice_of(types->items[i]), name)) {
                return true;
            }
        }
    }
    return false;
}

/* --- The macros of --constants. */

struct plg_macro *plg_add_macro(struct plg_rules *rules, const char *name, const char *text)
{
    struct plg_macro *macro = PLG_APPEND(&rules->macros);
    *macro = (struct plg_macro){.name = plg_cli_format("%s", name),
                                .text = text ? plg_cli_format("%s", text) : NULL};
    return macro;
}

void plg_forget_macros(struct plg_rules *rules)
{
    for (size_t i = 0; i < rules->macros.count; i++) {
        free(rules->macros.items[i].name);
        free(rules->macros.items[i].text);
    }
    PLG_CLEAR(&rules->macros);
}

static const struct plg_macro *find_macro(const struct plg_rules *rules, struct plg_slice name)
{
    for (size_t i = rules->macros.count; i-- > 0;) {
        if (plg_equal(plg_slice_of(rules->macros.items[i].name), name)) {
            return &rules->macros.items[i];
        }
    }
    return NULL;
}

/* Returns whether a word is in a cast, given the text after it, such as " int) 3". */
static bool is_in_cast(struct plg_slice after)
{
    while (take_word(&after).length) {
    }
    if (!plg_starts_with(after, plg_slice_of(")"))) {
        return false;
    }
    after = after_blanks(plg_slice_from(after, 1));
    return after.length && (plg_is_word(*after.text) || strchr("(-~", *after.text));
}

/* Returns whether a macro is made of whole numbers, characters, operators, casts and other such
 * macros. One that stands for itself is how C libraries announce an enumerator. */
static bool is_integer(const struct plg_rules *rules, const struct plg_macro *macro, int depth)
{
    if (!macro->text || depth > MAX_DEPTH || strpbrk(macro->text, "\".{;[")) {
        return false;
    }
    bool has_value = strchr(macro->text, '\'') || strcmp(macro->text, macro->name) == 0;
    for (struct plg_slice rest = plg_slice_of(has_value ? "" : macro->text); rest.length;) {
        const struct plg_slice word = take_word(&rest);
        if (!word.length) {
            rest = plg_slice_from(rest, rest.length > 0);
        } else if (plg_is_digit(*word.text)) {
            const bool hex = word.length > 1 && plg_lower(word.text[1]) == 'x';
            if (!hex && (plg_contains(word, "e") || plg_contains(word, "E"))) {
                return false;
            }
            has_value = true;
        } else {
            const struct plg_macro *other = find_macro(rules, word);
            if (other && other->text && is_integer(rules, other, depth + 1)) {
                has_value = true;
            } else if ((!other || other->text) && !is_in_cast(rest)) {
                return false;
            }
        }
    }
    return has_value;
}

struct plg_words plg_find_constants(const struct plg_rules *rules, const char *pattern)
{
    struct plg_words names = {0};
    for (size_t i = 0; i < rules->macros.count; i++) {
        const struct plg_macro *macro = &rules->macros.items[i];
        if (!macro->is_hidden && plg_name_matches(pattern, macro->name) &&
            !plg_has_word(&names, macro->name) && is_integer(rules, macro, 0)) {
            *PLG_APPEND(&names) = macro->name;
        }
    }
    return names;
}
