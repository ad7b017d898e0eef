/* paramlog's fields as printf formats, each with the values for it. */
#ifndef BENCH_PRINTF_FORMATS_H
#define BENCH_PRINTF_FORMATS_H

#include "workloads.h"

#include <inttypes.h>

#define BOOL_NAME(value) ((value) ? "true" : "false")

#define SCALARS_FORMAT "layer=%d size=%d scale=%g\n"
#define SCALARS_VALUES(c) (c)->layer, (c)->size, (c)->scale

/* clang-format off */
#define TENSOR_FORMAT(key)                                                                         \
    key ".shape=%" PRId64 "x%" PRId64 "x%" PRId64 "x%" PRId64 " " key ".dtype=%s "                 \
    key ".layout=%s " key ".quantization.scale=[%g] " key ".quantization.offset=[%d] "             \
    key ".quantization.axis=%d "
#define TENSOR_VALUES(t)                                                                           \
    (t)->shape[0], (t)->shape[1], (t)->shape[2], (t)->shape[3], dtype_name((t)->dtype),            \
    layout_name((t)->layout), (double)(t)->scale, (t)->offset, (t)->axis

#define CONV_FORMAT                                                                                \
    TENSOR_FORMAT("input") TENSOR_FORMAT("weights") TENSOR_FORMAT("biases")                        \
    TENSOR_FORMAT("output")                                                                        \
    "conv_info.stride_x=%u conv_info.stride_y=%u conv_info.pad_left=%u conv_info.pad_right=%u "    \
    "conv_info.pad_top=%u conv_info.pad_bottom=%u conv_info.round=%s "                             \
    "dilation.width=%zu dilation.height=%zu "                                                      \
    "act_info.activation=%s act_info.a=%g act_info.b=%g act_info.enabled=%s "                      \
    "enable_fast_math=%s num_groups=%u\n"
#define CONV_VALUES(c)                                                                             \
    TENSOR_VALUES((c)->flat[0]), TENSOR_VALUES((c)->flat[1]), TENSOR_VALUES((c)->flat[2]),         \
    TENSOR_VALUES((c)->flat[3]),                                                                   \
    (c)->conv_info.stride_x, (c)->conv_info.stride_y, (c)->conv_info.pad_left,                     \
    (c)->conv_info.pad_right, (c)->conv_info.pad_top, (c)->conv_info.pad_bottom,                   \
    round_name((c)->conv_info.round), (c)->dilation.width, (c)->dilation.height,                   \
    activation_name((c)->act_info.activation), (double)(c)->act_info.a, (double)(c)->act_info.b,   \
    BOOL_NAME((c)->act_info.enabled), BOOL_NAME((c)->enable_fast_math), (c)->num_groups
/* clang-format on */

#endif
