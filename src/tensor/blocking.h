/* Reads the tags and names of blocked layouts. */
#ifndef PLG_BLOCKING_H
#define PLG_BLOCKING_H

#include <paramlog/tensor.h>

#define PLG_BLOCKS_MAX 12

/* Dimensions are indices in the shape. Both lists go from slowest to fastest. */
struct plg_blocking {
    int order[PARAMLOG_MAX_RANK];
    int block_count;
    struct {
        int dimension;
        int64_t size;
    } blocks[PLG_BLOCKS_MAX];
    bool joins_last_two; /* the rank is 4, but the tag takes the last two dimensions as one */
};

/* The rank must be valid. Returns NULL, or what is wrong. */
const char *plg_parse_blocking(struct plg_blocking *blocking, const paramlog_tensor_info *info);

/* A letter for each entry of the shape: b for batch, f for channel, y or x. It may repeat. */
const char *plg_axes_of(const paramlog_tensor_info *info);

#endif
