/* The findings as text, as JSON and as a page. */
#ifndef PLG_TOOL_DIFF_REPORT_H
#define PLG_TOOL_DIFF_REPORT_H

#include "tool/base/memory.h"
#include "tool/diff/findings.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>

/* --- Prints the findings: differences, the chart and the summary. */

struct plg_report_options {
    size_t shown; /* differences */
    bool count_is_given;
};

void plg_print_report(const struct plg_diff *diff, const struct plg_findings *found,
                      struct plg_report_options options);

void plg_print_json(const struct plg_diff *diff, const struct plg_findings *found);

/* --- The chart, for the terminal and the page alike. Texts are for the caller to free. */

char *plg_label_row(const struct plg_diff *diff, const struct plg_chart_row *row);
char *plg_label_layer(const struct plg_diff *diff, const struct plg_chart_row *layer);
/* "<- largest jump", "<- starts here" or "". */
const char *plg_mark_of_row(const struct plg_chart *chart, size_t row);

/* A bar draws the measure that the tolerance judges, on a logarithmic scale. */
enum { PLG_TICKS = 5 };
struct plg_chart_scale {
    const char *title;
    const char *ticks[PLG_TICKS]; /* evenly spaced, from one end to the other */
};
const struct plg_chart_scale *plg_scale_of_chart(struct plg_tolerance tolerance);
/* From 0 to 1. */
double plg_bar_length(struct plg_tolerance tolerance, const struct plg_error *error);

/* Which rows to show, if there is room for about `most`. For the caller to free. */
bool *plg_choose_rows(const struct plg_chart *chart, size_t most);
/* Sums up the hidden rows from `*row` on, and moves past them. */
char *plg_fold_rows(const struct plg_chart *chart, const bool *shown, size_t *row);

/* A layer's errors by position, in cells of `each` positions. A cell has the digit d for an NMSE
 * from 10^(d-10), a '.' for float rounding, or a space if nothing was compared. */
enum { PLG_MAX_CELLS = 64 };
struct plg_cells {
    char text[PLG_MAX_CELLS + 1];
    uint32_t each;
};
struct plg_cells plg_cells_of(const struct plg_findings *found, const struct plg_chart_row *layer);

/* --- The findings as one HTML page, which needs no other file and runs no script. */

/* False if it could not be written, which has been reported. */
bool plg_write_page(const struct plg_diff *diff, const struct plg_findings *found,
                    const char *path);

/* --- The words that sum up the findings, for the terminal and the page alike. All are safe to
 * print. */

struct plg_summary_text {
    const char *verdict;
    char *counts;
    struct plg_words notes; /* a line each */
};

/* No list of names is longer than `most`. */
struct plg_summary_text plg_sum_up(const struct plg_diff *diff, const struct plg_findings *found,
                                   size_t most);
void plg_free_summary(struct plg_summary_text *summary);

#endif
