/* paramlog grep */
#ifndef PLG_TOOL_GREP_COMMAND_H
#define PLG_TOOL_GREP_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_grep_main(struct plg_arguments *arguments);

#endif
