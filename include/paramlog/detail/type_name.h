/* A part of <paramlog/tensor.h>: logs a tensor that has a type_name as its info, with that name as
 * the dtype. It hangs on an optional member, so other tensors do not run it. */
#ifndef PARAMLOG_DETAIL_TYPE_NAME_H
#define PARAMLOG_DETAIL_TYPE_NAME_H

#if PARAMLOG_LOGS_
typedef struct paramlog_renamed_info_ {
    paramlog_tensor_info info;
    const char *dtype;
} paramlog_renamed_info_;

static inline paramlog_renamed_info_ paramlog_view_type_name_(const paramlog_type_name_ *member)
{
    const char *tensor = (const char *)member - offsetof(paramlog_tensor, type_name_);
    paramlog_renamed_info_ renamed;
    /* As bytes: the tensor may be a packed member. */
    __builtin_memcpy(&renamed.info, tensor, sizeof renamed.info);
    __builtin_memcpy(&renamed.dtype, tensor + offsetof(paramlog_tensor, type_name),
                     sizeof renamed.dtype);
    return renamed;
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_renamed_info_, PARAMLOG_NAMED("shape", PARAMLOG_SHAPE(info.shape, info.rank)), dtype, \
        PARAMLOG_NAMED("layout", info.layout),                                                     \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("strides", PARAMLOG_ARRAY(info.strides, info.rank))),     \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("quantization", info.quantization)),                      \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("offset", info.offset)),                                  \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("padding", PARAMLOG_ARRAY(info.padding, info.rank))),     \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("blocking", info.blocking)),                              \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("", info.blocked_)),                                      \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("details", info.details))
#include <paramlog/describe.h>

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW paramlog_type_name_, paramlog_renamed_info_, paramlog_view_type_name_
#include <paramlog/describe.h>
#endif

#endif
