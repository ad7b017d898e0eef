/* paramlog stats */
#ifndef PLG_TOOL_STATS_COMMAND_H
#define PLG_TOOL_STATS_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_stats_main(struct plg_arguments *arguments);

#endif
