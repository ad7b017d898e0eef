/* paramlog diff works in stages:
 *
 *     runs      loads logs and arrays, and keeps a few numbers for each line
 *     names     pairs tensors by their names
 *     align     pairs the other lines by their order, thread by thread
 *     values    pairs the tensors that are left by their values
 *     findings  compares each pair's fields, and has `elements` read and measure its tensors
 *     steps     finds where an error enters and lasts, and has `causes` say what went wrong there
 *     report    prints all that as text or JSON, and `page` writes it as HTML
 *
 * Pairing rests on likeness alone. Only `findings` decides that two lines are the same. */
#ifndef PLG_TOOL_DIFF_COMMAND_H
#define PLG_TOOL_DIFF_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_diff_main(struct plg_arguments *arguments);

#endif
