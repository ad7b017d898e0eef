/* Values as JSON that Perfetto's own parser reads right. */
#ifndef PLG_TOOL_TRACE_PERFETTO_H
#define PLG_TOOL_TRACE_PERFETTO_H

#include "text/slice.h"
#include "tool/base/memory.h"

/* A plg_scalar_writer. */
void plg_append_for_perfetto(struct plg_buffer *out, struct plg_slice value);

#endif
