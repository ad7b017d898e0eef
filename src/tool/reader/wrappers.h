/* What Docker, Kubernetes and journald put around a line, or into it. */
#ifndef PLG_TOOL_READER_WRAPPERS_H
#define PLG_TOOL_READER_WRAPPERS_H

#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum plg_wrapping {
    PLG_NOT_WRAPPED,
    PLG_WRAPPED,
    PLG_WITHHELD, /* journalctl left the text out */
    PLG_NEEDS_YAJL
};

/* A line of a program's output, or a piece of a long one. */
struct plg_wrapped {
    struct plg_slice text;
    uint64_t stream; /* the same for the pieces of one line */
    bool continues;
    bool whole; /* the wrapper shows that this piece was not cut */
};

/* The text is in `line` or in `room`. */
enum plg_wrapping plg_unwrap(struct plg_slice line, struct plg_buffer *room,
                             struct plg_wrapped *piece);

/* `docker logs -t` repeats the time inside a long line. This gives the line without the repeats,
 * in `room` if there were any. */
struct plg_slice plg_without_repeated_times(struct plg_slice line, struct plg_buffer *room);

#endif
