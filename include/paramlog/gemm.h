/* Matrix multiplication and fully connected layers. */
#ifndef PARAMLOG_GEMM_H
#define PARAMLOG_GEMM_H

#include <paramlog/activation.h>
#include <paramlog/data_layout.h>
#include <paramlog/data_type.h>
#include <paramlog/weight_format.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct paramlog_fully_connected_layer_info {
    paramlog_activation_layer_info activation_info;
    paramlog_data_layout weights_trained_layout;
    bool transpose_weights;
    bool are_weights_reshaped;
    bool retain_internal_weights;
    bool constant_weights;
    bool enable_fast_math;
    bool fp_mixed_precision;
} paramlog_fully_connected_layer_info;

/* clang-format off */
#define PARAMLOG_FULLY_CONNECTED_LAYER_INFO_DEFAULT                                                \
    {PARAMLOG_ACTIVATION_LAYER_INFO_DEFAULT, PARAMLOG_NCHW, true, false, false, true, false,       \
     false}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_fully_connected_layer_info, activation_info, weights_trained_layout,                  \
        transpose_weights, are_weights_reshaped, retain_internal_weights, constant_weights,        \
        enable_fast_math, fp_mixed_precision
#include <paramlog/describe.h>

typedef enum paramlog_gemmlowp_output_stage_type {
    PARAMLOG_OUTPUT_STAGE_NONE,
    PARAMLOG_OUTPUT_STAGE_QUANTIZE_DOWN,
    PARAMLOG_OUTPUT_STAGE_QUANTIZE_DOWN_FIXEDPOINT,
    PARAMLOG_OUTPUT_STAGE_QUANTIZE_DOWN_FLOAT
} paramlog_gemmlowp_output_stage_type;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_gemmlowp_output_stage_type, PARAMLOG_OUTPUT_STAGE_NONE,                               \
        PARAMLOG_OUTPUT_STAGE_QUANTIZE_DOWN, PARAMLOG_OUTPUT_STAGE_QUANTIZE_DOWN_FIXEDPOINT,       \
        PARAMLOG_OUTPUT_STAGE_QUANTIZE_DOWN_FLOAT
#include <paramlog/describe.h>

/* How 32-bit sums become quantized results. */
typedef struct paramlog_gemmlowp_output_stage_info {
    paramlog_gemmlowp_output_stage_type type;
    int32_t gemmlowp_offset;
    int32_t gemmlowp_multiplier;
    int32_t gemmlowp_shift;
    int32_t gemmlowp_min_bound;
    int32_t gemmlowp_max_bound;
    const int32_t *gemmlowp_multipliers; /* for each channel */
    size_t gemmlowp_multipliers_count;
    const int32_t *gemmlowp_shifts; /* for each channel */
    size_t gemmlowp_shifts_count;
    float gemmlowp_real_multiplier;
    bool is_quantized_per_channel;
    paramlog_data_type output_data_type;
} paramlog_gemmlowp_output_stage_info;

/* clang-format off */
#define PARAMLOG_GEMMLOWP_OUTPUT_STAGE_INFO_DEFAULT                                                \
    {PARAMLOG_OUTPUT_STAGE_NONE, 0, 0, 0, INT32_MIN, INT32_MAX, NULL, 0, NULL, 0, 0, false,        \
     PARAMLOG_DTYPE_UNKNOWN}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_gemmlowp_output_stage_info, type, gemmlowp_offset, gemmlowp_multiplier,               \
        gemmlowp_shift, gemmlowp_min_bound, gemmlowp_max_bound,                                    \
        PARAMLOG_ARRAY(gemmlowp_multipliers, gemmlowp_multipliers_count),                          \
        PARAMLOG_ARRAY(gemmlowp_shifts, gemmlowp_shifts_count), gemmlowp_real_multiplier,          \
        is_quantized_per_channel, output_data_type
#include <paramlog/describe.h>

typedef struct paramlog_gemm_info {
    bool is_a_reshaped;
    bool is_b_reshaped;
    bool reshape_b_only_on_first_run;
    int32_t depth_output_gemm3d; /* 0 for a 2-D output */
    bool reinterpret_input_as_3d;
    bool retain_internal_weights;
    paramlog_gemmlowp_output_stage_info gemmlowp_output_stage;
    bool fast_math;
    bool fp_mixed_precision;
    bool broadcast_bias;
    bool pretranspose_a;
    bool pretranspose_b;
    paramlog_activation_layer_info activation_info;
    bool constant_weights;
    bool fixed_format;
    paramlog_weight_format weight_format;
} paramlog_gemm_info;

/* clang-format off */
#define PARAMLOG_GEMM_INFO_DEFAULT                                                                 \
    {false, false, true, 0, false, false, PARAMLOG_GEMMLOWP_OUTPUT_STAGE_INFO_DEFAULT, false,      \
     false, false, false, true, PARAMLOG_ACTIVATION_LAYER_INFO_DEFAULT, true, false,               \
     PARAMLOG_WEIGHT_FORMAT_UNSPECIFIED}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_gemm_info, is_a_reshaped, is_b_reshaped, reshape_b_only_on_first_run,                 \
        depth_output_gemm3d, reinterpret_input_as_3d, retain_internal_weights,                     \
        gemmlowp_output_stage, fast_math, fp_mixed_precision, broadcast_bias, pretranspose_a,      \
        pretranspose_b, activation_info, constant_weights, fixed_format, weight_format
#include <paramlog/describe.h>

#endif
