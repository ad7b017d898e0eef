/* What a line says of the tensor whose values it logs. */
#ifndef PLG_TOOL_DIFF_LINE_H
#define PLG_TOOL_DIFF_LINE_H

#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdbool.h>

/* The texts are as logged, with any quotes, and NULL where the line has none. */
struct plg_logged_tensor {
    struct plg_slice key; /* of the argument; empty if the line logs no values */
    const char *name, *layout, *hash, *file, *error;
    bool file_is_hashed;         /* it holds the very bytes that were hashed */
    double magnitude, mean, std; /* the first is the largest */
};

/* The result points into the signature. */
struct plg_logged_tensor plg_tensor_in(const struct plg_buffer *signature);

/* "shape" for the key "t.shape" of the tensor `t`. NULL for a key that is not the tensor's. */
const char *plg_member_of(const struct plg_logged_tensor *tensor, const char *key);

/* Whether rounding could change a logged value. */
bool plg_has_fraction(const char *value);
/* The bytes that a logged text stands for, for the caller to free. */
char *plg_unquoted(const char *value);

/* How many values of the line stand in for something that the logger did not show. */
unsigned plg_count_unseen(const struct plg_buffer *signature);

#endif
