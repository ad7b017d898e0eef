/* Each pair of tensors' error, as a row with a bar, in the order in which they were made. */
#ifndef PLG_TOOL_DIFF_CHART_H
#define PLG_TOOL_DIFF_CHART_H

#include "tool/base/memory.h"
#include "tool/diff/jump.h"
#include "tool/diff/measure.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct plg_chart_row {
    uint32_t lines[PLG_SIDES];
    bool compared;
    uint32_t repeat; /* counts the rows with its label from 1, or is 0 if it is the only one */
    struct plg_error error;
    double before; /* the largest NMSE of the earlier rows */
};

/* Starts as zeros. */
struct plg_chart {
    struct PLG_LIST(struct plg_chart_row) rows;
    /* These are rows, or PLG_NO_JUMP. */
    size_t jump;
    size_t start;    /* the first beyond the tolerance */
    size_t steepest; /* where to look if there is no jump */
};

/* Call it after the last row is added. */
void plg_finish_chart(const struct plg_diff *diff, struct plg_chart *chart);
/* For the caller to free. */
char *plg_label_row(const struct plg_diff *diff, const struct plg_chart_row *row);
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
/* Sums up the hidden rows from `*row` on, and moves past them. For the caller to free. */
char *plg_fold_rows(const struct plg_chart *chart, const bool *shown, size_t *row);

#endif
