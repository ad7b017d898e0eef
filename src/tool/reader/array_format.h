/* What the header of a file says of an array in it. */
#ifndef PLG_TOOL_READER_ARRAY_FORMAT_H
#define PLG_TOOL_READER_ARRAY_FORMAT_H

#include "tensor/dtype.h"

#include <paramlog/data_type.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PLG_ARRAY_MAX_RANK = 32 };

struct plg_array_format {
    paramlog_data_type dtype; /* of whole bytes */
    bool big_endian;
    bool fortran_order; /* the first index is fastest */
    int rank;
    uint64_t shape[PLG_ARRAY_MAX_RANK];
    uint64_t count;  /* starts as 1 */
    uint64_t offset; /* of the first element */
};

static inline size_t plg_item_size(const struct plg_array_format *format)
{
    return plg_dtype_of(format->dtype)->bits / 8U;
}

/* False if no file could hold such an array. */
static inline bool plg_add_dimension(struct plg_array_format *format, uint64_t extent)
{
    if (format->rank == PLG_ARRAY_MAX_RANK) {
        return false;
    }
    format->shape[format->rank++] = extent;
    return !__builtin_mul_overflow(format->count, extent, &format->count) &&
           format->count <= (uint64_t)1 << 56;
}

/* An unsigned number of up to 8 bytes, lowest first. */
static inline uint64_t plg_little_endian(const void *bytes, size_t size)
{
    uint64_t number = 0;
    while (size-- > 0) {
        number = number << 8 | ((const unsigned char *)bytes)[size];
    }
    return number;
}

#endif
