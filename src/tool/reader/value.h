/* A value of a log: its type, and what it holds. Whatever the log's format, a value is kept as
 * logfmt spells it, which is valid UTF-8 with no control character, and so safe to print. */
#ifndef PLG_TOOL_READER_VALUE_H
#define PLG_TOOL_READER_VALUE_H

#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum plg_value_type {
    PLG_VALUE_UNREAD,   /* see plg_type_of */
    PLG_VALUE_TEXT,     /* conv1, "12", an enumerator */
    PLG_VALUE_NUMBER,   /* 12, -0.5, 1e-05, nan, -inf */
    PLG_VALUE_LITERAL,  /* true, false, null, {} */
    PLG_VALUE_HEX,      /* an address, 0x7f10, or a number, 0x1f or 0x07f10 */
    PLG_VALUE_SHAPE,    /* 1x2x3, scalar */
    PLG_VALUE_LIST,     /* [1,2], [[1],[2]] */
    PLG_VALUE_COMPLEX,  /* 1+2i */
    PLG_VALUE_REMAINDER /* ...+36 */
};

struct plg_field {
    struct plg_slice key;   /* input.shape */
    struct plg_slice value; /* never empty */
    enum plg_value_type type;
};

enum plg_value_type plg_type_of_spelling(struct plg_slice value);
/* JSON states a field's type. In logfmt the spelling tells it, and is read only when someone asks,
 * since most commands look at few fields. */
enum plg_value_type plg_type_of(const struct plg_field *field);

/* Returns whether this is the key of a tensor's shape. A list of integers under such a key is a
 * shape. */
static inline bool plg_is_shape_key(struct plg_slice key)
{
    return plg_ends_with(key, ".shape") || plg_ends_with(key, ".padded_shape");
}

bool plg_is_json_number(struct plg_slice value);
/* This accepts integers of any length. */
bool plg_is_integer(struct plg_slice value);
/* Both return false if the value is not such a number. */
bool plg_number_of(struct plg_slice value, double *number);
bool plg_integer_of(struct plg_slice value, int64_t *integer);
/* Returns whether the name is this index as the library writes it, so neither 00 nor -0 is 0. */
bool plg_is_index(struct plg_slice name, size_t index);

/* Returns the value without quotes and escapes, which may be any bytes. `scratch` has space for
 * value.length bytes, and is used only if there are escapes. */
struct plg_slice plg_text_of(struct plg_slice value, char *scratch);

/* Returns what is between a list's brackets. */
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
/* Appends [2,3] as 2x3. Returns false, and appends nothing, unless the items are integers. */
bool plg_append_as_shape(struct plg_buffer *out, struct plg_slice list);

/* A list can hold no space, so in one the text "<count -1>" is <count:-1>. This appends the text.
 */
void plg_append_bad_count(struct plg_buffer *out, struct plg_slice item);

#endif
