/* A line of logfmt as a record. It takes only what the library could have written: that is how a
 * line that was cut, and then continued by other output, is told from a whole one. */
#ifndef PLG_TOOL_READER_FROM_LOGFMT_H
#define PLG_TOOL_READER_FROM_LOGFMT_H

#include "text/slice.h"
#include "tool/reader/record.h"

#include <stdbool.h>

/* Whether `text` starts as a record does. */
bool plg_starts_logfmt(struct plg_slice text);
/* False unless all of `line` is one sound record. The record points into `line`. */
bool plg_read_logfmt(struct plg_record_builder *builder, struct plg_slice line);

#endif
