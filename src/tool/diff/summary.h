/* The words that sum up the findings, for the terminal and the page alike. All are safe to print.
 */
#ifndef PLG_TOOL_DIFF_SUMMARY_H
#define PLG_TOOL_DIFF_SUMMARY_H

#include "tool/base/memory.h"
#include "tool/diff/findings.h"
#include "tool/diff/runs.h"

#include <stddef.h>

struct plg_summary_text {
    const char *verdict;
    char *counts;
    struct PLG_LIST(char *) notes; /* a line each */
};

/* No list of names is longer than `most`. */
struct plg_summary_text plg_sum_up(const struct plg_diff *diff, const struct plg_findings *found,
                                   size_t most);
void plg_free_summary(struct plg_summary_text *summary);

#endif
