/* A value of a log: its type, and what it holds. Whatever the log's format, a value is kept as
 * logfmt spells it, which is valid UTF-8 with no control character, and so safe to print. */
#ifndef PLG_TOOL_READER_VALUE_H
#define PLG_TOOL_READER_VALUE_H

#include "text/slice.h"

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

/* Whether this is the key of a tensor's shape, so that a list of integers under it is one. */
static inline bool plg_is_shape_key(struct plg_slice key)
{
    return plg_ends_with(key, ".shape") || plg_ends_with(key, ".padded_shape");
}

bool plg_is_json_number(struct plg_slice value);
/* Of any length. */
bool plg_is_integer(struct plg_slice value);
/* Both are false if the value is no such number. */
bool plg_number_of(struct plg_slice value, double *number);
bool plg_integer_of(struct plg_slice value, int64_t *integer);
/* Whether the name is this index, spelled as the library spells it: neither 00 nor -0 is 0. */
bool plg_is_index(struct plg_slice name, size_t index);

/* The value without quotes and escapes, which may be any bytes. `room` holds value.length bytes,
 * and is used only if there are escapes. */
struct plg_slice plg_text_of(struct plg_slice value, char *room);

#endif
