/* Pairs tensors where a side is arrays, whose names may end in the number of an occurrence. */
#ifndef PLG_TOOL_DIFF_BY_NUMBER_H
#define PLG_TOOL_DIFF_BY_NUMBER_H

#include "tool/diff/runs.h"
#include "tool/diff/tensors.h"

void plg_pair_by_number(struct plg_diff *diff, struct plg_named_tensors *tensors);

#endif
