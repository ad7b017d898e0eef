/* Loads both sides, each of which is a log or arrays, and settles whose order counts. */
#ifndef PLG_TOOL_DIFF_SIDES_H
#define PLG_TOOL_DIFF_SIDES_H

#include "tool/diff/runs.h"

#include <stdbool.h>

/* The runs have their paths. False if one could not be read, which has been reported. */
bool plg_load_sides(struct plg_diff *diff);

#endif
