/* The library's pretty format, with what takes more than one line to know: the scopes around a
 * record that is no entry or exit. */
#ifndef PLG_TOOL_OUTPUT_TREE_H
#define PLG_TOOL_OUTPUT_TREE_H

#include "tool/base/memory.h"
#include "tool/reader/record.h"

#include <stdbool.h>

/* Appends the record's tree, indented under the scopes that earlier records opened. */
void plg_append_tree(struct plg_buffer *out, const struct plg_log_record *record, bool colour);

#endif
