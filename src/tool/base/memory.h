/* Memory for the tool, which exits with a message when there is none. */
#ifndef PLG_TOOL_BASE_MEMORY_H
#define PLG_TOOL_BASE_MEMORY_H

#include "tool/base/messages.h"

#include <stddef.h>

/* As reallocarray and asprintf. */
void *plg_cli_resize(void *items, size_t count, size_t size) __attribute__((__returns_nonnull__));
char *plg_cli_format(const char *format, ...) PLG_PRINTF_LIKE __attribute__((__returns_nonnull__));

/* Makes room for item number `count` in an array that only this function has grown. */
void *plg_grow(void *items, size_t count, size_t size) __attribute__((__returns_nonnull__));
#define PLG_APPEND(items, count)                                                                   \
    ((items) = plg_grow(items, count, sizeof *(items)), &(items)[(count)++])

/* For qsort's comparisons. */
#define PLG_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A new array with `byte` in every byte. */
void *plg_filled(size_t count, size_t size, int byte) __attribute__((__returns_nonnull__));

#endif
