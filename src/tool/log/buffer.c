#include "text/escape.h"
#include "tool/cli.h"
#include "tool/log/parse.h"

char *plg_reserve(struct plg_buffer *buffer, size_t more)
{
    if (!buffer->text || more > buffer->room - buffer->length) {
        buffer->room = 2 * (buffer->length + more);
        buffer->text = plg_cli_resize(buffer->text, buffer->room, 1);
    }
    return buffer->text + buffer->length;
}

void plg_append(struct plg_buffer *buffer, struct plg_slice text)
{
    plg_put_slice(plg_reserve(buffer, text.length), text);
    buffer->length += text.length;
}

void plg_append_escaped(struct plg_buffer *buffer, struct plg_slice text, bool quoted)
{
    const size_t most = 6 * text.length + 16;
    char *start = plg_reserve(buffer, most);
    buffer->length += (size_t)(plg_put_string(start, start + most, text, quoted) - start);
}
