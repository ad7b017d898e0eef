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

struct configuration {
    char *function;
    uint32_t function_id;
    uint32_t first; /* its rank by first appearance */
    struct plg_buffer fields;
    uint64_t calls;
    struct PLG_LIST(uint64_t) durations;
    uint64_t total, median, worst; /* nanoseconds */
};

struct call_table {
    struct PLG_LIST(struct configuration) rows;
    size_t function_count;
};

struct counter {
    struct call_table *table;
    struct plg_ids row_ids, function_ids;
    /* A spelling is a configuration with its fields in one order. It is quicker to hash. */
    struct plg_ids spelling_ids;
    struct PLG_LIST(uint32_t) rows_by_spelling;
    struct plg_scope_tracker tracker;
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
            .fields = {copy, text.length, text.length}};
    }
    c->table->rows.items[id].calls++;
    return id;
}

/* Adds an exit's duration to its entry's row. Returns false if it has no entry or no duration. */
static bool time_exit(struct counter *c, const struct plg_log_record *record)
{
    const uint32_t row = plg_track_scopes(&c->tracker, record, PLG_NO_ID).entry;
    int64_t duration;
    if (row == PLG_NO_ID ||
        !plg_integer_of(plg_own_value(record, PLG_KEY_DURATION_NS), &duration) || duration < 0) {
        return false;
    }
    *PLG_APPEND(&c->table->rows.items[row].durations) = (uint64_t)duration;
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
    for (const struct plg_log_record *record; (record = plg_log_next(log));) {

        const uint64_t dropped = plg_dropped_before(record);
        if (dropped) {
            c.dropped += dropped;
        } else if (record->event == PLG_EXITS_SCOPE) {
            *(time_exit(&c, record) ? &c.exits : &c.unmatched_exits) += 1;
        } else if (record->event == PLG_ENTERS_SCOPE) {
            plg_track_scopes(&c.tracker, record, count_call(&c, record, ignored));
            c.entries++;
        } else {
            count_call(&c, record, ignored);
        }
    }
    warn_of("scopes with no exit, counted but not timed", c.entries - c.exits);
    warn_of("exits with no entry or no duration, left out", c.unmatched_exits);
    warn_of("lines that the logger dropped", c.dropped);
    for (size_t i = 0; i < table->rows.count; i++) {
        sum_up(&table->rows.items[i]);
    }
    table->function_count = c.function_ids.count;
    plg_free_scope_tracker(&c.tracker);
    free(c.rows_by_spelling.items);
    free(c.signature.text);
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
}

/* --- Lists configurations as a table for people, or as CSV. */

enum { MAX_FUNCTION_WIDTH = 40 };

/* How many configurations each function has, and how many of them have each field and value. */
struct field_counts {
    uint32_t *of_function;
    struct PLG_LIST(uint32_t) with_field;
    struct plg_ids field_ids;
};

static uint32_t *count_with(struct field_counts *field_counts, const struct configuration *row,
                            const struct plg_signature_field *field)
{
    const struct plg_slice text = {field->key, strlen(field->key) + 1 + strlen(field->value)};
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
            ++*count_with(&field_counts, row, &field);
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

/* Unless `full`, leaves out what all of a function's several configurations have in common. */
static void print_fields(struct field_counts *field_counts, const struct configuration *row,
                         bool full)
{
    const uint32_t siblings = field_counts->of_function[row->function_id];
    struct plg_signature_field field;
    bool hidden = false;
    for (size_t at = 0; plg_next_field(&row->fields, &at, &field);) {
        if (full || siblings == 1 || *count_with(field_counts, row, &field) < siblings) {
            printf(" %s=%s", field.key, field.value);
        } else {
            hidden = true;
        }
    }
    puts(hidden ? " ..." : "");
}

/* This and print_csv print the first `count` rows. */
static void print_table(const struct call_table *table, size_t count, bool full)
{
    struct field_counts field_counts = count_fields(table);
    int width = (int)strlen("function");
    bool timed = false;
    for (size_t i = 0; i < count; i++) {
        const int length = plg_column_width(table->rows.items[i].function, MAX_FUNCTION_WIDTH);
        width = length > width ? length : width;
        timed |= table->rows.items[i].durations.count > 0;
    }
    printf("%9s%s  %-*s  configuration\n", "calls", timed ? "     total    median     worst" : "",
           width, "function");
    for (size_t i = 0; i < count; i++) {
        const struct configuration *row = &table->rows.items[i];
        printf("%9" PRIu64, row->calls);
        if (timed) {
            print_duration(row, row->total);
            print_duration(row, row->median);
            print_duration(row, row->worst);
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
    puts("function,calls,timed,total_ns,median_ns,worst_ns,configuration");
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
        puts("\"");
    }
}

/* --- The command. */

static const char help[] =
    "Usage: paramlog stats [OPTION]... [FILE]...\n"
    "Counts the calls of each function with each distinct set of arguments. For scopes, it gives\n"
    "the total, median and worst duration too. With no FILE, or with -, it reads standard "
    "input.\n\n"
    "  -s, --sort=COLUMN     total (the default), median, worst, calls or function\n"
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

enum column { TOTAL, MEDIAN, WORST, CALLS, FUNCTION, COLUMNS };

/* qsort passes its comparison no context. */
static enum column sorted_column = TOTAL;

static int order_rows(const void *left, const void *right)
{
    const struct configuration *a = left, *b = right;
    const int orders[COLUMNS] = {[TOTAL] = PLG_ORDER(b->total, a->total),
                                 [MEDIAN] = PLG_ORDER(b->median, a->median),
                                 [WORST] = PLG_ORDER(b->worst, a->worst),
                                 [CALLS] = PLG_ORDER(b->calls, a->calls),
                                 [FUNCTION] = strcmp(a->function, b->function)};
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
                                                          "total median worst calls function");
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
        }
    }
    free_call_table(&table);
    free(ignored.items);
    return read ? EXIT_SUCCESS : PLG_TROUBLE;
}
