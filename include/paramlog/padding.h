/* Elements added around data. */
#ifndef PARAMLOG_PADDING_H
#define PARAMLOG_PADDING_H

#include <stddef.h>
#include <stdint.h>

/* The padding of one dimension, in elements. */
typedef struct paramlog_padding_info {
    uint32_t before;
    uint32_t after;
} paramlog_padding_info;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_padding_info, before, after
#include <paramlog/describe.h>

/* One entry for each dimension. */
typedef struct paramlog_padding_list {
    const paramlog_padding_info *values;
    size_t count;
} paramlog_padding_list;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_padding_list, PARAMLOG_NAMED("", PARAMLOG_ARRAY(values, count))
#include <paramlog/describe.h>

typedef enum paramlog_padding_mode {
    PARAMLOG_PADDING_CONSTANT,
    PARAMLOG_PADDING_REFLECT,
    PARAMLOG_PADDING_SYMMETRIC
} paramlog_padding_mode;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_padding_mode, PARAMLOG_PADDING_CONSTANT, PARAMLOG_PADDING_REFLECT,                    \
        PARAMLOG_PADDING_SYMMETRIC
#include <paramlog/describe.h>

#endif
