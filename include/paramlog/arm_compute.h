/* Arm Compute Library's own classes, under the keys of the built-in types. It also brings
 * <paramlog/acl.h> and <paramlog/values.h>, whose macros take an ITensor. Include it before any
 * other header of paramlog.
 *
 *     ARM_COMPUTE_LOG_PARAMS(input, conv_info);
 *     input.shape=2x224x224x3 input.dtype=f32 input.layout=nhwc conv_info.stride_x=2 ...
 *
 * With logging off it includes nothing of that library. These types print as follows:
 *
 * - ITensor, ITensorInfo and all derived from them, CLTensor too, print as tensors.
 * - TensorShape and ValidRegion print slowest first, as in NumPy.
 * - Coordinates, Strides, PermutationVector, PaddingList, Multiples and Window keep the library's
 *   order, fastest first, in which its `axis` arguments count too. PaddingList is only a name for
 *   std::vector<std::pair<uint32_t, uint32_t>>, so every such vector prints `before` and `after`.
 * - PadStrideInfo, GEMMInfo, LSTMParams and the others with a built-in type have its keys, less
 *   those that the release lacks. 24.11 adds GEMMInfo's accumulate, and QuantizationInfo's
 *   is_dynamic if it is set. Enums have the built-in names, or else their numbers.
 * - Conv3dInfo, Pooling3dLayerInfo, Size3D, Padding2D, Padding3D, MatMulInfo and CpuMatMulSettings
 *   have their fields, by the library's names.
 * - Status has error_code, such as ok or runtime_error, and error_description.
 * - ITensorPack has its size, and entries with an id and a tensor. Null tensors, and ids outside 0
 *   to 2047, count only in the size.
 * - PixelValue has its bits, since it does not record its type.
 * - Any other type prints its own text, from utils/TypePrinter.h.
 *
 * A tensor has `padding` if it is padded, and `strides` and `offset` where they say more, as for a
 * SubTensor. It has `details` if an element has several values, or if its shape is dynamic or its
 * values are not constant. It has `quantization` if its type is quantized, with no offset if that
 * is symmetric. Only a line with values calls buffer(), and the values leave out the padding.
 *
 * The library does not store the axis of the scales of qsymm8_per_channel, so it is the one whose
 * extent is their count. If several fit, it is the one that a convolution takes: the kernels of
 * weights with four dimensions, or the channels of those with three. Otherwise the line has
 * axis=-1, and error= in the place of values. So has any other type with several scales or offsets,
 * since a convolution applies each scale to its weights and a dequantization only the first. */
#ifndef PARAMLOG_ARM_COMPUTE_H
#define PARAMLOG_ARM_COMPUTE_H

/* This comes first, since it may turn logging on. */
#include <paramlog/acl.h>

#include <paramlog/values.h>

#if PARAMLOG_LOGS_ && defined(__cplusplus)
/* A class that has no counterpart among the built-in types prints through these. */
#include <utils/TypePrinter.h>

/* The library's headers do not state their version, so a header that came with release 24.04 stands
 * for it. Fields and enumerators that 20.08 lacks are written in this macro, with their commas. */
#if __has_include(<arm_compute/function_info/ScatterInfo.h>)
#define PARAMLOG_ACL_IS_RECENT_ 1
#define PARAMLOG_ACL_IF_RECENT_(...) __VA_ARGS__
#else
#define PARAMLOG_ACL_IS_RECENT_ 0
#define PARAMLOG_ACL_IF_RECENT_(...)
#endif

#include <paramlog/detail/arm_compute_operators.h>
#include <paramlog/detail/arm_compute_tensors.h>
#endif

#endif
