/* paramlog diff works in stages, each in its own file:
 *
 *     runs     keeps a few numbers for each line, and each distinct signature in a temporary file
 *     threads  puts each thread in a team with the other run's thread that is most like it
 *     pool     pairs the work that moved between teams, and hands the rest to
 *     align    which pairs the lines of two sequences
 *     compare  finds the fields that differ in a pair; dumps, the elements
 *     report   prints the first differences and the summary; chart, the tensors' errors
 *
 * Pairing rests on likeness alone. Only `compare` decides that two lines are the same. */
#ifndef PLG_TOOL_DIFF_COMMAND_H
#define PLG_TOOL_DIFF_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_diff_main(struct plg_arguments *arguments);

#endif
