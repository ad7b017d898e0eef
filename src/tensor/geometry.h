/* Where each element of a tensor is. Everything that reads values finds them through this.
 *
 * An element is named by its position in logical order: that of the shape, last index fastest. */
#ifndef PLG_GEOMETRY_H
#define PLG_GEOMETRY_H

#include <paramlog/tensor.h>

#define PLG_BLOCKS_MAX 12

struct plg_axis {
    int64_t extent;
    int64_t before; /* padding */
    int64_t padded; /* the extent with all padding, in whole blocks */
    int64_t stride; /* between whole blocks */
    int block_count;
    struct {
        int64_t size, stride;
    } blocks[PLG_BLOCKS_MAX]; /* innermost first */
};

struct plg_geometry {
    int rank;
    struct plg_axis axes[PARAMLOG_MAX_RANK];
    int64_t offset;
    int64_t count;
    int64_t lowest, highest; /* no element's offset is outside these */
};

/* Returns NULL, or what is wrong with the description. */
const char *plg_measure(struct plg_geometry *geometry, const paramlog_tensor_info *info);

/* A letter for each entry of the shape: b for batch, f for channel, y or x. It may repeat. */
const char *plg_axes_of(const paramlog_tensor_info *info);

/* Joins the axes that follow on from each other, which makes runs longer. At least one remains. */
void plg_join_axes(struct plg_geometry *geometry);

/* Elements at equal steps in memory. */
struct plg_run {
    int64_t offset, stride, length;
};

struct plg_cursor {
    const struct plg_geometry *geometry;
    int64_t index[PARAMLOG_MAX_RANK];
    int64_t terms[PARAMLOG_MAX_RANK]; /* what each index adds to the offset */
};

/* The axes must be joined, and the position that of an element. */
void plg_seek(struct plg_cursor *cursor, const struct plg_geometry *geometry, int64_t position);
/* Takes from 1 to `most` elements. After the last it starts again. */
struct plg_run plg_next_run(struct plg_cursor *cursor, int64_t most);

#endif
