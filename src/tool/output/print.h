/* Records as text on standard output, for the commands that pass them on. */
#ifndef PLG_TOOL_OUTPUT_PRINT_H
#define PLG_TOOL_OUTPUT_PRINT_H

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stddef.h>

/* Both exit if standard output has failed, since the input may never end. */
void plg_print(struct plg_slice text);
void plg_print_record(const struct plg_log_record *record, enum plg_output_format format);
/* Appends fields with a space between them. */
void plg_append_logfmt(struct plg_buffer *out, const struct plg_field *fields, size_t count);

#endif
