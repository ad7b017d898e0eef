/* Normalization and softmax. */
#ifndef PARAMLOG_NORMALIZATION_H
#define PARAMLOG_NORMALIZATION_H

#include <paramlog/data_type.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum paramlog_norm_type {
    PARAMLOG_NORM_IN_MAP_1D,
    PARAMLOG_NORM_IN_MAP_2D,
    PARAMLOG_NORM_CROSS_MAP
} paramlog_norm_type;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_norm_type, PARAMLOG_NORM_IN_MAP_1D, PARAMLOG_NORM_IN_MAP_2D, PARAMLOG_NORM_CROSS_MAP
#include <paramlog/describe.h>

typedef struct paramlog_normalization_layer_info {
    paramlog_norm_type type;
    uint32_t norm_size;
    float alpha;
    float beta;
    float kappa;
    bool is_scaled;
} paramlog_normalization_layer_info;

/* clang-format off */
#define PARAMLOG_NORMALIZATION_LAYER_INFO_DEFAULT                                                  \
    {PARAMLOG_NORM_IN_MAP_1D, 5, 0.0001f, 0.5f, 1, true}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_normalization_layer_info, type, norm_size, alpha, beta, kappa, is_scaled
#include <paramlog/describe.h>

typedef enum paramlog_fuse_batch_normalization_type {
    PARAMLOG_FUSE_CONVOLUTION,
    PARAMLOG_FUSE_DEPTHWISECONVOLUTION
} paramlog_fuse_batch_normalization_type;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_fuse_batch_normalization_type, PARAMLOG_FUSE_CONVOLUTION,                             \
        PARAMLOG_FUSE_DEPTHWISECONVOLUTION
#include <paramlog/describe.h>

typedef struct paramlog_softmax_kernel_info {
    float beta;
    bool is_log;
    paramlog_data_type input_data_type;
    int32_t axis;
} paramlog_softmax_kernel_info;

/* clang-format off */
#define PARAMLOG_SOFTMAX_KERNEL_INFO_DEFAULT {1, false, PARAMLOG_DTYPE_UNKNOWN, 0}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_softmax_kernel_info, beta, is_log, input_data_type, axis
#include <paramlog/describe.h>

#endif
