/* Entries as text, on standard output. */
#ifndef PLG_LOG_PRINT_H
#define PLG_LOG_PRINT_H

#include "tool/log/parse.h"

enum plg_output_format { PLG_AS_LOGFMT, PLG_AS_JSON, PLG_AS_PRETTY };

/* The argument of --format. Exits if it is none of the three. */
enum plg_output_format plg_output_format_of(const char *name);
void plg_print_entry(const struct plg_entry *entry, enum plg_output_format format);
/* Exits if standard output has failed, since the input may never end. */
void plg_print(struct plg_slice text);
/* Appends fields with a space between them. */
void plg_append_logfmt(struct plg_buffer *out, const struct plg_field *fields, size_t count);

/* Appends a JSON object, in which dotted keys are nested. */
void plg_append_object(struct plg_buffer *out, const struct plg_field *fields, size_t count);
/* Appends the entry as the library's JSON, without a newline. */
void plg_append_json(struct plg_buffer *out, const struct plg_entry *entry);
/* Appends a logfmt value as a JSON string. */
void plg_append_string(struct plg_buffer *out, struct plg_slice value);

/* Appends the entry's tree, indented under the scopes that earlier entries opened. */
void plg_append_tree(struct plg_buffer *out, const struct plg_entry *entry, bool colour);

#endif
