/* paramlog diff works in stages, each in its own files:
 *
 *     sides     loads logs and arrays; runs keeps a few numbers for each line
 *     by_name   pairs named tensors, with tensors, names and by_number
 *     threads   puts each thread in a team with the other run's thread that is most like it
 *     pool      pairs the work that moved between teams, and hands the rest to
 *     align     which pairs the lines of two sequences
 *     compare   finds the fields that differ in a pair
 *     dumps     and the elements: shapes matches them, pieces reads them, measure sums the errors
 *     findings  keeps the differences, and the chart, in which jump finds the likeliest culprit
 *     report    prints them, with print and summary; page and picture write them as HTML
 *
 * Pairing rests on likeness alone. Only `compare` decides that two lines are the same. */
#ifndef PLG_TOOL_DIFF_COMMAND_H
#define PLG_TOOL_DIFF_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_diff_main(struct plg_arguments *arguments);

#endif
