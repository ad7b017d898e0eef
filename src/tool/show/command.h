/* paramlog show */
#ifndef PLG_TOOL_SHOW_COMMAND_H
#define PLG_TOOL_SHOW_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_show_main(struct plg_arguments *arguments);

#endif
