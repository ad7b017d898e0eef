/* paramlog recover */
#ifndef PLG_TOOL_RECOVER_COMMAND_H
#define PLG_TOOL_RECOVER_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_recover_main(struct plg_arguments *arguments);

#endif
