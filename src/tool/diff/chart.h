/* Draws each tensor's error as a bar, in the order in which the tensors first appear. */
#ifndef PLG_TOOL_DIFF_CHART_H
#define PLG_TOOL_DIFF_CHART_H

#include "tool/base/ids.h"
#include "tool/diff/compare.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stdint.h>

/* For each dumped tensor, its worst error. */
struct plg_chart {
    struct plg_ids ids;
    struct plg_chart_row *rows;
    bool has_start;
};
void plg_add_to_chart(struct plg_diff *diff, struct plg_chart *chart, uint32_t bad,
                      const struct plg_comparison *comparison);
void plg_print_chart(const struct plg_diff *diff, const struct plg_chart *chart);
void plg_free_chart(struct plg_chart *chart);

#endif
