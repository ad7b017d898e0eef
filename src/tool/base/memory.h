/* Memory, lists and text buffers for the tool.
 *
 * All memory comes from plg_cli_resize, which exits with a message when there is none, and is
 * released with free. Lists and buffers start as zeros. */
#ifndef PLG_TOOL_BASE_MEMORY_H
#define PLG_TOOL_BASE_MEMORY_H

#include "text/slice.h"
#include "tool/base/messages.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* These work as reallocarray and asprintf do. */
void *plg_cli_resize(void *items, size_t count, size_t size) __attribute__((__returns_nonnull__));
char *plg_cli_format(const char *format, ...) PLG_PRINTF_LIKE __attribute__((__returns_nonnull__));
/* Returns a new array with `byte` in every byte. */
void *plg_filled(size_t count, size_t size, int byte) __attribute__((__returns_nonnull__));

/* Memory that has no single owner, such as the names in a graph of types, can be left for
 * plg_free_deferred to release. It must not be resized after that. Returns its argument. */
void *plg_defer_free(void *memory);
void plg_free_deferred(void);
/* These give zeroed memory and formatted text that last until plg_free_deferred. */
#define PLG_TEMPORARY(size) plg_defer_free(plg_filled(1, size, 0))
#define PLG_TEMPORARY_TEXT(...) ((char *)plg_defer_free(plg_cli_format(__VA_ARGS__)))

/* The members of a list, which is an array that grows. Its owner frees `items`.
 *
 *     struct PLG_LIST(int) numbers = {0};     declares a variable or a member
 *     struct plg_words PLG_LIST(char *);      names a type, so that functions can take it
 *     *PLG_APPEND(&numbers) = 7;
 *
 * Inside a struct, the first form without a name makes that struct itself a list. */
#define PLG_LIST(type)                                                                             \
    {                                                                                              \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Adds an item that has no value yet, and gives its address. The earlier items may move. The
 * argument is evaluated several times. */
#define PLG_APPEND(list)                                                                           \
    ((list)->count < (list)->capacity                                                              \
         ? (void)0                                                                                 \
         : (void)((list)->items = plg_grow((void *)(list)->items, (list)->count,                   \
                                           &(list)->capacity, sizeof *(list)->items)),             \
     &(list)->items[(list)->count++])
void *plg_grow(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((__returns_nonnull__));

/* Frees the array of a list that will be used again, and leaves the list empty. */
#define PLG_CLEAR(list) (free((void *)(list)->items), memset(list, 0, sizeof *(list)))

struct plg_words PLG_LIST(char *);
bool plg_has_word(const struct plg_words *words, const char *word);
/* These two are for a list that owns its words. */
void plg_add_copy(struct plg_words *words, const char *word);
void plg_free_words(struct plg_words *words);

/* Gives -1, 0 or 1, for the comparison functions of qsort. */
#define PLG_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A buffer holds text that grows, with no NUL at its end. Its owner frees `text`. */
struct plg_buffer {
    char *text;
    size_t length, capacity;
};

/* Makes room for `more` bytes, and returns where they go. */
static inline char *plg_reserve(struct plg_buffer *buffer, size_t more)
{
    if (!buffer->text || more > buffer->capacity - buffer->length) {
        buffer->capacity = 2 * (buffer->length + more);
        buffer->text = plg_cli_resize(buffer->text, buffer->capacity, 1);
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

/* Appends all of a file. Returns false, with errno set, if it cannot be read. */
bool plg_append_file(struct plg_buffer *buffer, const char *path);

/* Appends the text as plg_put_string writes it, but never truncates it. */
void plg_append_escaped(struct plg_buffer *buffer, struct plg_slice text, bool quoted);

static inline struct plg_slice plg_contents(const struct plg_buffer *buffer)
{
    return (struct plg_slice){buffer->text ? buffer->text : "", buffer->length};
}

/* Returns the width of a column for this text, which is at most `most`. */
static inline int plg_column_width(const char *text, size_t most)
{
    const size_t length = strlen(text);
    return (int)(length < most ? length : most);
}

#endif
