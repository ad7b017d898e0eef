/* paramlog stats: counts and times the calls of each function with each set of arguments, which is
 * called a configuration. */
#include "os/tool.h"
#include "record/keys.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/commands.h"
#include "tool/reader/handles.h"
#include "tool/reader/log.h"
#include "tool/reader/record.h"
#include "tool/reader/scopes.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- Counts calls by function and arguments, and gives each exit's duration to its entry. */

/* paramlog run takes the cost of logging out of the durations around it, but for about this much
 * that it cannot time. */
#define SHIM_NS_PER_LINE 60
#define LINE_COSTS_MAX 1001

struct configuration {
    char *function;
    uint32_t function_id;
    uint32_t first; /* its rank by first appearance */
    struct plg_buffer fields;
    uint64_t calls;
    struct PLG_LIST(uint64_t) durations;
    uint64_t total, median, worst, self; /* nanoseconds */
    uint64_t inner;                      /* the lines that were logged inside its calls */
    bool by_shim;                        /* paramlog run logged it */
};

/* A scope that is open. */
struct open_scope {
    uint32_t row;
    uint32_t outer;                /* the scope around it, or PLG_NO_ID */
    uint64_t serial, outer_serial; /* tell the scopes apart that have had one number */
    int64_t time;
    uint64_t inner, inner_ns; /* the lines inside it, and the durations of its direct children */
};

struct call_table {
    struct PLG_LIST(struct configuration) rows;
    size_t function_count;
    /* For some scopes, how much longer their lines are apart than they lasted. That is the time
     * that it took to write the entry. */
    struct PLG_LIST(uint64_t) line_costs;
};

struct counter {
    struct call_table *table;
    struct plg_ids row_ids, function_ids;
    /* A spelling is a configuration with its fields in one order. It is quicker to hash. */
    struct plg_ids spelling_ids;
    struct PLG_LIST(uint32_t) rows_by_spelling;
    struct plg_scope_tracker tracker;
    struct PLG_LIST(struct open_scope) scopes;
    struct PLG_LIST(uint32_t) unused_scopes;
    struct plg_buffer signature;
    uint64_t entries, exits, unmatched_exits, dropped;
};

/* Removes the fields that describe a tensor's values, which are not part of a configuration. */
static void keep_configuration(struct plg_buffer *signature)
{
    struct plg_signature_field field;
    size_t kept = 0;
    for (size_t at = 0, start = 0; plg_next_field(signature, &at, &field); start = at) {
        if (field.topic == PLG_TOPIC_ARGUMENT || field.topic == PLG_TOPIC_OWN) {
            memmove(signature->text + kept, signature->text + start, at - start);
            kept += at - start;
        }
    }
    signature->length = kept;
}

static uint64_t hash_in_any_order(const struct plg_buffer *signature)
{
    uint64_t hash = 0;
    struct plg_signature_field field;
    for (size_t at = 0; plg_next_field(signature, &at, &field);) {
        hash += plg_hash_field(&field);
    }
    return hash;
}

/* Its caller ends in an offset, where others have the number of a line. */
static bool is_from_shim(const struct plg_log_record *record)
{
    const struct plg_slice caller = plg_own_value(record, PLG_KEY_CALLER);
    return plg_contains(caller, "+0x") || plg_contains(caller, ":0x");
}

static uint32_t count_call(struct counter *c, const struct plg_log_record *record,
                           const struct plg_key_patterns *ignored)
{
    plg_make_signature(&c->signature, record, ignored);
    keep_configuration(&c->signature);
    const struct plg_slice function = plg_function_of(record), text = plg_contents(&c->signature);
    const uint64_t function_hash = plg_hash_text(function);
    bool is_new;
    const uint32_t spelling =
        plg_id_of(&c->spelling_ids, plg_hash_more(function_hash, plg_hash_text(text)), &is_new);
    if (is_new) {
        *PLG_APPEND(&c->rows_by_spelling) = plg_id_of(
            &c->row_ids, plg_hash_more(function_hash, hash_in_any_order(&c->signature)), &is_new);
    }
    const uint32_t id = c->rows_by_spelling.items[spelling];
    if (is_new) {
        char *copy = memcpy(plg_cli_resize(NULL, text.length, 1), text.text, text.length);
        *PLG_APPEND(&c->table->rows) = (struct configuration){
            .function = plg_cli_format("%.*s", (int)function.length, function.text),
            .function_id = plg_id_of(&c->function_ids, function_hash, NULL),
            .first = id,
            .by_shim = is_from_shim(record),
            .fields = {copy, text.length, text.length}};
    }
    c->table->rows.items[id].calls++;
    return id;
}

static void enter_scope(struct counter *c, const struct plg_log_record *record, uint32_t row)
{
    if (!c->unused_scopes.count) {
        *PLG_APPEND(&c->unused_scopes) = (uint32_t)c->scopes.count;
        (void)PLG_APPEND(&c->scopes);
    }
    const uint32_t number = c->unused_scopes.items[--c->unused_scopes.count];
    const uint32_t outer = plg_track_scopes(&c->tracker, record, number).innermost;
    c->scopes.items[number] =
        (struct open_scope){.row = row,
                            .outer = outer,
                            .serial = ++c->entries,
                            .outer_serial = outer == PLG_NO_ID ? 0 : c->scopes.items[outer].serial,
                            .time = record->time};
}

static void count_inner_line(struct counter *c, const struct plg_log_record *record)
{
    const uint32_t outer =
        c->entries ? plg_track_scopes(&c->tracker, record, PLG_NO_ID).innermost : PLG_NO_ID;
    if (outer != PLG_NO_ID) {
        c->scopes.items[outer].inner++;
    }
}

/* Adds an exit's duration to its entry's row. Returns false if it has no entry or no duration. */
static bool time_exit(struct counter *c, const struct plg_log_record *record)
{
    const uint32_t number = plg_track_scopes(&c->tracker, record, PLG_NO_ID).entry;
    if (number == PLG_NO_ID) {
        return false;
    }
    *PLG_APPEND(&c->unused_scopes) = number;
    const struct open_scope *scope = c->scopes.items + number;
    int64_t given;
    if (!plg_integer_of(plg_own_value(record, PLG_KEY_DURATION_NS), &given) || given < 0) {
        return false;
    }
    const uint64_t duration = (uint64_t)given;
    struct configuration *row = c->table->rows.items + scope->row;
    *PLG_APPEND(&row->durations) = duration;
    /* Coroutines that were started in a scope may outlast it together. */
    row->self += duration > scope->inner_ns ? duration - scope->inner_ns : 0;
    row->inner += scope->inner;
    if (scope->outer != PLG_NO_ID && c->scopes.items[scope->outer].serial == scope->outer_serial) {
        c->scopes.items[scope->outer].inner += scope->inner + 2;
        c->scopes.items[scope->outer].inner_ns += duration;
    }
    if (!row->by_shim && record->time - scope->time >= given &&
        c->table->line_costs.count < LINE_COSTS_MAX) {
        *PLG_APPEND(&c->table->line_costs) = (uint64_t)(record->time - scope->time - given);
    }
    return true;
}

static int order_durations(const void *left, const void *right)
{
    return PLG_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void sum_up(struct configuration *row)
{
    if (!row->durations.count) {
        return;
    }
    qsort(row->durations.items, row->durations.count, sizeof *row->durations.items,
          order_durations);
    for (size_t i = 0; i < row->durations.count; i++) {
        if (__builtin_add_overflow(row->total, row->durations.items[i], &row->total)) {
            plg_cli_die("the durations of %s add up to more than 2^64 ns", row->function);
        }
    }
    row->median = (row->durations.items[(row->durations.count - 1) / 2] +
                   row->durations.items[row->durations.count / 2]) /
                  2;
    row->worst = row->durations.items[row->durations.count - 1];
}

static void warn_of(const char *what, uint64_t count)
{
    if (count) {
        plg_hide_progress();
        plg_cli_warn("%s: %" PRIu64, what, count);
    }
}

static void count_calls(struct call_table *table, struct plg_log *log,
                        const struct plg_key_patterns *ignored)
{
    struct counter c = {.table = table};
    struct plg_ids warnings = {0};
    struct plg_handles *handles = plg_new_handles(ignored);
    for (const struct plg_log_record *record; (record = plg_log_next(log));) {
        record = plg_expand_handles(handles, record);
        const uint64_t dropped = plg_dropped_before(record);
        if (dropped) {
            c.dropped += dropped;
        } else if (plg_tells_of_unlogged_calls(record)) {
            /* Each process of a run may give the same warning. */
            bool fresh;
            plg_id_of(&warnings, plg_hash_text(plg_message_onward(record)), &fresh);
            if (fresh) {
                plg_repeat_warning("the log", record);
            }
        } else if (record->event == PLG_EXITS_SCOPE) {
            *(time_exit(&c, record) ? &c.exits : &c.unmatched_exits) += 1;
        } else if (record->event == PLG_ENTERS_SCOPE) {
            enter_scope(&c, record, count_call(&c, record, ignored));
        } else {
            count_call(&c, record, ignored);
            count_inner_line(&c, record);
        }
    }
    warn_of("scopes with no exit, counted but not timed", c.entries - c.exits);
    warn_of("exits with no entry or no duration, left out", c.unmatched_exits);
    warn_of("lines that the logger dropped", c.dropped);
    for (size_t i = 0; i < table->rows.count; i++) {
        sum_up(&table->rows.items[i]);
    }
    table->function_count = c.function_ids.count;
    plg_free_handles(handles);
    free(c.scopes.items);
    free(c.unused_scopes.items);
    plg_free_scope_tracker(&c.tracker);
    free(c.rows_by_spelling.items);
    free(c.signature.text);
    plg_free_ids(&warnings);
    plg_free_ids(&c.row_ids);
    plg_free_ids(&c.function_ids);
    plg_free_ids(&c.spelling_ids);
}

static void free_call_table(struct call_table *table)
{
    for (size_t i = 0; i < table->rows.count; i++) {
        free(table->rows.items[i].function);
        free(table->rows.items[i].fields.text);
        free(table->rows.items[i].durations.items);
    }
    free(table->rows.items);
    free(table->line_costs.items);
}

/* --- Lists configurations as a table for people, or as CSV. */

enum { MAX_FUNCTION_WIDTH = 40, MAX_FIELDS_WITH_HANDLES = 40 };

/* How many configurations each function has, and how many of them have each key, and each key and
 * value. */
struct field_counts {
    uint32_t *of_function;
    struct PLG_LIST(uint32_t) with_field;
    struct plg_ids field_ids;
};

static uint32_t *count_with(struct field_counts *field_counts, const struct configuration *row,
                            const struct plg_signature_field *field, bool any_value)
{
    const struct plg_slice text = {field->key,
                                   strlen(field->key) + (any_value ? 0 : 1 + strlen(field->value))};
    bool is_new;
    const uint32_t id = plg_id_of(&field_counts->field_ids,
                                  plg_hash_more(row->function_id, plg_hash_text(text)), &is_new);
    if (is_new) {
        *PLG_APPEND(&field_counts->with_field) = 0;
    }
    return &field_counts->with_field.items[id];
}

static struct field_counts count_fields(const struct call_table *table)
{
    struct field_counts field_counts = {.of_function =
                                            plg_filled(table->function_count, sizeof(uint32_t), 0)};
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct configuration *row = &table->rows.items[i];
        struct plg_signature_field field;
        field_counts.of_function[row->function_id]++;
        for (size_t at = 0; plg_next_field(&row->fields, &at, &field);) {
            ++*count_with(&field_counts, row, &field, false);
            ++*count_with(&field_counts, row, &field, true);
        }
    }
    return field_counts;
}

static void print_duration(const struct configuration *row, uint64_t nanoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = (double)nanoseconds;
    size_t unit = 0;
    for (; value >= 999.5 && unit < 3; unit++) {
        value /= 1000;
    }
    if (row->durations.count) {
        printf(" %6.*f %-2s",
               !unit || value >= 99.95 ? 0
               : value >= 9.995        ? 1
                                       : 2,
               value, units[unit]);
    } else {
        printf(" %6s   ", "-");
    }
}

static bool has_handles(const struct configuration *row)
{
    struct plg_signature_field field;
    bool found = false;
    for (size_t at = 0; !found && plg_next_field(&row->fields, &at, &field);) {
        found = plg_ends_with(plg_slice_of(field.key), ".made_by");
    }
    return found;
}

/* Keeps the first name of a key, with any index, and its last two: plan..input.dims. */
static void print_short_key(const char *key)
{
    const char *first = strchr(key, '.'), *last = strrchr(key, '.');
    first = first && plg_is_digit(first[1]) && first != last ? strchr(first + 1, '.') : first;
    const char *before =
        last ? plg_find_last((struct plg_slice){key, (size_t)(last - key)}, '.') : NULL;
    if (before && before > first) {
        printf(" %.*s.%s", (int)(first - key), key, before);
    } else {
        printf(" %s", key);
    }
}

/* Unless `full`, leaves out what all of a function's several configurations have in common, and the
 * middle of the long keys that chains of handles make. */
static void print_fields(struct field_counts *field_counts, const struct configuration *row,
                         bool full)
{
    const uint32_t siblings = field_counts->of_function[row->function_id];
    struct plg_signature_field field;
    const bool shortens = !full && has_handles(row);
    int room = MAX_FIELDS_WITH_HANDLES;
    bool hidden = false;
    for (size_t at = 0; plg_next_field(&row->fields, &at, &field);) {
        const uint32_t alike = *count_with(field_counts, row, &field, false);
        /* One function may take handles of many kinds, each of which repeats its own names. */
        const bool is_name = shortens && strchr(field.key, '.') && !plg_is_digit(*field.value) &&
                             !strchr("[-", *field.value);
        const uint32_t peers = is_name ? *count_with(field_counts, row, &field, true) : siblings;
        if (full || ((peers == 1 || alike < peers) && room > 0)) {
            room -= shortens;
            if (shortens) {
                print_short_key(field.key);
            } else {
                printf(" %s", field.key);
            }
            printf("=%s", field.value);
        } else {
            hidden = true;
        }
    }
    puts(hidden ? " ..." : "");
}

/* Says so if the lines inside some calls may make up over a tenth of their time. It names the calls
 * to which they add the most. */
static void print_cost_of_logging(struct call_table *table)
{
    uint64_t line_cost = 0, most = 0;
    if (table->line_costs.count) {
        qsort(table->line_costs.items, table->line_costs.count, sizeof line_cost, order_durations);
        line_cost = table->line_costs.items[table->line_costs.count / 2];
    }
    const struct configuration *worst = NULL;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct configuration *row = table->rows.items + i;
        const uint64_t cost = row->inner * (row->by_shim ? SHIM_NS_PER_LINE : line_cost);
        if (cost > row->total / 10 && cost > most) {
            worst = row;
            most = cost;
        }
    }
    if (worst) {
        printf("About %.1f of the %.1f us of %s went on logging the %" PRIu64
               " lines inside it. Log fewer inner calls to time it.\n",
               (double)(most < worst->total ? most : worst->total) / 1000,
               (double)worst->total / 1000, worst->function, worst->inner);
    }
}

/* This and print_csv print the first `count` rows. */
static void print_table(const struct call_table *table, size_t count, bool full)
{
    struct field_counts field_counts = count_fields(table);
    int width = (int)strlen("function");
    bool timed = false, nested = false;
    for (size_t i = 0; i < count; i++) {
        const int length = plg_column_width(table->rows.items[i].function, MAX_FUNCTION_WIDTH);
        width = length > width ? length : width;
        timed |= table->rows.items[i].durations.count > 0;
        nested |= table->rows.items[i].inner > 0;
    }
    printf("%9s%s%s  %-*s  configuration\n", "calls", timed ? "     total    median     worst" : "",
           nested ? "      self     inner" : "", width, "function");
    for (size_t i = 0; i < count; i++) {
        const struct configuration *row = &table->rows.items[i];
        printf("%9" PRIu64, row->calls);
        if (timed) {
            print_duration(row, row->total);
            print_duration(row, row->median);
            print_duration(row, row->worst);
        }
        if (nested) {
            print_duration(row, row->self);
            printf(" %9" PRIu64, row->inner);
        }
        printf("  %-*s", row->fields.length ? width + 1 : 0, row->function);
        print_fields(&field_counts, row, full);
    }
    if (count < table->rows.count) {
        printf("and %zu more\n", table->rows.count - count);
    }
    free(field_counts.of_function);
    free(field_counts.with_field.items);
    plg_free_ids(&field_counts.field_ids);
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. One that
 * splits at semicolons may start a cell after any of them, so those get the same guard. */
static void print_cell_text(const char *text, bool *at_start)
{
    for (; *text; text++) {
        if (*at_start && strchr("=+-@", *text)) {
            putchar('\'');
        }
        *at_start = *text == ';' || (*at_start && (*text == ' ' || *text == '"'));
        if (*text == '"') {
            putchar('"');
        }
        putchar(*text);
    }
}

static void print_csv(const struct call_table *table, size_t count)
{
    puts("function,calls,timed,total_ns,median_ns,worst_ns,configuration,self_ns,inner");
    for (size_t i = 0; i < count; i++) {
        const struct configuration *row = &table->rows.items[i];
        bool at_start = true;
        putchar('"');
        print_cell_text(row->function, &at_start);
        printf("\",%" PRIu64 ",%zu,", row->calls, row->durations.count);
        if (row->durations.count) {
            printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",\"", row->total, row->median, row->worst);
        } else {
            fputs(",,,\"", stdout);
        }
        at_start = true;
        struct plg_signature_field field;
        for (size_t at = 0; plg_next_field(&row->fields, &at, &field);) {
            print_cell_text(field.key, &at_start);
            print_cell_text("=", &at_start);
            print_cell_text(field.value, &at_start);
            print_cell_text(at < row->fields.length ? " " : "", &at_start);
        }
        fputs("\",", stdout);
        if (row->durations.count) {
            printf("%" PRIu64, row->self);
        }
        printf(",%" PRIu64 "\n", row->inner);
    }
}

/* --- The command. */

static const char help[] =
    "Usage: paramlog stats [OPTION]... [FILE]...\n"
    "Counts the calls of each function with each distinct set of arguments. For scopes, it gives\n"
    "the total, median and worst duration too; and if they nest, the time without inner scopes,\n"
    "and how many lines were logged inside. An address that an earlier call gave back stands for\n"
    "that call's arguments. With no FILE, or with -, it reads standard input.\n\n"
    "  -s, --sort=COLUMN     total (the default), median, worst, self, calls or function\n"
    "  -m, --max-count=N     list only the first N\n"
    "  -i, --ignore=KEY,...  leave out these keys and their members; * is a wildcard\n"
    "      --full            also show fields that a function's configurations all share\n"
    "      --csv             write CSV, with all fields and with times in nanoseconds\n\n"
    "Examples:\n"
    "  paramlog stats -m 10 app.log\n"
    "  paramlog stats --ignore '*' app.log       one row for each function\n"
    "  paramlog stats --ignore frame --csv app.log >app.csv\n";

enum { FULL = PLG_LONG_ONLY, CSV };

static const struct plg_option options[] = {{"sort", true, 's'},   {"max-count", true, 'm'},
                                            {"ignore", true, 'i'}, {"full", false, FULL},
                                            {"csv", false, CSV},   {0}};

enum column { TOTAL, MEDIAN, WORST, SELF, CALLS, FUNCTION, COLUMNS };

/* qsort passes its comparison no context. */
static enum column sorted_column = TOTAL;

static int order_rows(const void *left, const void *right)
{
    const struct configuration *a = left, *b = right;
    const int orders[COLUMNS] = {
        [TOTAL] = PLG_ORDER(b->total, a->total), [MEDIAN] = PLG_ORDER(b->median, a->median),
        [WORST] = PLG_ORDER(b->worst, a->worst), [SELF] = PLG_ORDER(b->self, a->self),
        [CALLS] = PLG_ORDER(b->calls, a->calls), [FUNCTION] = strcmp(a->function, b->function)};
    const int order = orders[sorted_column];
    return order ? order : orders[CALLS] ? orders[CALLS] : PLG_ORDER(a->first, b->first);
}

int plg_stats_main(struct plg_arguments *arguments)
{
    struct plg_key_patterns ignored = {0};

    size_t most = SIZE_MAX;
    bool full = false, csv = false;
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        if (option == 's') {
            sorted_column = (enum column)plg_parse_choice("column", arguments->value,
                                                          "total median worst self calls function");
        } else if (option == 'm') {
            most = plg_parse_max_count(arguments->value);
        } else if (option == 'i') {
            plg_parse_key_patterns(&ignored, "ignore", arguments->value);
        }
        full |= option == FULL;
        csv |= option == CSV;
    }
    struct call_table table = {0};
    struct plg_log *log = plg_log_open(arguments->words, arguments->count, 0);
    count_calls(&table, log, &ignored);
    const bool read = plg_log_close(log);
    if (table.rows.count) {
        qsort(table.rows.items, table.rows.count, sizeof *table.rows.items, order_rows);
        most = most < table.rows.count ? most : table.rows.count;
        if (csv) {
            print_csv(&table, most);
        } else {
            print_table(&table, most, full);
            print_cost_of_logging(&table);
        }
    }
    free_call_table(&table);
    free(ignored.items);
    return read ? EXIT_SUCCESS : PLG_TROUBLE;
}
