/* A part of <paramlog/arm_compute.h>: the settings of operators.
 *
 * Most are described directly, with the keys and names of the built-in type. A view to that type
 * would have to invent the fields that a release lacks, and would lose those that it adds. An
 * enumerator that is not listed prints as its number. */
#ifndef PARAMLOG_DETAIL_ARM_COMPUTE_OPERATORS_H
#define PARAMLOG_DETAIL_ARM_COMPUTE_OPERATORS_H
#pragma GCC system_header

#include <arm_compute/core/KernelDescriptors.h>
#include <arm_compute/core/PixelValue.h>
#include <arm_compute/core/Types.h>
#include <arm_compute/core/Window.h>
#include <arm_compute/runtime/FunctionDescriptors.h>
#include <arm_compute/runtime/common/LSTMParams.h>
#include <paramlog/detection.h>
#include <paramlog/padding.h>
#include <paramlog/pixel.h>
#include <paramlog/weight_format.h>
#include <paramlog/window.h>
#include <vector>
#if PARAMLOG_ACL_IS_RECENT_
#include <arm_compute/function_info/MatMulInfo.h>
#include <arm_compute/runtime/NEON/functions/NEMatMul.h>
#endif

namespace paramlog_acl_
{
namespace
{

inline std::vector<paramlog_padding_info> view_padding(const arm_compute::PaddingList *list)
{
    std::vector<paramlog_padding_info> ours;
    ours.reserve(list->size());
    for (const arm_compute::PaddingInfo &pair : *list) {
        ours.push_back({pair.first, pair.second});
    }
    return ours;
}

/* A PixelValue does not record which member of its union is set. */
inline paramlog_pixel_value view_pixel(const arm_compute::PixelValue *pixel)
{
    return {PARAMLOG_PIXEL_UNKNOWN, {pixel->value.u64}};
}

inline paramlog_window view_window(const arm_compute::Window *window)
{
    paramlog_window ours = {};
    static_assert(sizeof ours.dims / sizeof *ours.dims == arm_compute::MAX_DIMS,
                  "paramlog: a window of this release has another number of dimensions");
    for (size_t d = 0; d < arm_compute::MAX_DIMS; d++) {
        ours.dims[d] = {(*window)[d].start(), (*window)[d].end(), (*window)[d].step()};
        ours.is_broadcasted[d] = window->is_broadcasted(d);
    }
    return ours;
}

inline paramlog_detection_post_process_layer_info
view_post_process(const arm_compute::DetectionPostProcessLayerInfo *info)
{
    return {info->max_detections(),
            info->max_classes_per_detection(),
            info->nms_score_threshold(),
            info->iou_threshold(),
            info->num_classes(),
            {info->scale_value_y(), info->scale_value_x(), info->scale_value_h(),
             info->scale_value_w()},
            info->use_regular_nms(),
            info->detection_per_class(),
            info->dequantize_scores()};
}

#if PARAMLOG_ACL_IS_RECENT_
/* The numbers spell out the format, and ours are the same. */
inline paramlog_weight_format view_weight_format(const arm_compute::WeightFormat *format)
{
    return static_cast<paramlog_weight_format>(*format);
}
#endif

} // namespace
} // namespace paramlog_acl_

/* This is a std::vector, so its description cannot stand in the library's namespace. */
#define PARAMLOG_VIEW                                                                              \
    arm_compute::PaddingList, std::vector<paramlog_padding_info>, paramlog_acl_::view_padding
#include <paramlog/describe.h>

namespace arm_compute
{

/* The verdict of a `validate` function. */

#define PARAMLOG_ENUM                                                                              \
    ErrorCode, PARAMLOG_NAMED("ok", ErrorCode::OK),                                                \
        PARAMLOG_NAMED("runtime_error", ErrorCode::RUNTIME_ERROR),                                 \
        PARAMLOG_NAMED("unsupported_extension_use", ErrorCode::UNSUPPORTED_EXTENSION_USE)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT Status, error_code(), error_description()
#include <paramlog/describe.h>

/* Geometry. */

#define PARAMLOG_STRUCT Size2D, width, height
#include <paramlog/describe.h>

#if PARAMLOG_ACL_IS_RECENT_
/* Its own text would not link: the library declares Size3D::to_string but is built without it. */
#define PARAMLOG_STRUCT Size3D, width, height, depth
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT Padding2D, left, right, top, bottom
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT Padding3D, left, right, top, bottom, front, back
#include <paramlog/describe.h>
#endif

#define PARAMLOG_STRUCT Coordinates2D, x, y
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT Rectangle, x, y, width, height
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT BorderSize, top, right, bottom, left
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT Window::Dimension, start(), end(), step()
#include <paramlog/describe.h>

#define PARAMLOG_VIEW Window, paramlog_window, paramlog_acl_::view_window
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    DataLayoutDimension, PARAMLOG_NAMED("channel", DataLayoutDimension::CHANNEL),                  \
        PARAMLOG_NAMED("height", DataLayoutDimension::HEIGHT),                                     \
        PARAMLOG_NAMED("width", DataLayoutDimension::WIDTH),                                       \
        PARAMLOG_NAMED("batches", DataLayoutDimension::BATCHES)                                    \
            PARAMLOG_ACL_IF_RECENT_(, PARAMLOG_NAMED("depth", DataLayoutDimension::DEPTH))
#include <paramlog/describe.h>

/* Activation and normalization. */

using paramlog_activation_ = ActivationLayerInfo::ActivationFunction;

#define PARAMLOG_ENUM                                                                              \
    paramlog_activation_, PARAMLOG_NAMED("logistic", paramlog_activation_::LOGISTIC),              \
        PARAMLOG_NAMED("tanh", paramlog_activation_::TANH),                                        \
        PARAMLOG_NAMED("relu", paramlog_activation_::RELU),                                        \
        PARAMLOG_NAMED("bounded_relu", paramlog_activation_::BOUNDED_RELU),                        \
        PARAMLOG_NAMED("lu_bounded_relu", paramlog_activation_::LU_BOUNDED_RELU),                  \
        PARAMLOG_NAMED("leaky_relu", paramlog_activation_::LEAKY_RELU),                            \
        PARAMLOG_NAMED("soft_relu", paramlog_activation_::SOFT_RELU),                              \
        PARAMLOG_NAMED("elu", paramlog_activation_::ELU),                                          \
        PARAMLOG_NAMED("abs", paramlog_activation_::ABS),                                          \
        PARAMLOG_NAMED("square", paramlog_activation_::SQUARE),                                    \
        PARAMLOG_NAMED("sqrt", paramlog_activation_::SQRT),                                        \
        PARAMLOG_NAMED("linear", paramlog_activation_::LINEAR),                                    \
        PARAMLOG_NAMED("identity", paramlog_activation_::IDENTITY),                                \
        PARAMLOG_NAMED("hard_swish", paramlog_activation_::HARD_SWISH)                             \
            PARAMLOG_ACL_IF_RECENT_(, PARAMLOG_NAMED("swish", paramlog_activation_::SWISH),        \
                                    PARAMLOG_NAMED("gelu", paramlog_activation_::GELU))
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT ActivationLayerInfo, activation(), a(), b(), enabled()
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    NormType, PARAMLOG_NAMED("in_map_1d", NormType::IN_MAP_1D),                                    \
        PARAMLOG_NAMED("in_map_2d", NormType::IN_MAP_2D),                                          \
        PARAMLOG_NAMED("cross_map", NormType::CROSS_MAP)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    NormalizationLayerInfo, type(), norm_size(), alpha(), beta(), kappa(), is_scaled()
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    FuseBatchNormalizationType,                                                                    \
        PARAMLOG_NAMED("convolution", FuseBatchNormalizationType::CONVOLUTION),                    \
        PARAMLOG_NAMED("depthwiseconvolution", FuseBatchNormalizationType::DEPTHWISECONVOLUTION)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    SoftmaxKernelInfo, beta, is_log, input_data_type PARAMLOG_ACL_IF_RECENT_(, axis)
#include <paramlog/describe.h>

/* Convolution and pooling. */

#define PARAMLOG_ENUM                                                                              \
    DimensionRoundingType, PARAMLOG_NAMED("floor", DimensionRoundingType::FLOOR),                  \
        PARAMLOG_NAMED("ceil", DimensionRoundingType::CEIL)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    PadStrideInfo, PARAMLOG_NAMED("stride_x", stride().first),                                     \
        PARAMLOG_NAMED("stride_y", stride().second), pad_left(), pad_right(), pad_top(),           \
        pad_bottom(), round()
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    WeightsInfo, are_reshaped(), PARAMLOG_NAMED("kernel_width", kernel_size().first),              \
        PARAMLOG_NAMED("kernel_height", kernel_size().second), num_kernels(),                      \
        retain_internal_weights() PARAMLOG_ACL_IF_RECENT_(, weight_format())
#include <paramlog/describe.h>

#if PARAMLOG_ACL_IS_RECENT_
#define PARAMLOG_VIEW WeightFormat, paramlog_weight_format, paramlog_acl_::view_weight_format
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT ConvolutionInfo, pad_stride_info, depth_multiplier, act_info, dilation
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    Conv2dInfo, conv_info, dilation, act_info, enable_fast_math, num_groups, weights_info
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    Conv3dInfo, stride, padding, act_info, dilation, round_type, enable_fast_math
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    Pooling3dLayerInfo, pool_type, pool_size, stride, padding, exclude_padding, is_global_pooling, \
        fp_mixed_precision, round_type
#include <paramlog/describe.h>
#endif

#define PARAMLOG_ENUM                                                                              \
    PoolingType, PARAMLOG_NAMED("max", PoolingType::MAX), PARAMLOG_NAMED("avg", PoolingType::AVG), \
        PARAMLOG_NAMED("l2", PoolingType::L2)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    PoolingLayerInfo, pool_type, pool_size, data_layout, pad_stride_info, exclude_padding,         \
        is_global_pooling,                                                                         \
        fp_mixed_precision PARAMLOG_ACL_IF_RECENT_(, use_inf_as_limit, use_kernel_indices)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    ROIPoolingLayerInfo, pooled_width(), pooled_height(), spatial_scale(), sampling_ratio()
#include <paramlog/describe.h>

/* Matrix multiplication and recurrent layers. */

#define PARAMLOG_STRUCT                                                                            \
    FullyConnectedLayerInfo, activation_info, weights_trained_layout, transpose_weights,           \
        are_weights_reshaped, retain_internal_weights PARAMLOG_ACL_IF_RECENT_(, enable_fast_math), \
        fp_mixed_precision
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    GEMMLowpOutputStageType, PARAMLOG_NAMED("none", GEMMLowpOutputStageType::NONE),                \
        PARAMLOG_NAMED("quantize_down", GEMMLowpOutputStageType::QUANTIZE_DOWN),                   \
        PARAMLOG_NAMED("quantize_down_fixedpoint",                                                 \
                       GEMMLowpOutputStageType::QUANTIZE_DOWN_FIXEDPOINT),                         \
        PARAMLOG_NAMED("quantize_down_float", GEMMLowpOutputStageType::QUANTIZE_DOWN_FLOAT)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    GEMMLowpOutputStageInfo, type, gemmlowp_offset, gemmlowp_multiplier, gemmlowp_shift,           \
        gemmlowp_min_bound, gemmlowp_max_bound, gemmlowp_multipliers, gemmlowp_shifts,             \
        gemmlowp_real_multiplier, is_quantized_per_channel, output_data_type
#include <paramlog/describe.h>

#if PARAMLOG_ACL_IS_RECENT_
#define PARAMLOG_STRUCT                                                                            \
    GEMMInfo, is_a_reshaped(), is_b_reshaped(), reshape_b_only_on_first_run(),                     \
        depth_output_gemm3d(), reinterpret_input_as_3d(), retain_internal_weights(),               \
        gemmlowp_output_stage(), fast_math(), fp_mixed_precision(), broadcast_bias(),              \
        PARAMLOG_NAMED("pretranspose_a", pretranspose_A()),                                        \
        PARAMLOG_NAMED("pretranspose_b", pretranspose_B()), activation_info(), fixed_format(),     \
        weight_format(), accumulate()
#else
#define PARAMLOG_STRUCT                                                                            \
    GEMMInfo, is_a_reshaped(), is_b_reshaped(), reshape_b_only_on_first_run(),                     \
        depth_output_gemm3d(), reinterpret_input_as_3d(), retain_internal_weights(),               \
        gemmlowp_output_stage(), fp_mixed_precision(), broadcast_bias(),                           \
        PARAMLOG_NAMED("pretranspose_b", pretranpose_B()), activation_info()
#endif
#include <paramlog/describe.h>

#if PARAMLOG_ACL_IS_RECENT_
#define PARAMLOG_STRUCT MatMulInfo, adj_lhs(), adj_rhs()
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT CpuMatMulSettings, fast_math(), fixed_format()
#include <paramlog/describe.h>
#endif

#define PARAMLOG_TEMPLATE class T_
#define PARAMLOG_STRUCT                                                                            \
    LSTMParams<T_>, input_to_input_weights(), recurrent_to_input_weights(),                        \
        cell_to_input_weights(), input_gate_bias(), cell_to_forget_weights(),                      \
        cell_to_output_weights(), projection_weights(), projection_bias(),                         \
        input_layer_norm_weights(), forget_layer_norm_weights(), cell_layer_norm_weights(),        \
        output_layer_norm_weights(), cell_clip(), projection_clip(), input_intermediate_scale(),   \
        forget_intermediate_scale(), cell_intermediate_scale(), output_intermediate_scale(),       \
        hidden_state_zero(), hidden_state_scale(), has_peephole_opt(), has_projection(),           \
        has_cifg_opt(), use_layer_norm()
#include <paramlog/describe.h>

/* Scaling, borders and conversion. */

#define PARAMLOG_VIEW PixelValue, paramlog_pixel_value, paramlog_acl_::view_pixel
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    InterpolationPolicy,                                                                           \
        PARAMLOG_NAMED("nearest_neighbor", InterpolationPolicy::NEAREST_NEIGHBOR),                 \
        PARAMLOG_NAMED("bilinear", InterpolationPolicy::BILINEAR),                                 \
        PARAMLOG_NAMED("area", InterpolationPolicy::AREA)
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    SamplingPolicy, PARAMLOG_NAMED("center", SamplingPolicy::CENTER),                              \
        PARAMLOG_NAMED("top_left", SamplingPolicy::TOP_LEFT)
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    BorderMode, PARAMLOG_NAMED("undefined", BorderMode::UNDEFINED),                                \
        PARAMLOG_NAMED("constant", BorderMode::CONSTANT),                                          \
        PARAMLOG_NAMED("replicate", BorderMode::REPLICATE)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    ScaleKernelInfo, interpolation_policy, border_mode, constant_border_value, sampling_policy,    \
        use_padding, align_corners PARAMLOG_ACL_IF_RECENT_(, data_layout)
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    PaddingMode, PARAMLOG_NAMED("constant", PaddingMode::CONSTANT),                                \
        PARAMLOG_NAMED("reflect", PaddingMode::REFLECT),                                           \
        PARAMLOG_NAMED("symmetric", PaddingMode::SYMMETRIC)
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    ConvertPolicy, PARAMLOG_NAMED("wrap", ConvertPolicy::WRAP),                                    \
        PARAMLOG_NAMED("saturate", ConvertPolicy::SATURATE)
#include <paramlog/describe.h>

/* Reductions and Fourier transforms. */

#define PARAMLOG_ENUM                                                                              \
    ReductionOperation, PARAMLOG_NAMED("arg_idx_max", ReductionOperation::ARG_IDX_MAX),            \
        PARAMLOG_NAMED("arg_idx_min", ReductionOperation::ARG_IDX_MIN),                            \
        PARAMLOG_NAMED("mean_sum", ReductionOperation::MEAN_SUM),                                  \
        PARAMLOG_NAMED("prod", ReductionOperation::PROD),                                          \
        PARAMLOG_NAMED("sum_square", ReductionOperation::SUM_SQUARE),                              \
        PARAMLOG_NAMED("sum", ReductionOperation::SUM),                                            \
        PARAMLOG_NAMED("min", ReductionOperation::MIN),                                            \
        PARAMLOG_NAMED("max", ReductionOperation::MAX)
#include <paramlog/describe.h>

#define PARAMLOG_ENUM                                                                              \
    FFTDirection, PARAMLOG_NAMED("forward", FFTDirection::Forward),                                \
        PARAMLOG_NAMED("inverse", FFTDirection::Inverse)
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT FFT1DInfo, axis, direction
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT FFT2DInfo, axis0, axis1, direction
#include <paramlog/describe.h>

/* Detection. */

#define PARAMLOG_STRUCT                                                                            \
    PriorBoxLayerInfo, min_sizes(), variances(), offset(), flip(), clip(), max_sizes(),            \
        aspect_ratios(), img_size(), steps()
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    BoundingBoxTransformInfo, img_width(), img_height(), scale(), apply_scale(), weights(),        \
        correct_transform_coords(), bbox_xform_clip()
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    GenerateProposalsInfo, im_width(), im_height(), im_scale(), spatial_scale(),                   \
        PARAMLOG_NAMED("pre_nms_top_n", pre_nms_topN()),                                           \
        PARAMLOG_NAMED("post_nms_top_n", post_nms_topN()), nms_thres(), min_size(),                \
        values_per_roi()
#include <paramlog/describe.h>

#define PARAMLOG_VIEW                                                                              \
    DetectionPostProcessLayerInfo, paramlog_detection_post_process_layer_info,                     \
        paramlog_acl_::view_post_process
#include <paramlog/describe.h>

} // namespace arm_compute

#endif
