#include "tool/stats/print.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/reader/signature.h"
#include "tool/stats/count.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FUNCTION_WIDTH = 40 };

/* How many configurations each function has, and how many of them have each field and value. */
struct variety {
    uint32_t *of_function;
    struct PLG_LIST(uint32_t) with_field;
    struct plg_ids field_ids;
};

static uint32_t *count_with(struct variety *variety, const struct plg_configuration *row,
                            const struct plg_signature_field *field)
{
    const struct plg_slice text = {field->key, strlen(field->key) + 1 + strlen(field->value)};
    bool fresh;
    const uint32_t id = plg_id_of(&variety->field_ids,
                                  plg_hash_more(row->function_id, plg_hash_text(text)), &fresh);
    if (fresh) {
        *PLG_APPEND(&variety->with_field) = 0;
    }
    return &variety->with_field.items[id];
}

static struct variety measure_variety(const struct plg_census *census)
{
    struct variety variety = {.of_function =
                                  plg_filled(census->function_count, sizeof(uint32_t), 0)};
    for (size_t i = 0; i < census->rows.count; i++) {
        const struct plg_configuration *row = &census->rows.items[i];
        struct plg_signature_field field;
        variety.of_function[row->function_id]++;
        for (size_t at = 0; plg_next_field(&row->fields, &at, &field);) {
            ++*count_with(&variety, row, &field);
        }
    }
    return variety;
}

static void print_duration(const struct plg_configuration *row, uint64_t nanoseconds)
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
static void print_fields(struct variety *variety, const struct plg_configuration *row, bool full)
{
    const uint32_t siblings = variety->of_function[row->function_id];
    struct plg_signature_field field;
    bool hidden = false;
    for (size_t at = 0; plg_next_field(&row->fields, &at, &field);) {
        if (full || siblings == 1 || *count_with(variety, row, &field) < siblings) {
            printf(" %s=%s", field.key, field.value);
        } else {
            hidden = true;
        }
    }
    puts(hidden ? " ..." : "");
}

void plg_print_census_table(const struct plg_census *census, size_t count, bool full)
{
    struct variety variety = measure_variety(census);
    int width = (int)strlen("function");
    bool timed = false;
    for (size_t i = 0; i < count; i++) {
        const int length = plg_column_width(census->rows.items[i].function, MAX_FUNCTION_WIDTH);
        width = length > width ? length : width;
        timed |= census->rows.items[i].durations.count > 0;
    }
    printf("%9s%s  %-*s  configuration\n", "calls", timed ? "     total    median     worst" : "",
           width, "function");
    for (size_t i = 0; i < count; i++) {
        const struct plg_configuration *row = &census->rows.items[i];
        printf("%9" PRIu64, row->calls);
        if (timed) {
            print_duration(row, row->total);
            print_duration(row, row->median);
            print_duration(row, row->worst);
        }
        printf("  %-*s", row->fields.length ? width + 1 : 0, row->function);
        print_fields(&variety, row, full);
    }
    if (count < census->rows.count) {
        printf("and %zu more\n", census->rows.count - count);
    }
    free(variety.of_function);
    free(variety.with_field.items);
    plg_free_ids(&variety.field_ids);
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

void plg_print_census_csv(const struct plg_census *census, size_t count)
{
    puts("function,calls,timed,total_ns,median_ns,worst_ns,configuration");
    for (size_t i = 0; i < count; i++) {
        const struct plg_configuration *row = &census->rows.items[i];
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
