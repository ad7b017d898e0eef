/* Opens a file, and indexes all its debug information. */
#ifndef PLG_TOOL_DESCRIBE_OPEN_H
#define PLG_TOOL_DESCRIBE_OPEN_H

#include "tool/describe/job.h"

void plg_debug_open(struct plg_job *job);
void plg_debug_close(void);

#endif
