/* How a kernel steps over its input, in convolution and pooling. */
#ifndef PARAMLOG_PAD_STRIDE_H
#define PARAMLOG_PAD_STRIDE_H

#include <stdint.h>

typedef enum paramlog_dimension_rounding_type {
    PARAMLOG_ROUND_FLOOR,
    PARAMLOG_ROUND_CEIL
} paramlog_dimension_rounding_type;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM paramlog_dimension_rounding_type, PARAMLOG_ROUND_FLOOR, PARAMLOG_ROUND_CEIL
#include <paramlog/describe.h>

typedef struct paramlog_pad_stride_info {
    uint32_t stride_x;
    uint32_t stride_y;
    uint32_t pad_left;
    uint32_t pad_right;
    uint32_t pad_top;
    uint32_t pad_bottom;
    paramlog_dimension_rounding_type round;
} paramlog_pad_stride_info;

/* clang-format off */
#define PARAMLOG_PAD_STRIDE_INFO_DEFAULT {1, 1, 0, 0, 0, 0, PARAMLOG_ROUND_FLOOR}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_pad_stride_info, stride_x, stride_y, pad_left, pad_right, pad_top, pad_bottom, round
#include <paramlog/describe.h>

#endif
