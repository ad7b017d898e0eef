/* Every built-in type that needs no other library. A file that needs few of them compiles faster
 * with their own headers.
 *
 * The operators' types, field names and defaults follow Arm Compute Library. An all-zero value is
 * safe to log, and a type whose usual values are not all zero has an initialiser,
 * PARAMLOG_<TYPE>_DEFAULT. A list `x` is a pointer with its length in `x_count`, and may be empty.
 * An enumerator prints in lower case without its prefix, and a value with no name as its number. */
#ifndef PARAMLOG_NN_H
#define PARAMLOG_NN_H

#include <paramlog/activation.h>
#include <paramlog/conv.h>
#include <paramlog/convert.h>
#include <paramlog/data_layout.h>
#include <paramlog/data_type.h>
#include <paramlog/detection.h>
#include <paramlog/fft.h>
#include <paramlog/format.h>
#include <paramlog/gemm.h>
#include <paramlog/geometry.h>
#include <paramlog/lstm.h>
#include <paramlog/normalization.h>
#include <paramlog/pad_stride.h>
#include <paramlog/padding.h>
#include <paramlog/pixel.h>
#include <paramlog/pooling.h>
#include <paramlog/quantization.h>
#include <paramlog/reduction.h>
#include <paramlog/scale.h>
#include <paramlog/sequence.h>
#include <paramlog/tensor.h>
#include <paramlog/tensor_details.h>
#include <paramlog/weight_format.h>
#include <paramlog/window.h>

#endif
