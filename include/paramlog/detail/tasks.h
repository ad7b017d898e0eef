/* What the macros of <paramlog/values.h> expand to: an ordinary site with its own entry point. */
#ifndef PARAMLOG_DETAIL_TASKS_H
#define PARAMLOG_DETAIL_TASKS_H
#pragma GCC system_header

#include <paramlog.h>

#if PARAMLOG_ENABLED
enum paramlog_task_ { PARAMLOG_TASK_STATS_, PARAMLOG_TASK_GRID_, PARAMLOG_TASK_DUMP_ };

/* As paramlog_write_, with the tensor as the first value. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((__visibility__("default"))) void
    paramlog_values_(struct paramlog_site_ *site, int level, int task,
                     const struct paramlog_ref_ *refs, const void *const *values);

#define PARAMLOG_TASK_(task, level, written, ...)                                                  \
    PARAMLOG_COUNTED_TASK_(PARAMLOG_TASK_##task, level, written, PARAMLOG_COUNT_(__VA_ARGS__),     \
                           __VA_ARGS__)
#define PARAMLOG_COUNTED_TASK_(task, level, written, count, ...)                                   \
    __extension__({                                                                                \
        PARAMLOG_NEEDS_TENSOR_(count);                                                             \
        PARAMLOG_SITE_(paramlog_here_, PARAMLOG_ROLE_LINE_, level, written, 0, count,              \
                       __VA_ARGS__);                                                               \
        const int paramlog_level_ = (level);                                                       \
        if (PARAMLOG_WANTED_(paramlog_here_, level, paramlog_level_)) {                            \
            PARAMLOG_PASS_(paramlog_values_, (&paramlog_here_, paramlog_level_, task), count,      \
                           __VA_ARGS__);                                                           \
        }                                                                                          \
        (void)0;                                                                                   \
    })
#ifdef __cplusplus
#define PARAMLOG_NEEDS_TENSOR_(count) static_assert(count > 0, "paramlog: this takes a tensor")
#else
#define PARAMLOG_NEEDS_TENSOR_(count) _Static_assert(count > 0, "paramlog: this takes a tensor")
#endif
#else
#define PARAMLOG_TASK_(task, level, written, ...) PARAMLOG_IGNORE_(level, __VA_ARGS__)
#endif

#endif
