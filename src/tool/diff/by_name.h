/* Pairs tensors by name and occurrence, whatever their order. */
#ifndef PLG_TOOL_DIFF_BY_NAME_H
#define PLG_TOOL_DIFF_BY_NAME_H

#include "tool/diff/names.h"
#include "tool/diff/runs.h"

/* Sets the partners of named tensors, or of all tensors if a side is arrays, and adds to the
 * doubts. */
void plg_pair_by_name(struct plg_diff *diff, struct plg_name_rules *rules);

#endif
