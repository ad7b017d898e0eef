/* Arm Compute Library's own classes, under the keys of the built-in types. It also brings
 * <paramlog/acl.h> and <paramlog/values.h>, whose macros take an ITensor. Include it before any
 * other header of paramlog.
 *
 *     ARM_COMPUTE_LOG_PARAMS(input, conv_info);
 *     input.shape=2x224x224x3 input.dtype=f32 input.layout=nhwc conv_info.stride_x=2 ...
 *
 * With logging off it includes nothing of that library. */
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
