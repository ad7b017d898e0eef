/* Zeroed memory, text and lists that last until plg_pool_free. */
#ifndef PLG_TOOL_DESCRIBE_POOL_H
#define PLG_TOOL_DESCRIBE_POOL_H

#include "tool/base/messages.h"

#include <stddef.h>

struct plg_list {
    void **items;
    size_t count;
};

void *plg_pool_alloc(size_t size) __attribute__((__returns_nonnull__));
char *plg_pool_text(const char *format, ...) PLG_PRINTF_LIKE __attribute__((__returns_nonnull__));
void plg_list_add(struct plg_list *list, void *item);
void plg_pool_free(void);

#endif
