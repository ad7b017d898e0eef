#include "tool/base/memory.h"

#include "os/tool.h"
#include "text/escape.h"
#include "tool/base/messages.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *plg_cli_resize(void *items, size_t count, size_t size)
{
    size_t bytes;
    void *resized =
        __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(items, bytes ? bytes : 1);
    if (!resized) {
        plg_cli_die("out of memory");
    }
    return resized;
}

void *plg_grow(void *items, size_t count, size_t *capacity, size_t size)
{
    /* The commands number lines and threads with 32 bits. */
    if (count >= INT32_MAX) {
        plg_cli_die("the limit is %d lines", INT32_MAX);
    }
    *capacity = count >= INT32_MAX / 2 ? INT32_MAX : count ? 2 * count : 1;
    return plg_cli_resize(items, *capacity, size);
}

char *plg_cli_format(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    if (length < 0) {
        plg_cli_die("out of memory");
    }
    char *text = plg_cli_resize(NULL, (size_t)length + 1, 1);
    va_start(values, format);
    vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    return text;
}

void *plg_filled(size_t count, size_t size, int byte)
{
    return memset(plg_cli_resize(NULL, count, size), byte, count * size);
}

static struct PLG_LIST(void *) deferred;

void *plg_defer_free(void *memory)
{
    return *PLG_APPEND(&deferred) = memory;
}

void plg_free_deferred(void)
{
    while (deferred.count) {
        free(deferred.items[--deferred.count]);
    }
}

bool plg_has_word(const struct plg_words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++) {
        if (strcmp(words->items[i], word) == 0) {
            return true;
        }
    }
    return false;
}

void plg_add_copy(struct plg_words *words, const char *word)
{
    *PLG_APPEND(words) = plg_cli_format("%s", word);
}

void plg_free_words(struct plg_words *words)
{
    while (words->count) {
        free(words->items[--words->count]);
    }
    PLG_CLEAR(words);
}

bool plg_append_file(struct plg_buffer *buffer, const char *path)
{
    const int input = plg_tool_open_input(path);
    if (input < 0) {
        return false;
    }
    ptrdiff_t size;
    while ((size = plg_tool_read(input, plg_reserve(buffer, BUFSIZ), BUFSIZ)) > 0) {
        buffer->length += (size_t)size;
    }
    const int error = errno;
    plg_tool_close_input(input);
    errno = error;
    return size == 0;
}

void plg_append_escaped(struct plg_buffer *buffer, struct plg_slice text, bool quoted)
{
    const size_t most = 6 * text.length + 16;
    char *start = plg_reserve(buffer, most);
    buffer->length += (size_t)(plg_put_string(start, start + most, text, quoted) - start);
}
