/* Memory that lasts as long as the command. */
#include "tool/describe/pool.h"

#include "tool/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct block {
    struct block *previous;
    max_align_t data[];
};

static struct block *newest;

void *plg_pool_alloc(size_t size)
{
    struct block *block = plg_cli_resize(NULL, 1, sizeof *block + size);
    block->previous = newest;
    newest = block;
    return memset(block->data, 0, size);
}

char *plg_pool_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    const size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = plg_pool_alloc(size);
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

/* A list is full whenever its count is 0 or a power of two. */
void plg_list_add(struct plg_list *list, void *item)
{
    if (list->count == 0) {
        list->items = plg_pool_alloc(sizeof item);
    } else if ((list->count & (list->count - 1)) == 0) {
        const size_t size = list->count * sizeof item;
        list->items = memcpy(plg_pool_alloc(2 * size), list->items, size);
    }
    list->items[list->count++] = item;
}

void plg_pool_free(void)
{
    while (newest) {
        struct block *previous = newest->previous;
        free(newest);
        newest = previous;
    }
}
