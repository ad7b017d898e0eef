/* Text that grows. A buffer starts as zeros, and its owner frees `text`. */
#ifndef PLG_TOOL_BASE_BUFFER_H
#define PLG_TOOL_BASE_BUFFER_H

#include "text/slice.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct plg_buffer {
    char *text;
    size_t length, room;
};

void plg_enlarge(struct plg_buffer *buffer, size_t more);

/* Makes room for `more` bytes, and returns where they go. */
static inline char *plg_reserve(struct plg_buffer *buffer, size_t more)
{
    if (!buffer->text || more > buffer->room - buffer->length) {
        plg_enlarge(buffer, more);
    }
    return buffer->text + buffer->length;
}

static inline void plg_append(struct plg_buffer *buffer, struct plg_slice text)
{
    plg_put_slice(plg_reserve(buffer, text.length), text);
    buffer->length += text.length;
}

static inline void plg_append_text(struct plg_buffer *buffer, const char *text)
{
    plg_append(buffer, plg_slice_of(text));
}

/* As plg_put_string writes it, and never cut. */
void plg_append_escaped(struct plg_buffer *buffer, struct plg_slice text, bool quoted);

static inline struct plg_slice plg_contents(const struct plg_buffer *buffer)
{
    return (struct plg_slice){buffer->text ? buffer->text : "", buffer->length};
}

/* The width of a column for this text, which may overflow it. */
static inline int plg_column_width(const char *text, size_t most)
{
    const size_t length = strlen(text);
    return (int)(length < most ? length : most);
}

#endif
