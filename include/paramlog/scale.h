/* Resizing, remapping and borders. */
#ifndef PARAMLOG_SCALE_H
#define PARAMLOG_SCALE_H

#include <paramlog/data_layout.h>
#include <paramlog/pixel.h>
#include <stdbool.h>

typedef enum paramlog_interpolation_policy {
    PARAMLOG_INTERPOLATION_NEAREST_NEIGHBOR,
    PARAMLOG_INTERPOLATION_BILINEAR,
    PARAMLOG_INTERPOLATION_AREA
} paramlog_interpolation_policy;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_interpolation_policy, PARAMLOG_INTERPOLATION_NEAREST_NEIGHBOR,                        \
        PARAMLOG_INTERPOLATION_BILINEAR, PARAMLOG_INTERPOLATION_AREA
#include <paramlog/describe.h>

typedef enum paramlog_sampling_policy {
    PARAMLOG_SAMPLING_CENTER,
    PARAMLOG_SAMPLING_TOP_LEFT
} paramlog_sampling_policy;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM paramlog_sampling_policy, PARAMLOG_SAMPLING_CENTER, PARAMLOG_SAMPLING_TOP_LEFT
#include <paramlog/describe.h>

typedef enum paramlog_border_mode {
    PARAMLOG_BORDER_UNDEFINED,
    PARAMLOG_BORDER_CONSTANT,
    PARAMLOG_BORDER_REPLICATE
} paramlog_border_mode;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_border_mode, PARAMLOG_BORDER_UNDEFINED, PARAMLOG_BORDER_CONSTANT,                     \
        PARAMLOG_BORDER_REPLICATE
#include <paramlog/describe.h>

typedef struct paramlog_scale_kernel_info {
    paramlog_interpolation_policy interpolation_policy;
    paramlog_border_mode border_mode;
    paramlog_pixel_value constant_border_value;
    paramlog_sampling_policy sampling_policy;
    bool use_padding;
    bool align_corners;
    paramlog_data_layout data_layout;
} paramlog_scale_kernel_info;

/* clang-format off */
#define PARAMLOG_SCALE_KERNEL_INFO_DEFAULT                                                         \
    {PARAMLOG_INTERPOLATION_NEAREST_NEIGHBOR, PARAMLOG_BORDER_UNDEFINED,                           \
     {PARAMLOG_PIXEL_UNKNOWN, {0}}, PARAMLOG_SAMPLING_CENTER, true, false, PARAMLOG_LAYOUT_UNKNOWN}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_scale_kernel_info, interpolation_policy, border_mode, constant_border_value,          \
        sampling_policy, use_padding, align_corners, data_layout
#include <paramlog/describe.h>

#endif
