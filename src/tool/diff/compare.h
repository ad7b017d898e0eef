/* Finds the fields that differ between two paired lines. */
#ifndef PLG_TOOL_DIFF_COMPARE_H
#define PLG_TOOL_DIFF_COMPARE_H

#include "text/slice.h"
#include "tool/base/buffer.h"
#include "tool/diff/dumps.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct plg_change {
    const char *key;
    const char *values[PLG_SIDES]; /* NULL where the key is absent */
};

/* Starts as zeros, and may be used again. Its pointers last until then. */
struct plg_comparison {
    struct plg_buffer signatures[PLG_SIDES];
    struct plg_change *changes;
    size_t change_count;
    bool differs;
    bool tolerated;  /* a number differs, within the tolerance */
    bool unverified; /* a hash differs, and only the statistics show that it is by little */
    bool has_error;  /* both runs dumped the tensor, and `error` tells how it differs */
    struct plg_error error;
    char *problem; /* or both did, and this is why it does not */
};

void plg_compare(const struct plg_diff *diff, uint32_t good, uint32_t bad,
                 struct plg_comparison *result);
void plg_free_comparison(struct plg_comparison *comparison);
/* The name of the tensor whose values the signature tells of, or else its key. */
struct plg_slice plg_tensor_name(const struct plg_buffer *signature);

#endif
