/* Writes records as logfmt, as JSON or as trees, for the commands that pass them on. */
#ifndef PLG_TOOL_OUTPUT_PRINT_H
#define PLG_TOOL_OUTPUT_PRINT_H

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/options.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdbool.h>
#include <stddef.h>

/* Both exit if standard output has failed, since the input may never end. */
void plg_print(struct plg_slice text);
void plg_print_record(const struct plg_log_record *record, enum plg_output_format format);
/* Appends fields with a space between them. */
void plg_append_logfmt(struct plg_buffer *out, const struct plg_field *fields, size_t count);

/* Appends a value that is not a list or a shape. A command may supply its own function for that. */
typedef void plg_scalar_writer(struct plg_buffer *out, struct plg_slice value);
void plg_append_scalar(struct plg_buffer *out, struct plg_slice value);
/* Appends any value as a JSON string. */
void plg_append_string(struct plg_buffer *out, struct plg_slice value);

/* Appends a JSON object, in which dotted keys are nested. */
void plg_append_object(struct plg_buffer *out, const struct plg_field *fields, size_t count,
                       plg_scalar_writer *write_scalar);
/* Appends the record as the library's JSON, without a newline. */
void plg_append_json(struct plg_buffer *out, const struct plg_log_record *record);

/* Appends the record's tree, indented under the scopes that earlier records opened. */
void plg_append_tree(struct plg_buffer *out, const struct plg_log_record *record, bool colour);

#endif
