/* Fields as the JSON that the library would have written, as far as logfmt can tell. */
#ifndef PLG_TOOL_OUTPUT_TO_JSON_H
#define PLG_TOOL_OUTPUT_TO_JSON_H

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stddef.h>

/* Appends a value that is no list or shape. A command may have its own way. */
typedef void plg_scalar_writer(struct plg_buffer *out, struct plg_slice value);
void plg_append_scalar(struct plg_buffer *out, struct plg_slice value);
/* Appends any value as a JSON string. */
void plg_append_string(struct plg_buffer *out, struct plg_slice value);

/* Appends a JSON object, in which dotted keys are nested. */
void plg_append_object(struct plg_buffer *out, const struct plg_field *fields, size_t count,
                       plg_scalar_writer *write_scalar);
/* Appends the record as the library's JSON, without a newline. */
void plg_append_json(struct plg_buffer *out, const struct plg_log_record *record);

#endif
