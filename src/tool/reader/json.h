/* Reads JSON, with yajl. The tree keeps what the log's format relies on: the text of each number,
 * and whether a string starts with an escape. */
#ifndef PLG_TOOL_READER_JSON_H
#define PLG_TOOL_READER_JSON_H

#include "text/slice.h"
#include "tool/reader/record.h"

#include <stdbool.h>
#include <stddef.h>

enum plg_json_type {
    PLG_JSON_NONE,
    PLG_JSON_LITERAL,
    PLG_JSON_NUMBER,
    PLG_JSON_STRING,
    PLG_JSON_ARRAY,
    PLG_JSON_OBJECT
};

struct plg_json {
    enum plg_json_type type;
    bool marked;           /* the string's first character was an escape: see plg_put_marked_text */
    struct plg_slice name; /* its key, if it is a member of an object */
    struct plg_slice text; /* a literal or a number as it was written, or a string's contents */
    size_t first, next;    /* for plg_json_first and plg_json_next */
};

/* Returns NULL unless all of the text is one object. The tree points into the text, and lasts until
 * the next call. Bytes that are not UTF-8 become U+FFFD, and a repeated key has its last value. */
const struct plg_json *plg_parse_json(struct plg_slice text);

/* These walk over the items of an array or the members of an object, and give NULL at the end. */
const struct plg_json *plg_json_first(const struct plg_json *parent);
const struct plg_json *plg_json_next(const struct plg_json *item);
/* A member that is missing has the type PLG_JSON_NONE. */
const struct plg_json *plg_json_member(const struct plg_json *object, const char *name);

/* Gives an empty slice if the value is not a string. */
static inline struct plg_slice plg_json_string(const struct plg_json *value)
{
    return value->type == PLG_JSON_STRING ? value->text : plg_slice_of("");
}

/* Returns false unless all of `json` is one valid record. The record points into `json`. */
bool plg_read_json(struct plg_record_builder *builder, struct plg_slice json);

#endif
