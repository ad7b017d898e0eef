#ifndef PLG_TOOL_RUN_COMMAND_H
#define PLG_TOOL_RUN_COMMAND_H

#include "os/tool.h"

/* Returns only after --emit without a command. Otherwise the process becomes the command. */
int plg_run_main(struct plg_arguments *arguments);

#endif
