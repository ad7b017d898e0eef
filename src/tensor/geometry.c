/* From a tensor's description to the place of each element. */
#include "tensor/geometry.h"

#include "text/slice.h"

#include <paramlog/tensor.h>

/* The tags and names of blocked layouts. */

/* Dimensions are indices in the shape. Both lists go from slowest to fastest. */
struct blocking {
    int order[PARAMLOG_MAX_RANK];
    int block_count;
    struct {
        int dimension;
        int64_t size;
    } blocks[PLG_BLOCKS_MAX];
    bool joins_last_two; /* the rank is 4, but the tag takes the last two dimensions as one */
};

#define BLOCK_SIZE_MAX 65536

/* `tag` says which of oneDNN's logical dimensions each entry of the shape is. */
static const struct plain_layout {
    const char *tag;
    const char *axes;
} plain_layouts[] = {
    [PARAMLOG_NCHW] = {"abcd", "bfyx"},    [PARAMLOG_NHWC] = {"acdb", "byxf"},
    [PARAMLOG_NCDHW] = {"abcde", "bfyyx"}, [PARAMLOG_NDHWC] = {"acdeb", "byyxf"},
    [PARAMLOG_CHWN] = {"bcda", "fyxb"},    [PARAMLOG_TNC] = {"abc", "xbf"},
    [PARAMLOG_OIHW] = {"abcd", "bfyx"},    [PARAMLOG_GOIHW] = {"abcde", "bbfyx"},
    [PARAMLOG_BFYX] = {"abcd", "bfyx"},    [PARAMLOG_BYXF] = {"acdb", "byxf"},
    [PARAMLOG_YXFB] = {"cdba", "yxfb"},    [PARAMLOG_FYXB] = {"bcda", "fyxb"},
    [PARAMLOG_NC] = {"ab", "bf"},          [PARAMLOG_OHWI] = {"acdb", "byxf"},
    [PARAMLOG_HWIO] = {"cdba", "yxfb"},
};

/* Names whose letters do not spell their layout, each with one that does. */
static const char *const irregular_names[][2] = {
    /* oneDNN's, as dnnl_types.h defines them. */
    {"OhwI24o", "Ohwi24o"},
    {"OhwI32o", "Ohwi32o"},
    {"gOhwI24o", "gOhwi24o"},
    {"gOhwI32o", "gOhwi32o"},
    {"gIOhw2i8o16i2o", "gOIhw2i8o16i2o"},
    {"gIOdhw2i8o16i2o", "gOIdhw2i8o16i2o"},
    /* clDNN's. */
    {"bfyx", "nchw"},
    {"byxf", "nhwc"},
    {"yxfb", "hwcn"},
    {"fyxb", "chwn"},
    {"byxf_af32", "nhwC32c"},
    {"b_fs_yx_fsv4", "nChw4c"},
    {"b_fs_yx_fsv16", "nChw16c"},
    {"b_fs_yx_fsv32", "nChw32c"},
    {"os_iyx_osv16", "Oihw16o"},
    {"os_iyx_osv32", "Oihw32o"},
    {"os_iyx_osv64", "Oihw64o"},
    {"bs_xs_xsv8_bsv8", "NC8c8n"},
    {"bs_xs_xsv8_bsv16", "NC8c16n"},
    {"bs_x_bsv16", "Nc16n"},
    {"bf8_xy16", "nCW8c16w"},
};

/* The letters of oneDNN's names, each set in logical order. */
static const char *const tag_alphabets[] = {"tncdhw", "goidhw", "ldnc", "ldigo", "x"};

/* NULL if the layout is unknown, or is for another rank. */
static const struct plain_layout *plain_layout_of(const paramlog_tensor_info *info)
{
    const size_t row = (size_t)info->layout;
    return row < sizeof plain_layouts / sizeof *plain_layouts && plain_layouts[row].tag &&
                   strlen(plain_layouts[row].tag) == (size_t)info->rank
               ? plain_layouts + row
               : NULL;
}

const char *plg_axes_of(const paramlog_tensor_info *info)
{
    static const char by_position[] = "bbbbbfyx";
    const struct plain_layout *layout = plain_layout_of(info);
    return layout ? layout->axes : by_position + PARAMLOG_MAX_RANK - info->rank;
}

/* Whether the tag starts with `rank` different letters of the alphabet, and no more. `letters` gets
 * them in the alphabet's order. */
static bool find_tag_letters(char *letters, const char *tag, int rank, const char *alphabet)
{
    int length = 0, found = 0;
    while (length <= rank && tag[length] && !plg_is_digit(tag[length])) {
        length++;
    }
    for (; *alphabet && length == rank; alphabet++) {
        for (int i = 0; i < length; i++) {
            if (plg_lower(tag[i]) == *alphabet) {
                letters[found++] = *alphabet;
                break;
            }
        }
    }
    return length == rank && found == rank;
}

/* Gives the letter that stands for each entry of the shape. */
static bool name_dimensions(char *letters, const char *tag, int rank,
                            const struct plain_layout *layout)
{
    char generic[] = "abcdefgh", logical[PARAMLOG_MAX_RANK];
    generic[rank] = '\0';
    if (find_tag_letters(letters, tag, rank, generic)) {
        return true;
    }
    for (size_t i = 0; i < sizeof tag_alphabets / sizeof *tag_alphabets; i++) {
        if (find_tag_letters(logical, tag, rank, tag_alphabets[i])) {
            for (int d = 0; d < rank; d++) {
                letters[d] = logical[layout ? layout->tag[d] - 'a' : d];
            }
            return true;
        }
    }
    return false;
}

/* Exactly the dimensions with capital letters have blocks. */
static bool parse_blocks(struct blocking *b, const char *tag, int rank, const char *letters)
{
    unsigned capitals = 0, blocked = 0;
    for (int i = 0; i < rank; i++, tag++) {
        b->order[i] = (int)(strchr(letters, plg_lower(*tag)) - letters);
        capitals |= (unsigned)(plg_lower(*tag) != *tag) << b->order[i];
    }
    for (; *tag; tag++) {
        int64_t size = 0;
        for (; plg_is_digit(*tag) && size <= BLOCK_SIZE_MAX; tag++) {
            size = size * 10 + (*tag - '0');
        }
        const char *letter = *tag ? strchr(letters, *tag) : NULL;
        if (!letter || size == 0 || size > BLOCK_SIZE_MAX || b->block_count == PLG_BLOCKS_MAX) {
            return false;
        }
        b->blocks[b->block_count].dimension = (int)(letter - letters);
        b->blocks[b->block_count++].size = size;
        blocked |= 1U << (letter - letters);
    }
    return capitals == blocked;
}

/* The rank must be valid. Returns NULL, or what is wrong. */
static const char *parse_blocking(struct blocking *b, const paramlog_tensor_info *info)
{
    *b = (struct blocking){.order = {0, 1, 2, 3, 4, 5, 6, 7}};
    const char *tag = info->blocking;
    if (!tag || !*tag) {
        return NULL;
    }
    const struct plain_layout *layout = plain_layout_of(info);
    if (info->rank == 4 && plg_is_text(tag, "bf8_xy16")) {
        if (info->strides || info->padding || (layout && !plg_is_text(layout->tag, "abcd"))) {
            return "bf8_xy16 takes a shape in the order bfyx, without strides or padding";
        }
        b->joins_last_two = true;
    }
    for (size_t i = 0; i < sizeof irregular_names / sizeof *irregular_names; i++) {
        tag = plg_is_text(tag, irregular_names[i][0]) ? irregular_names[i][1] : tag;
    }
    const int rank = info->rank - b->joins_last_two;
    char letters[PARAMLOG_MAX_RANK + 1] = "";
    return name_dimensions(letters, tag, rank, layout) && parse_blocks(b, tag, rank, letters)
               ? NULL
               : "the blocking is not a known tag or name for this rank";
}

/* Strides, padding and bounds. */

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
                         const struct blocking *blocking, bool *overflowed)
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
    struct blocking blocking;
    const char *wrong = parse_blocking(&blocking, info);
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
