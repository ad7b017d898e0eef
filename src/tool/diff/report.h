/* Prints the findings: differences, the chart and the summary. */
#ifndef PLG_TOOL_DIFF_REPORT_H
#define PLG_TOOL_DIFF_REPORT_H

#include "tool/diff/findings.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>

struct plg_report_options {
    size_t shown; /* differences */
    bool count_is_given;
};

void plg_print_report(const struct plg_diff *diff, const struct plg_findings *found,
                      struct plg_report_options options);

#endif
