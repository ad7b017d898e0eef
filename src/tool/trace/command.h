/* paramlog trace */
#ifndef PLG_TOOL_TRACE_COMMAND_H
#define PLG_TOOL_TRACE_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_trace_main(struct plg_arguments *arguments);

#endif
