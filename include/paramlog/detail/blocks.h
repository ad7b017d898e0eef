/* A part of <paramlog/tensor.h>: logs the padded shape and the strides of a blocked tensor. They
 * are a view of the optional member `blocking`, so other tensors pay one test for them. */
#ifndef PARAMLOG_DETAIL_BLOCKS_H
#define PARAMLOG_DETAIL_BLOCKS_H

#if PARAMLOG_LOGS_
/* The type by which the member `blocking` finds its view. */
typedef struct paramlog_blocking_ {
    const char *text;
} paramlog_blocking_;

typedef struct paramlog_blocks_ {
    int32_t rank; /* 0 if the description is not valid */
    int64_t padded_shape[PARAMLOG_MAX_RANK];
    int64_t outer_strides[PARAMLOG_MAX_RANK];
} paramlog_blocks_;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
void paramlog_measure_blocks_(paramlog_blocks_ *blocks, const paramlog_tensor_info *info);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

static inline paramlog_blocks_ paramlog_view_blocks_(const paramlog_blocking_ *member)
{
    const void *info = (const char *)member - offsetof(paramlog_tensor_info, blocking);
    paramlog_blocks_ blocks;
    paramlog_measure_blocks_(&blocks, (const paramlog_tensor_info *)info);
    return blocks;
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_blocks_, PARAMLOG_OPTIONAL(PARAMLOG_SHAPE(padded_shape, rank)),                       \
        PARAMLOG_OPTIONAL(PARAMLOG_ARRAY(outer_strides, rank))
#include <paramlog/describe.h>

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW paramlog_blocking_, paramlog_blocks_, paramlog_view_blocks_
#include <paramlog/describe.h>
#endif

#endif
