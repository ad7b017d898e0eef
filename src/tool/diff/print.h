/* Prints one difference: its places, its scopes and its fields. */
#ifndef PLG_TOOL_DIFF_PRINT_H
#define PLG_TOOL_DIFF_PRINT_H

#include "tool/diff/findings.h"
#include "tool/diff/runs.h"

#include <stddef.h>

/* Differences count from 1, and number 0 is the largest jump. */
void plg_print_difference(const struct plg_diff *diff, const struct plg_difference *difference,
                          size_t number);

#endif
