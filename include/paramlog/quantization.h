/* How stored integers stand for real values: real = (stored - offset) * scale.
 *
 * That is worked out in float, or in double for f64 and for integers of over 16 bits. Integers of
 * up to 8 bits with one scale and offset are summed before they are scaled, so their mean and std
 * can differ from those of a dump by a float's rounding. */
#ifndef PARAMLOG_QUANTIZATION_H
#define PARAMLOG_QUANTIZATION_H

#include <stddef.h>
#include <stdint.h>

/* Each list has no entry, one for the whole tensor, or one for each channel. A missing offset is 0.
 * Every member is as wide as a pointer: padding bytes would keep every tensor off the inline path.
 */
typedef struct paramlog_quantization_info {
    const float *scale;
    size_t scale_count;
    const int32_t *offset;
    size_t offset_count;
    ptrdiff_t axis; /* the index, in the shape, of the channels */
} paramlog_quantization_info;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_quantization_info, PARAMLOG_ARRAY(scale, scale_count),                                \
        PARAMLOG_ARRAY(offset, offset_count), axis
#include <paramlog/describe.h>

typedef struct paramlog_uniform_quantization_info {
    float scale;
    int32_t offset;
} paramlog_uniform_quantization_info;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_uniform_quantization_info, scale, offset
#include <paramlog/describe.h>

#endif
