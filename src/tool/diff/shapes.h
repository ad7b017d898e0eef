/* Works out which element of one array goes with which of the other. */
#ifndef PLG_TOOL_DIFF_SHAPES_H
#define PLG_TOOL_DIFF_SHAPES_H

#include "tool/diff/side.h"
#include "tool/reader/array.h"

#include <stdbool.h>
#include <stdint.h>

/* A dimension that both have. Those of extent 1 are left out. */
struct plg_shared_axis {
    uint64_t extent;
    uint64_t steps[PLG_SIDES]; /* between neighbours in each file, in elements */
    int dimension;             /* in the bad array's shape */
    char letter;               /* one of "gndchwt", or 0 if neither layout is known */
};

struct plg_match {
    struct plg_shared_axis axes[PLG_ARRAY_MAX_RANK]; /* in the order of the bad array's shape */
    int rank;
    bool transposed;  /* the layouts differ */
    bool fits_either; /* one is channels-last, and the other, of no layout, could be either */
};

enum plg_fit {
    PLG_FITS,
    PLG_NEEDS_LAYOUT, /* the same extents in another order, and a layout is unknown */
    PLG_DOES_NOT_FIT
};

/* A layout has a letter for each dimension, as "nhwc", and may have an n before those. One that
 * does not suit its array is taken as unknown, as NULL is. */
enum plg_fit plg_match_shapes(struct plg_match *match,
                              const struct plg_array_format *const formats[PLG_SIDES],
                              const char *const layouts[PLG_SIDES]);
bool plg_is_layout(const char *text);

/* The index along an axis of the element at this position in the bad file. */
static inline uint64_t plg_index_along(const struct plg_shared_axis *axis, uint64_t position)
{
    return position / axis->steps[PLG_BAD] % axis->extent;
}

/* As 1x3x8x8, for the caller to free. */
char *plg_shape_text(const struct plg_array_format *format);

#endif
