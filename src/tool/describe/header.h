/* Writes the descriptions as a header. */
#ifndef PLG_TOOL_DESCRIBE_HEADER_H
#define PLG_TOOL_DESCRIBE_HEADER_H

#include "tool/describe/job.h"

#include <stdio.h>

void plg_write_header(const struct plg_job *job, FILE *out);

#endif
