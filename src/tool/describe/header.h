/* Writes the descriptions as a header. */
#ifndef PLG_TOOL_DESCRIBE_HEADER_H
#define PLG_TOOL_DESCRIBE_HEADER_H

#include "tool/base/memory.h"
#include "tool/describe/job.h"

#include <stdio.h>

/* Appends an empty line, a comment and the description. */
void plg_write_description(const struct plg_description *type, struct plg_buffer *out);
void plg_write_header(const struct plg_job *job, FILE *out);

#endif
