#include "tensor/geometry.h"

#include "text/slice.h"

/* Offsets and counts stay below this, so that they also fit in 64 bits when counted in bits, and
 * so that sums of a few cannot overflow. */
#define OFFSET_LIMIT ((int64_t)1 << 56)

/* Gives 1, and sets `overflowed`, if a factor or the product is beyond the limit. */
static int64_t bounded_product(int64_t a, int64_t b, bool *overflowed)
{
    const int64_t most = b > 0 ? OFFSET_LIMIT / b : b < 0 ? -(OFFSET_LIMIT / b) : OFFSET_LIMIT;
    const bool fits = a <= most && a >= -most;
    *overflowed |= !fits;
    return fits ? a * b : 1;
}

static inline int64_t axis_term(const struct plg_axis *axis, int64_t index)
{
    int64_t term = 0;
    index += axis->before;
    for (int i = 0; i < axis->block_count; i++) {
        term += index % axis->blocks[i].size * axis->blocks[i].stride;
        index /= axis->blocks[i].size;
    }
    return term + index * axis->stride;
}

/* Channels of one bit fill whole bytes when they are the fastest dimension of an nhwc tensor. */
static bool pads_channels_to_bytes(const paramlog_tensor_info *info)
{
    const bool tagged = info->blocking && *info->blocking;
    return info->dtype == PARAMLOG_BIN && info->rank == 4 &&
           (tagged ? plg_is_text(info->blocking, "nhwc") : info->layout == PARAMLOG_NHWC);
}

static void lay_out_axes(struct plg_geometry *g, const paramlog_tensor_info *info,
                         const struct plg_blocking *blocking, bool *overflowed)
{
    int64_t step = 1, block_sizes[PARAMLOG_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    for (int i = blocking->block_count; i-- > 0;) {
        const int d = blocking->blocks[i].dimension;
        const int64_t size = blocking->blocks[i].size;
        struct plg_axis *axis = g->axes + d;
        axis->blocks[axis->block_count].size = size;
        axis->blocks[axis->block_count++].stride = step;
        block_sizes[d] = bounded_product(block_sizes[d], size, overflowed);
        step = bounded_product(step, size, overflowed);
    }
    for (int i = g->rank; i-- > 0;) {
        const int d = blocking->order[i];
        struct plg_axis *axis = g->axes + d;
        const int64_t unit = i == g->rank - 1 && pads_channels_to_bytes(info) ? 8 : block_sizes[d];
        const int64_t after = info->padding ? info->padding[d].after : 0;
        axis->before = info->padding ? info->padding[d].before : 0;
        axis->padded = (axis->before + axis->extent + after + unit - 1) / unit * unit;
        axis->stride = info->strides ? info->strides[d] : step;
        if (!info->strides) {
            step = bounded_product(step, axis->padded / block_sizes[d], overflowed);
        }
    }
}

/* Adds the least and the most that the axis adds to an offset. Within a block, a term grows with
 * the index, so they are found at the ends of the first and the last block. */
static void add_axis_bounds(struct plg_geometry *g, const struct plg_axis *axis, bool *overflowed)
{
    int64_t block = 1;
    for (int i = 0; i < axis->block_count; i++) {
        block *= axis->blocks[i].size;
    }
    const int64_t first = axis->before, last = first + axis->extent - 1;
    bounded_product(last / block, axis->stride, overflowed);
    const int64_t ends[] = {first,
                            last,
                            first / block * block + block - 1,
                            first / block * block + block,
                            last / block * block,
                            last / block * block - 1};
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < sizeof ends / sizeof *ends && !*overflowed; i++) {
        if (ends[i] >= first && ends[i] <= last) {
            const int64_t term = axis_term(axis, ends[i] - first);
            least = term < least ? term : least;
            most = term > most ? term : most;
        }
    }
    g->lowest += *overflowed ? 0 : least;
    g->highest += *overflowed ? 0 : most;
}

const char *plg_measure(struct plg_geometry *g, const paramlog_tensor_info *info)
{
    if (info->rank < 0 || info->rank > PARAMLOG_MAX_RANK) {
        return "the rank is not from 0 to 8";
    }
    struct plg_blocking blocking;
    const char *wrong = plg_parse_blocking(&blocking, info);
    if (wrong) {
        return wrong;
    }
    bool overflowed = false;
    g->rank = info->rank;
    g->count = 1;
    for (int d = 0; d < g->rank; d++) {
        if (info->shape[d] < 0) {
            return "the shape has a negative extent";
        }
        g->axes[d].extent = bounded_product(info->shape[d], 1, &overflowed);
        g->axes[d].block_count = 0;
        g->count = bounded_product(g->count, g->axes[d].extent, &overflowed);
    }
    if (blocking.joins_last_two) {
        g->rank = 3;
        g->axes[2].extent = bounded_product(info->shape[2], info->shape[3], &overflowed);
    }
    lay_out_axes(g, info, &blocking, &overflowed);
    g->lowest = g->highest = g->offset = bounded_product(info->offset, 1, &overflowed);
    for (int d = 0; d < g->rank && g->count && !overflowed; d++) {
        add_axis_bounds(g, g->axes + d, &overflowed);
    }
    return overflowed || g->lowest < -OFFSET_LIMIT || g->highest > OFFSET_LIMIT
               ? "the shape, strides or offset overflow"
               : NULL;
}

void plg_join_axes(struct plg_geometry *g)
{
    int kept = 0;
    for (int d = 0; d < g->rank && g->count; d++) {
        struct plg_axis *axis = g->axes + d, *outer = g->axes + (kept ? kept - 1 : 0);
        if (axis->extent == 1 || !axis->block_count) {
            g->offset += axis_term(axis, 0);
            axis->before = 0;
        }
        if (axis->extent == 1) {
            continue;
        }
        if (kept && !axis->block_count && !outer->block_count &&
            outer->stride == axis->stride * axis->extent) {
            outer->extent *= axis->extent;
            outer->stride = axis->stride;
        } else {
            g->axes[kept++] = *axis;
        }
    }
    if (!kept) {
        g->axes[kept++] = (struct plg_axis){.extent = 1, .stride = 1};
    }
    g->rank = kept;
}

void plg_seek(struct plg_cursor *c, const struct plg_geometry *g, int64_t position)
{
    c->geometry = g;
    for (int d = g->rank; d-- > 0;) {
        c->index[d] = d ? position % g->axes[d].extent : position;
        c->terms[d] = axis_term(g->axes + d, c->index[d]);
        position /= d ? g->axes[d].extent : 1;
    }
}

struct plg_run plg_next_run(struct plg_cursor *c, int64_t most)
{
    const struct plg_geometry *g = c->geometry;
    const int last = g->rank - 1;
    const struct plg_axis *axis = g->axes + last;
    struct plg_run run = {g->offset, axis->stride, axis->extent - c->index[last]};
    if (axis->block_count) {
        const int64_t size = axis->blocks[0].size;
        const int64_t left = size - (axis->before + c->index[last]) % size;
        most = left < most ? left : most;
        run.stride = axis->blocks[0].stride;
    }
    run.length = run.length < most ? run.length : most;
    for (int d = 0; d <= last; d++) {
        run.offset += c->terms[d];
    }
    int64_t carry = run.length;
    for (int d = last; d >= 0 && carry; d--) {
        c->index[d] += carry;
        carry = c->index[d] == g->axes[d].extent;
        c->index[d] = carry ? 0 : c->index[d];
        c->terms[d] = axis_term(g->axes + d, c->index[d]);
    }
    return run;
}
