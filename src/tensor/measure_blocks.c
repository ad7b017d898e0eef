/* The entry point of <paramlog/detail/blocks.h>. */
#include "tensor/geometry.h"
#include "tensor/readable.h"

#include <string.h>

void paramlog_measure_blocks_(paramlog_blocks_ *blocks, const paramlog_tensor_info *info)
{
    struct plg_geometry g;
    memset(blocks, 0, sizeof *blocks);
    blocks->rank = plg_unreadable_in_info(info) || plg_measure(&g, info) ? 0 : g.rank;
    for (int d = 0; d < blocks->rank; d++) {
        blocks->padded_shape[d] = g.axes[d].padded;
        blocks->outer_strides[d] = g.axes[d].stride;
    }
}
