/* Opens a file, and indexes all its debug information. */
#ifndef PLG_TOOL_DESCRIBE_OPEN_H
#define PLG_TOOL_DESCRIBE_OPEN_H

#include "tool/describe/job.h"

void plg_debug_open(struct plg_job *job);
/* Closes the file, if it was opened, and frees the job's lists. */
void plg_free_job(struct plg_job *job);

#endif
