/* Parses a JSON object with json-c, and keeps what json-c alone would lose. */
#ifndef PLG_TOOL_READER_JSON_H
#define PLG_TOOL_READER_JSON_H

#include "text/slice.h"

#include <json.h>
#include <stdbool.h>

/* NULL unless all of the text is one object. Release it with json_object_put. */
json_object *plg_parse_json(struct plg_slice text);

/* The strings and numbers of such an object must be read through these. */
struct plg_json_string {
    struct plg_slice text; /* empty if the value is no string */
    bool marked;           /* its first character was an escape: see plg_put_marked_text */
};
struct plg_json_string plg_json_string_of(json_object *value);
struct plg_slice plg_json_name_of(const struct lh_entry *member);
/* As it was written, with all its digits. */
struct plg_slice plg_json_number_of(json_object *value);

#endif
