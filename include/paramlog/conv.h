/* Convolutions. */
#ifndef PARAMLOG_CONV_H
#define PARAMLOG_CONV_H

#include <paramlog/activation.h>
#include <paramlog/geometry.h>
#include <paramlog/pad_stride.h>
#include <paramlog/weight_format.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct paramlog_weights_info {
    bool are_reshaped;
    uint32_t kernel_width;
    uint32_t kernel_height;
    uint32_t num_kernels;
    bool retain_internal_weights;
    paramlog_weight_format weight_format;
} paramlog_weights_info;

/* clang-format off */
#define PARAMLOG_WEIGHTS_INFO_DEFAULT {false, 0, 0, 0, false, PARAMLOG_WEIGHT_FORMAT_UNSPECIFIED}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_weights_info, are_reshaped, kernel_width, kernel_height, num_kernels,                 \
        retain_internal_weights, weight_format
#include <paramlog/describe.h>

/* For a depthwise convolution. */
typedef struct paramlog_convolution_info {
    paramlog_pad_stride_info pad_stride_info;
    uint32_t depth_multiplier;
    paramlog_activation_layer_info act_info;
    paramlog_size2d dilation;
} paramlog_convolution_info;

/* clang-format off */
#define PARAMLOG_CONVOLUTION_INFO_DEFAULT                                                          \
    {PARAMLOG_PAD_STRIDE_INFO_DEFAULT, 1, PARAMLOG_ACTIVATION_LAYER_INFO_DEFAULT, {1, 1}}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_convolution_info, pad_stride_info, depth_multiplier, act_info, dilation
#include <paramlog/describe.h>

typedef struct paramlog_conv2d_info {
    paramlog_pad_stride_info conv_info;
    paramlog_size2d dilation;
    paramlog_activation_layer_info act_info;
    bool enable_fast_math;
    uint32_t num_groups;
    paramlog_weights_info weights_info;
} paramlog_conv2d_info;

/* clang-format off */
#define PARAMLOG_CONV2D_INFO_DEFAULT                                                               \
    {PARAMLOG_PAD_STRIDE_INFO_DEFAULT, {1, 1}, PARAMLOG_ACTIVATION_LAYER_INFO_DEFAULT, false, 1,   \
     PARAMLOG_WEIGHTS_INFO_DEFAULT}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_conv2d_info, conv_info, dilation, act_info, enable_fast_math, num_groups, weights_info
#include <paramlog/describe.h>

#endif
