/* Pairs the lines of each team, and the work that moved between teams. */
#ifndef PLG_TOOL_DIFF_POOL_H
#define PLG_TOOL_DIFF_POOL_H

#include "tool/diff/runs.h"

void plg_pair_lines(struct plg_diff *diff);

#endif
