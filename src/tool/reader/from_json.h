/* A line of JSON as a record. Objects become dotted keys, and so do arrays that hold text or
 * objects, as in logfmt. The order of the line's own keys does not matter. */
#ifndef PLG_TOOL_READER_FROM_JSON_H
#define PLG_TOOL_READER_FROM_JSON_H

#include "text/slice.h"
#include "tool/reader/record.h"

#include <stdbool.h>

/* False unless all of `json` is one sound record. The record points into `json`. */
bool plg_read_json(struct plg_record_builder *builder, struct plg_slice json);

#endif
