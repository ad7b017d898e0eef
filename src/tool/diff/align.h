/* Pairs the lines of two sequences in order. */
#ifndef PLG_TOOL_DIFF_ALIGN_H
#define PLG_TOOL_DIFF_ALIGN_H

#include "tool/diff/runs.h"

/* Sets the lines' partners, keeping their order. It passes over items that are PLG_NO_ID and
 * lines that pair by name, and overwrites the sequences' items. */
void plg_align(struct plg_diff *diff, struct plg_sequence good, struct plg_sequence bad);

#endif
