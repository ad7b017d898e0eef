/* paramlog grep: selects records by their fields. */
#include "os/paths.h"
#include "os/tool.h"
#include "record/keys.h"
#include "text/digits.h"
#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/commands.h"
#include "tool/output/print.h"
#include "tool/reader/log.h"
#include "tool/reader/record.h"
#include "tool/reader/scopes.h"
#include "tool/reader/value.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- A condition is a test of a record's fields, such as conv_info.stride_x>1. */

/* The results of comparing a field's value with a condition's. */
enum { LESS = 1, SAME = 2, GREATER = 4, UNORDERED = 8 };

struct condition {
    struct plg_slice key, value; /* patterns */
    unsigned accepted;           /* a set of the above */
    bool exact;                  /* the value was in quotes: text, with no wildcard */
    enum plg_value_type type;    /* of the value, if a log had it */
    bool numeric;
    double number;
    bool key_seen;
    enum plg_scope_event first_seen_on;
};

/* Returns a level's rank, from 1 for trace, or 0 if the name is not a level. */
static int rank_of_level(struct plg_slice name)
{
    struct plg_slice rest = plg_slice_of("trace debug info warn error");
    for (int rank = 1; rest.length; rank++) {
        if (plg_equal(plg_take_until(&rest, ' '), name)) {
            return rank;
        }
    }
    return 0;
}

/* People also write .5, +1 and 1., which the log never does. */
static bool parse_typed_number(struct plg_slice text, double *number)
{
    char copy[128], *end;
    if (!text.length || text.length >= sizeof copy || memchr(text.text, 'x', text.length)) {
        return false;
    }
    *plg_put_slice(copy, text) = '\0';
    *number = strtod(copy, &end);
    return !*end;
}

/* A key holds no =, but may hold < or >, as `a<b` does. So the operator is at the first =, and
 * failing that is the last < or >. */
static size_t find_operator(struct plg_slice text)
{
    size_t at = text.length - plg_from_first(text, "=").length;
    if (at < text.length) {
        return at - (at > 0 && strchr("!<>", text.text[at - 1]));
    }
    while (at && text.text[at - 1] != '<' && text.text[at - 1] != '>') {
        at--;
    }
    return at ? at - 1 : text.length;
}

static bool is_ordering(const struct condition *c)
{
    return c->accepted != SAME && !(c->accepted & UNORDERED);
}

/* Returns NULL, or what is wrong. The condition points into `text`. */
static const char *parse_condition(struct condition *c, struct plg_slice text)
{
    static const struct {
        const char *text;
        unsigned accepted;
    } operators[] = {{"!=", LESS | GREATER | UNORDERED},
                     {"<=", LESS | SAME},
                     {">=", GREATER | SAME},
                     {"==", SAME},
                     {"=", SAME},
                     {"<", LESS},
                     {">", GREATER}};
    const size_t at = find_operator(text);
    const struct plg_slice rest = plg_slice_from(text, at);
    const struct plg_slice key = {text.text, at};
    *c = (struct condition){.key = plg_trim(key)};
    for (size_t i = 0; i < sizeof operators / sizeof *operators && !c->accepted; i++) {
        if (plg_starts_with(rest, plg_slice_of(operators[i].text))) {
            c->accepted = operators[i].accepted;
            c->value = plg_trim(plg_slice_from(rest, strlen(operators[i].text)));
        }
    }
    if (!c->accepted || !c->key.length || !c->value.length) {
        return "a condition is a key, then one of = != < <= > >=, then a value";
    }
    if (plg_contains(c->key, "->") || c->key.text[c->key.length - 1] == '-') {
        return "a key has . in place of ->";
    }
    c->exact =
        c->value.length > 1 && c->value.text[0] == '"' && c->value.text[c->value.length - 1] == '"';
    c->type = plg_type_of_spelling(c->value);
    c->numeric = parse_typed_number(c->value, &c->number);
    const bool orders = is_ordering(c);
    if (plg_find_key(c->key) == PLG_KEY_TS) {
        c->numeric = false;
    } else if (orders && plg_find_key(c->key) == PLG_KEY_LEVEL) {
        return rank_of_level(c->value) ? NULL : "the levels are trace, debug, info, warn and error";
    } else if (orders && !c->numeric) {
        return "< and > compare numbers, levels and times";
    }
    return NULL;
}

static unsigned order_of(int sign)
{
    return sign < 0 ? LESS : sign > 0 ? GREATER : SAME;
}

static unsigned compare_numbers(const struct condition *c, struct plg_slice value, double number)
{
    if (__builtin_isnan(number) || __builtin_isnan(c->number)) {
        return __builtin_isnan(number) && __builtin_isnan(c->number) ? SAME : UNORDERED;
    }
    if (number != c->number || number == 0 || !plg_is_integer(value) || !plg_is_integer(c->value)) {
        return order_of((number > c->number) - (number < c->number));
    }
    /* Long integers can differ and still round to one double. */
    const int sign = value.length == c->value.length
                         ? memcmp(value.text, c->value.text, value.length)
                     : value.length > c->value.length ? 1
                                                      : -1;
    return order_of(number < 0 ? -sign : sign);
}

/* JSON has one type for lists and shapes, so either spelling of one will do: [2,3] or 2x3. */
static bool matches_sequence(struct plg_slice pattern, const struct plg_field *field)
{
    static struct plg_buffer list, shape;
    list.length = shape.length = 0;
    plg_append_as_list(&list, field);
    return plg_matches_pattern(pattern, field->value) ||
           plg_matches_pattern(pattern, plg_contents(&list)) ||
           (plg_append_as_shape(&shape, plg_contents(&list)) &&
            plg_matches_pattern(pattern, plg_contents(&shape)));
}

/* The log writes a long hexadecimal number with a leading 0, which the pattern may leave out. */
static bool matches_hexadecimal(struct plg_slice pattern, struct plg_slice value)
{
    return plg_matches_pattern(pattern, value) ||
           (plg_starts_with(pattern, plg_slice_of("0x")) && value.length > 3 &&
            value.text[2] == '0' &&
            plg_matches_pattern(plg_slice_from(pattern, 2), plg_slice_from(value, 3)));
}

static bool matches_text(const struct condition *c, struct plg_slice value)
{
    static struct plg_buffer field_scratch, wanted_scratch;
    const struct plg_slice text = plg_text_of(value, plg_reserve(&field_scratch, value.length));
    if (c->exact) {
        return plg_equal(text,
                         plg_text_of(c->value, plg_reserve(&wanted_scratch, c->value.length)));
    }
    /* An unquoted 12 or null never matches text. NaN and 007 do, since a log does not write numbers
     * that way. */
    return c->type != PLG_VALUE_NUMBER &&
           (c->type != PLG_VALUE_LITERAL || c->value.text[0] == '{') &&
           plg_matches_pattern(c->value, text);
}

static unsigned compare(const struct condition *c, const struct plg_field *field)
{
    const bool orders = is_ordering(c);
    if (c->numeric) {
        /* A shape of rank 1 is 5 in logfmt and [5] in JSON. */
        const bool lone = field->value.text[0] == '[' && field->value.length > 2 &&
                          plg_is_integer(plg_items_of(field->value));
        const struct plg_slice value = lone ? plg_items_of(field->value) : field->value;
        double number;
        if (plg_number_of(value, &number)) {
            return compare_numbers(c, value, number);
        }
        if (orders) {
            return UNORDERED;
        }
    } else if (orders && plg_equal(field->key, plg_key_name(PLG_KEY_LEVEL))) {
        return order_of(rank_of_level(field->value) - rank_of_level(c->value));
    } else if (orders) {
        /* A time may be given in part, and then equals every time that starts with that part. */
        const size_t given = c->value.length - (c->value.text[c->value.length - 1] == 'Z');
        return order_of(memcmp(field->value.text, c->value.text,
                               given < field->value.length ? given : field->value.length));
    }
    const enum plg_value_type type = plg_type_of(field);
    const bool sequence =
        type == PLG_VALUE_LIST || type == PLG_VALUE_SHAPE || plg_is_integer(field->value);
    const bool same = type == PLG_VALUE_TEXT  ? matches_text(c, field->value)
                      : c->exact              ? false
                      : type == PLG_VALUE_HEX ? matches_hexadecimal(c->value, field->value)
                      : sequence              ? matches_sequence(c->value, field)
                                              : plg_matches_pattern(c->value, field->value);
    return same ? SAME : UNORDERED;
}

/* Whether a list has a key for each item depends on the format, so the items of every list are
 * tried under keys such as KEY.0. */
static bool holds_for_an_item(struct condition *c, const struct plg_field *list)
{
    static struct plg_buffer key;
    struct plg_slice items = plg_items_of(list->value);
    for (uint64_t i = 0; items.length; i++) {
        key.length = 0;
        plg_append(&key, list->key);
        plg_append_text(&key, ".");
        char *index = plg_reserve(&key, PLG_DIGITS_ROOM);
        key.length += (size_t)(plg_put_u64(index, i) - index);
        const struct plg_field item = {.key = plg_contents(&key), .value = plg_take_item(&items)};
        if (plg_matches_pattern(c->key, item.key)) {
            c->key_seen = true;
            if (compare(c, &item) & c->accepted) {
                return true;
            }
        }
    }
    return false;
}

/* Returns whether any field with a matching key passes the test. */
static bool satisfies(struct condition *c, const struct plg_log_record *record)
{
    /* Most keys differ in their last character, so comparing that first is a cheap filter. */
    const char last = c->key.text[c->key.length - 1];
    const bool any_end = last == '*' || last == '?', may_name_item = any_end || plg_is_digit(last);
    for (const struct plg_field *f = record->fields; f < record->fields + record->count; f++) {
        if ((any_end || last == f->key.text[f->key.length - 1]) &&
            plg_matches_pattern(c->key, f->key)) {
            c->key_seen = true;
            if (compare(c, f) & c->accepted) {
                return true;
            }
        } else if (may_name_item && f->value.text[0] == '[' && plg_type_of(f) == PLG_VALUE_LIST &&
                   holds_for_an_item(c, f)) {
            return true;
        }
    }
    return false;
}

/* --- The command. */

static const char help[] =
    "Usage: paramlog grep [OPTION]... CONDITION... [FILE]...\n"
    "Prints the records for which every condition holds. With no FILE, or for -, it reads stdin.\n"
    "\n"
    "A condition is KEY=VALUE, or has != < <= > >= in place of =. In a key or a value, * stands\n"
    "for any text and ? for any byte. It holds if any field with such a key passes.\n"
    "Numbers compare as numbers, `level` by severity and `ts` by time.\n"
    "A value in double quotes is exactly that text.\n"
    "\n"
    "      --calls          take a scope's entry and exit as one record, and print both\n"
    "  -k, --keys=KEY,...   print only these fields; a struct's key stands for all of its fields\n"
    "  -c, --count          print only the number of records\n"
    "  -v, --invert-match   select the other records\n"
    "  -m, --max-count=N    stop after N records\n"
    "      --format=FORMAT  logfmt (the default), json or pretty\n"
    "      --help           show this help\n"
    "\n"
    "Examples:\n"
    "  paramlog grep 'func=conv*' 'conv_info.stride_x>1' app.log\n"
    "  paramlog grep -m 1 --format=pretty '*.nan>0' app.log\n"
    "  paramlog grep --calls func=cblas_sgemm 'M>100' 'duration_ns>1000' app.log\n"
    "  paramlog grep -k 'func,*.shape' 'level>=warn' app.log\n"
    "\n"
    "The exit status is 0 if a record was selected, 1 if none was, and 2 for trouble.\n";

/* An entry that waits for its exit. */
struct held_entry {
    struct plg_buffer line, json;
    uint64_t serial; /* 0 if the place is unused */
};

struct search {
    struct condition *conditions;
    size_t condition_count;
    struct plg_key_patterns keys;
    enum plg_output_format format;
    bool counts, inverts, whole_calls;
    size_t most, selected;

    struct plg_scope_tracker tracker;
    struct PLG_LIST(struct held_entry) entries;
    struct PLG_LIST(uint32_t) unused_entries;
    uint64_t entry_count;
};

static void parse_options(struct search *s, struct plg_arguments *arguments)
{
    enum { FORMAT = PLG_LONG_ONLY, CALLS };
    static const struct plg_option options[] = {{"keys", true, 'k'},
                                                {"count", false, 'c'},
                                                {"invert-match", false, 'v'},
                                                {"max-count", true, 'm'},
                                                {"format", true, FORMAT},
                                                {"calls", false, CALLS},
                                                {0}};
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        s->counts |= option == 'c';
        s->whole_calls |= option == CALLS;
        s->inverts |= option == 'v';
        if (option == 'k') {
            plg_parse_key_patterns(&s->keys, "keys", arguments->value);
        } else if (option == FORMAT) {
            s->format = plg_parse_output_format(arguments->value);
        } else if (option == 'm') {
            s->most = plg_parse_max_count(arguments->value);
        }
    }
}

/* The first operand is a condition, and so is each following one that has an operator. The
 * exception is an existing path with a slash, such as runs/lr=0.1/app.log. */
static void parse_conditions(struct search *s, struct plg_arguments *arguments)
{
    if (!arguments->count) {
        plg_cli_misuse("no condition was given");
    }
    s->conditions = plg_cli_resize(NULL, (size_t)arguments->count, sizeof *s->conditions);
    struct plg_file_status facts;
    const char *word = *arguments->words;
    do {
        const char *wrong =
            parse_condition(s->conditions + s->condition_count++, plg_slice_of(word));
        if (wrong) {
            plg_cli_misuse("'%s': %s", word, wrong);
        }
        word = *++arguments->words;
    } while (--arguments->count && strpbrk(word, "=<>") &&
             !(plg_last_part(word) != word && plg_tool_stat(word, &facts)));
}

static bool is_selected(const struct search *s, const struct plg_log_record *record)
{
    size_t held = 0;
    for (size_t i = 0; i < s->condition_count; i++) {
        /* A condition whose key has not been seen yet is always tried, for warn_of_unseen_keys. */
        if (held == i || !s->conditions[i].key_seen) {
            struct condition *c = s->conditions + i;
            c->first_seen_on = c->key_seen ? c->first_seen_on : record->event;
            held += satisfies(c, record);
        }
    }
    return (held == s->condition_count) != s->inverts;
}

/* Picks the fields that --keys asks for, in the order of the patterns and each only once. The
 * pretty format also keeps the fields of its first line. */
static size_t choose_fields(const struct search *s, const struct plg_log_record *record,
                            struct plg_field *chosen)
{
    static bool taken[PLG_FIELDS_MAX];
    size_t count = s->format == PLG_AS_PRETTY ? record->places[PLG_KEY_CALLER] : 0;
    memcpy(chosen, record->fields, count * sizeof *chosen);
    memset(taken, false, record->count);
    memset(taken, true, count);
    for (size_t k = 0; k < s->keys.count; k++) {
        for (size_t i = 0; i < record->count; i++) {
            if (!taken[i] && plg_is_at_or_under(s->keys.items[k], record->fields[i].key)) {
                chosen[count++] = record->fields[i];
                taken[i] = true;
            }
        }
    }
    return count;
}

static void print_chosen(const struct search *s, const struct plg_log_record *record)
{
    static struct plg_field chosen[PLG_FIELDS_MAX];
    static struct plg_buffer out;
    static struct plg_record_builder builder;
    const size_t count = choose_fields(s, record, chosen);
    out.length = 0;
    if (s->format == PLG_AS_JSON) {
        plg_append_object(&out, chosen, count, plg_append_scalar);
    } else {
        plg_append_logfmt(&out, chosen, count);
    }
    if (s->format == PLG_AS_PRETTY && plg_read_logfmt(&builder, plg_contents(&out))) {
        plg_print_record(&builder.record, PLG_AS_PRETTY);
    } else {
        plg_append(&out, plg_slice_of("\n"));
        plg_print(plg_contents(&out));
    }
}

/* Without a warning, a mistyped key would look like a search that found nothing wrong. */
static void warn_of_unseen_keys(const struct search *s)
{
    bool on_entries = false, on_exits = false;
    for (const struct condition *c = s->conditions; c < s->conditions + s->condition_count; c++) {
        if (!c->key_seen) {
            plg_cli_warn("no record has the key '%.*s'", (int)c->key.length, c->key.text);
        }
        const bool is_own = plg_find_key(c->key) < PLG_KEY_RESULT;
        on_entries |= c->key_seen && !is_own && c->first_seen_on == PLG_ENTERS_SCOPE;
        on_exits |= c->key_seen && !is_own && c->first_seen_on == PLG_EXITS_SCOPE;
    }
    if (on_entries && on_exits && !s->selected && !s->whole_calls) {
        plg_cli_warn("some of these keys are on entries, and some on exits: add --calls");
    }
}

/* `whole` is what the conditions are asked of, and `first` and `second`, which may be NULL, are the
 * records that it was made from. */
static void consider(struct search *s, const struct plg_log_record *whole,
                     const struct plg_log_record *first, const struct plg_log_record *second)
{
    if (!is_selected(s, whole)) {
        return;
    }
    s->selected++;
    if (!s->counts && s->keys.count) {
        print_chosen(s, whole);
    } else if (!s->counts) {
        plg_print_record(first, s->format);
        if (second) {
            plg_print_record(second, s->format);
        }
    }
}

/* --- Whole calls. */

static void hold_entry(struct search *s, const struct plg_log_record *entry)
{
    if (!s->unused_entries.count) {
        *PLG_APPEND(&s->unused_entries) = (uint32_t)s->entries.count;
        *PLG_APPEND(&s->entries) = (struct held_entry){0};
    }
    const uint32_t number = s->unused_entries.items[--s->unused_entries.count];
    struct held_entry *held = s->entries.items + number;
    held->line.length = held->json.length = 0;
    held->serial = ++s->entry_count;
    plg_append(&held->line, entry->line);
    plg_append(&held->json, entry->json);
    plg_track_scopes(&s->tracker, entry, number);
}

/* A whole call is its entry, and then what only its exit has. `exit` is NULL if none came. */
static void consider_call(struct search *s, struct held_entry *held,
                          const struct plg_log_record *exit)
{
    static struct plg_record_builder builder;
    held->serial = 0;
    if (!plg_read_logfmt(&builder, plg_contents(&held->line))) {
        plg_cli_die("cannot read an entry again: %.*s", (int)held->line.length, held->line.text);
    }
    struct plg_log_record entry = builder.record;
    for (size_t i = exit ? exit->places[PLG_KEY_EVENT] : 0; exit && i < exit->count; i++) {
        if (i >= exit->own_count || plg_find_key(exit->fields[i].key) >= PLG_KEY_RESULT) {
            plg_add_field(&builder, exit->fields[i]);
        }
    }
    entry.fields = builder.fields.items;
    entry.json = plg_contents(&held->json);
    struct plg_log_record whole = entry;
    whole.count = builder.fields.count;
    consider(s, &whole, &entry, exit);
}

static void take_record(struct search *s, const struct plg_log_record *record)
{
    if (s->whole_calls && record->event == PLG_ENTERS_SCOPE) {
        hold_entry(s, record);
        return;
    }
    const uint32_t number = s->whole_calls && record->event == PLG_EXITS_SCOPE
                                ? plg_track_scopes(&s->tracker, record, PLG_NO_ID).entry
                                : PLG_NO_ID;
    if (number == PLG_NO_ID) {
        consider(s, record, record, NULL);
    } else {
        consider_call(s, s->entries.items + number, record);
        *PLG_APPEND(&s->unused_entries) = number;
    }
}

static int order_entries(const void *left, const void *right)
{
    const struct held_entry *a = left, *b = right;
    return PLG_ORDER(a->serial, b->serial);
}

static void finish_calls(struct search *s)
{
    if (s->entries.count) {
        qsort(s->entries.items, s->entries.count, sizeof *s->entries.items, order_entries);
    }
    for (size_t i = 0; i < s->entries.count; i++) {
        struct held_entry *held = s->entries.items + i;
        if (held->serial && s->selected < s->most) {
            consider_call(s, held, NULL);
        }
        free(held->line.text);
        free(held->json.text);
    }
    free(s->entries.items);
    free(s->unused_entries.items);
    plg_free_scope_tracker(&s->tracker);
}

int plg_grep_main(struct plg_arguments *arguments)
{
    struct search s = {.format = PLG_AS_LOGFMT, .most = SIZE_MAX};
    parse_options(&s, arguments);
    parse_conditions(&s, arguments);
    struct plg_log *log = plg_log_open(arguments->words, arguments->count, 0);
    for (const struct plg_log_record *record;
         s.selected < s.most && (record = plg_log_next(log));) {
        take_record(&s, record);
    }
    finish_calls(&s);
    const bool ok = plg_log_close(log);
    if (s.counts) {
        printf("%zu\n", s.selected);
    }
    if (ok && s.selected < s.most) {
        warn_of_unseen_keys(&s);
    }
    free(s.conditions);
    free(s.keys.items);
    return !ok ? PLG_TROUBLE : s.selected ? EXIT_SUCCESS : EXIT_FAILURE;
}
