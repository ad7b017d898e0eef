#include "tool/diff/report.h"

#include "tool/base/memory.h"
#include "tool/diff/chart.h"
#include "tool/diff/paint.h"
#include "tool/diff/print.h"
#include "tool/diff/summary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FUNCTIONS = 20,
    MAX_NAMES = 12,
    MAX_ROWS = 48,
    MAX_LABEL_WIDTH = 56,
    CELLS_PER_TICK = 9
};
enum { CELLS = CELLS_PER_TICK * (PLG_TICKS - 1) };

static bool is_at_jump(const struct plg_chart *chart, const struct plg_difference *difference)
{
    return chart->jump != PLG_NO_JUMP &&
           !memcmp(difference->lines, chart->rows.items[chart->jump].lines,
                   sizeof difference->lines);
}

/* Where the error jumps later, the first tensor that differs at all is only the first with noise.
 * So the jump comes first, and other tensors' values are shown only if the user asks for more. */
static void print_differences(const struct plg_diff *diff, const struct plg_findings *found,
                              struct plg_report_options options)
{
    const struct plg_chart *chart = &found->chart;
    const bool jump_first = chart->jump != PLG_NO_JUMP && found->differences.count &&
                            options.shown && !is_at_jump(chart, found->differences.items);
    if (jump_first) {
        const uint32_t *lines = chart->rows.items[chart->jump].lines;
        plg_print_difference(
            diff, &(struct plg_difference){.lines = {lines[PLG_GOOD], lines[PLG_BAD]}}, 0);
    }
    for (size_t i = 0, printed = 0; i < found->differences.count && printed < options.shown; i++) {
        const struct plg_difference *difference = &found->differences.items[i];
        if (!jump_first || options.count_is_given ||
            !(difference->only_values || is_at_jump(chart, difference))) {
            plg_print_difference(diff, difference, i + 1);
            printed++;
        }
    }
}

static void print_row(const struct plg_diff *diff, const struct plg_chart *chart, size_t index)
{
    const struct plg_chart_row *row = &chart->rows.items[index];
    const struct plg_error *error = &row->error;
    const double reach = round(plg_bar_length(diff->tolerance, error) * (double)CELLS);
    printf("|%s", plg_paint(error->too_large ? PLG_RED : PLG_GREEN));
    for (int cell = 0; cell < CELLS; cell++) {
        putchar(cell >= reach ? ' ' : error->too_large ? '#' : '=');
    }
    printf("%s|", plg_paint(PLG_PLAIN));
    if (row->compared) {
        printf(" %8.2g %9.6f %8.2g", error->nmse, error->cosine, error->largest);
    } else {
        fputs(" not compared", stdout);
    }
    const char *mark = plg_mark_of_row(chart, index);
    if (*mark) {
        printf("  %s%s%s", plg_paint(PLG_BOLD), mark, plg_paint(PLG_PLAIN));
    }
    putchar('\n');
}

static void print_chart(const struct plg_diff *diff, const struct plg_chart *chart, size_t most)
{
    bool *shown = plg_choose_rows(chart, most);
    int width = 0;
    for (size_t i = 0; i < chart->rows.count; i++) {
        char *label = shown[i] ? plg_label_row(diff, &chart->rows.items[i]) : NULL;
        const int length = label ? plg_column_width(label, MAX_LABEL_WIDTH) : 0;
        width = length > width ? length : width;
        free(label);
    }
    const struct plg_chart_scale *scale = plg_scale_of_chart(diff->tolerance);
    printf("%s%s%s (# beyond the tolerance, = within it)\n  %*s ", plg_paint(PLG_BOLD),
           scale->title, plg_paint(PLG_PLAIN), width, "");
    for (int tick = 0; tick < PLG_TICKS - 2; tick++) {
        printf("%-*s", CELLS_PER_TICK, scale->ticks[tick]);
    }
    printf("%-5s%6s %8s %9s %8s\n", scale->ticks[PLG_TICKS - 2], scale->ticks[PLG_TICKS - 1],
           "nmse", "cosine", "largest");
    for (size_t i = 0; i < chart->rows.count;) {
        char *text;
        if (shown[i]) {
            printf("  %-*s ", width, text = plg_label_row(diff, &chart->rows.items[i]));
            print_row(diff, chart, i++);
        } else {
            printf("  %s\n", text = plg_fold_rows(chart, shown, &i));
        }
        free(text);
    }
    putchar('\n');
    free(shown);
}

/* In the order of their first differences. */
static void print_functions(const struct plg_diff *diff, const struct plg_findings *found)
{
    size_t rows = 0;
    bool *printed = plg_filled(diff->name_ids.count, sizeof *printed, 0);
    puts("  changed  missing    added  function: keys");
    for (size_t i = 0; i < found->differences.count; i++) {
        const struct plg_function_tally *tally =
            plg_tally_of(diff, found, &found->differences.items[i]);
        if (!printed[tally - found->functions] && rows++ < MAX_FUNCTIONS) {
            printf("%9zu%9zu%9zu  %s", tally->counts[PLG_CHANGED], tally->counts[PLG_MISSING],
                   tally->counts[PLG_ADDED], diff->names.items[tally - found->functions]);
            for (size_t k = 0; k < tally->key_count; k++) {
                printf("%s %s", k ? "" : ":",
                       k < PLG_KEYS_SHOWN ? diff->names.items[tally->keys[k]] : "...");
            }
            putchar('\n');
        }
        printed[tally - found->functions] = true;
    }
    free(printed);
    if (rows > MAX_FUNCTIONS) {
        printf("  and %zu more\n", rows - MAX_FUNCTIONS);
    }
}

void plg_print_report(const struct plg_diff *diff, const struct plg_findings *found,
                      struct plg_report_options options)
{
    print_differences(diff, found, options);
    if (found->chart.rows.count > found->problems) {
        print_chart(diff, &found->chart, options.shown > MAX_ROWS ? options.shown : MAX_ROWS);
    }
    struct plg_summary_text summary =
        plg_sum_up(diff, found, options.shown > MAX_NAMES ? options.shown : MAX_NAMES);
    printf("%s%s%s %s\n", plg_paint(PLG_BOLD), summary.verdict, plg_paint(PLG_PLAIN),
           summary.counts);
    if (found->differences.count && found->functions) {
        print_functions(diff, found);
    }
    for (size_t i = 0; i < summary.notes.count; i++) {
        puts(summary.notes.items[i]);
    }
    plg_free_summary(&summary);
}
