/* Lists and shapes: their items, and one spelled as the other. */
#ifndef PLG_TOOL_READER_LIST_H
#define PLG_TOOL_READER_LIST_H

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/value.h"

#include <stdbool.h>

/* What is between a list's brackets. */
static inline struct plg_slice plg_items_of(struct plg_slice list)
{
    return (struct plg_slice){list.text + 1, list.length - 2};
}

/* Takes the first of those items, which may be a list itself. */
struct plg_slice plg_take_item(struct plg_slice *items);
/* Takes a bracket, a comma, or what stands between them, off a text that is not empty. */
struct plg_slice plg_take_token(struct plg_slice *rest);

/* Appends a list or a shape, with every shape in it as a list: [2x3,scalar] as [[2,3],[]]. */
void plg_append_as_list(struct plg_buffer *out, const struct plg_field *field);
/* Appends [2,3] as 2x3. False, and appends nothing, unless the items are integers. */
bool plg_append_as_shape(struct plg_buffer *out, struct plg_slice list);

/* A list can hold no space, so in one the text "<count -1>" is <count:-1>. This appends the text.
 */
void plg_append_bad_count(struct plg_buffer *out, struct plg_slice item);

#endif
