#include "tool/base/buffer.h"

#include "text/escape.h"
#include "text/slice.h"
#include "tool/base/memory.h"

void plg_enlarge(struct plg_buffer *buffer, size_t more)
{
    buffer->room = 2 * (buffer->length + more);
    buffer->text = plg_cli_resize(buffer->text, buffer->room, 1);
}

void plg_append_escaped(struct plg_buffer *buffer, struct plg_slice text, bool quoted)
{
    const size_t most = 6 * text.length + 16;
    char *start = plg_reserve(buffer, most);
    buffer->length += (size_t)(plg_put_string(start, start + most, text, quoted) - start);
}
