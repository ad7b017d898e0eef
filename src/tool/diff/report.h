/* Goes through the paired runs, and prints what it found. */
#ifndef PLG_TOOL_DIFF_REPORT_H
#define PLG_TOOL_DIFF_REPORT_H

#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>

/* Prints the first `shown` differences and the summary, unless quiet. True if the runs differ. */
bool plg_report_runs(struct plg_diff *diff, size_t shown, bool quiet);

#endif
