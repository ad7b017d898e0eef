/* Finds the arrays that two paired lines stand for, and compares their elements. */
#ifndef PLG_TOOL_DIFF_DUMPS_H
#define PLG_TOOL_DIFF_DUMPS_H

#include "tool/diff/line.h"
#include "tool/diff/measure.h"
#include "tool/diff/pieces.h"
#include "tool/diff/runs.h"
#include "tool/diff/shapes.h"
#include "tool/reader/array.h"

#include <stdbool.h>
#include <stdint.h>

/* Two arrays, open and matched. */
struct plg_dumps {
    struct plg_array_reader readers[PLG_SIDES];
    char *places[PLG_SIDES]; /* for messages: a path, and any name in that file */
    struct plg_match match;
    enum plg_fit fit;
};

/* Both return NULL, or why the arrays cannot be compared, for the caller to free. Close the dumps
 * whatever the result. */
char *plg_open_dumps(struct plg_dumps *dumps, const struct plg_diff *diff,
                     const uint32_t lines[PLG_SIDES],
                     const struct plg_logged_tensor tensors[PLG_SIDES]);
char *plg_read_dumps(struct plg_dumps *dumps, plg_piece_taker *take, void *user);
void plg_close_dumps(struct plg_dumps *dumps);

/* What came of a comparison. Its owner frees the texts. */
struct plg_dump_result {
    char *problem; /* NULL if they were compared */
    struct plg_error error;
    char *worst;             /* "[45,7]: 40 -> 40.0625", if any element is beyond */
    char *shapes[PLG_SIDES]; /* if those are the problem, and no layout could mend it */
    bool transposed;
    bool same_bytes; /* known only if both lines have a hash */
};

void plg_compare_dumps(struct plg_dump_result *result, const struct plg_diff *diff,
                       const uint32_t lines[PLG_SIDES],
                       const struct plg_logged_tensor tensors[PLG_SIDES]);
/* Leaves it as zeros. */
void plg_clear_dump_result(struct plg_dump_result *result);

#endif
