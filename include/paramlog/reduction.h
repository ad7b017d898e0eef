/* Reductions along an axis. */
#ifndef PARAMLOG_REDUCTION_H
#define PARAMLOG_REDUCTION_H

typedef enum paramlog_reduction_operation {
    PARAMLOG_REDUCE_ARG_IDX_MAX,
    PARAMLOG_REDUCE_ARG_IDX_MIN,
    PARAMLOG_REDUCE_MEAN_SUM,
    PARAMLOG_REDUCE_PROD,
    PARAMLOG_REDUCE_SUM_SQUARE,
    PARAMLOG_REDUCE_SUM,
    PARAMLOG_REDUCE_MIN,
    PARAMLOG_REDUCE_MAX
} paramlog_reduction_operation;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_reduction_operation, PARAMLOG_REDUCE_ARG_IDX_MAX, PARAMLOG_REDUCE_ARG_IDX_MIN,        \
        PARAMLOG_REDUCE_MEAN_SUM, PARAMLOG_REDUCE_PROD, PARAMLOG_REDUCE_SUM_SQUARE,                \
        PARAMLOG_REDUCE_SUM, PARAMLOG_REDUCE_MIN, PARAMLOG_REDUCE_MAX
#include <paramlog/describe.h>

#endif
