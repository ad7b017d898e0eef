/* Pooling, over a window or a region of interest. */
#ifndef PARAMLOG_POOLING_H
#define PARAMLOG_POOLING_H

#include <paramlog/data_layout.h>
#include <paramlog/geometry.h>
#include <paramlog/pad_stride.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum paramlog_pooling_type {
    PARAMLOG_POOL_MAX,
    PARAMLOG_POOL_AVG,
    PARAMLOG_POOL_L2
} paramlog_pooling_type;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM paramlog_pooling_type, PARAMLOG_POOL_MAX, PARAMLOG_POOL_AVG, PARAMLOG_POOL_L2
#include <paramlog/describe.h>

typedef struct paramlog_pooling_layer_info {
    paramlog_pooling_type pool_type;
    paramlog_size2d pool_size;
    paramlog_data_layout data_layout;
    paramlog_pad_stride_info pad_stride_info;
    bool exclude_padding;
    bool is_global_pooling;
    bool fp_mixed_precision;
    bool use_inf_as_limit;
    bool use_kernel_indices;
} paramlog_pooling_layer_info;

/* clang-format off */
#define PARAMLOG_POOLING_LAYER_INFO_DEFAULT                                                        \
    {PARAMLOG_POOL_MAX, {0, 0}, PARAMLOG_LAYOUT_UNKNOWN, PARAMLOG_PAD_STRIDE_INFO_DEFAULT, false,  \
     false, false, true, false}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_pooling_layer_info, pool_type, pool_size, data_layout, pad_stride_info,               \
        exclude_padding, is_global_pooling, fp_mixed_precision, use_inf_as_limit,                  \
        use_kernel_indices
#include <paramlog/describe.h>

/* For ROI pooling and ROI align. */
typedef struct paramlog_roi_pooling_layer_info {
    uint32_t pooled_width;
    uint32_t pooled_height;
    float spatial_scale;
    uint32_t sampling_ratio; /* 0 follows the region's size */
} paramlog_roi_pooling_layer_info;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_roi_pooling_layer_info, pooled_width, pooled_height, spatial_scale, sampling_ratio
#include <paramlog/describe.h>

#endif
