/* Times as RFC 3339 has them, in any zone. */
#ifndef PLG_TOOL_READER_TIMESTAMP_H
#define PLG_TOOL_READER_TIMESTAMP_H

#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether `text` starts as `model` does, in which a 9 stands for any digit. */
static inline bool plg_has_digits_like(struct plg_slice text, const char *model)
{
    size_t at = 0;
    while (model[at] && at < text.length &&
           (model[at] == '9' ? plg_is_digit(text.text[at]) : model[at] == text.text[at])) {
        at++;
    }
    return !model[at];
}

struct plg_timestamp {
    int64_t time;  /* nanoseconds since 1970 */
    bool standard; /* it was spelled as the library spells it, though maybe with fewer decimals */
};

/* False if the value is no time, has no zone, or is not between 1970 and 2262. */
bool plg_read_timestamp(struct plg_slice value, struct plg_timestamp *stamp);
/* Appends it as the library spells it. */
void plg_append_timestamp(struct plg_buffer *out, int64_t time);

#endif
