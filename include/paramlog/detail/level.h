/* What the compiler can tell about a call's level, which may be a constant or not. */
#ifndef PARAMLOG_DETAIL_LEVEL_H
#define PARAMLOG_DETAIL_LEVEL_H
#pragma GCC system_header

/* False only for a constant below PARAMLOG_MIN_LEVEL. */
#define PARAMLOG_COMPILED_IN_(level)                                                               \
    (__builtin_constant_p(level) ? (int)(level) >= (int)(PARAMLOG_MIN_LEVEL) : 1)

/* PARAMLOG_EXPECT_LEVEL_ rejects what is no integer, and a constant that is no level. Without it, a
 * call that forgets its level would take the first argument for one. */
#define PARAMLOG_BAD_LEVEL_ "paramlog: the first argument is a level, such as PARAMLOG_INFO"
/* In a static_assert, g++ wants a constant even to classify its type. `1 ? 0 : x` is one. */
#define PARAMLOG_IS_INTEGER_LEVEL_(level)                                                          \
    (__builtin_classify_type(1 ? 0 : (level) + 0) == __builtin_classify_type(0))
#define PARAMLOG_IN_RANGE_(level)                                                                  \
    ((long)(level) >= PARAMLOG_TRACE && (long)(level) <= PARAMLOG_ERROR)
#ifdef __cplusplus
#define PARAMLOG_EXPECT_LEVEL_(level)                                                              \
    static_assert(PARAMLOG_IS_INTEGER_LEVEL_(level) &&                                             \
                      (__builtin_constant_p(level) ? PARAMLOG_IN_RANGE_(level) : true),            \
                  PARAMLOG_BAD_LEVEL_)
#else
/* The range can be asserted only of a constant. (void *)(x * 0) is a null pointer constant just if
 * x is one, and only then does ?: take the type of its other branch, int *. Unlike
 * __builtin_constant_p, that does not depend on the optimiser. */
/* clang-format off */
#define PARAMLOG_EXPECT_LEVEL_(level)                                                              \
    _Static_assert(PARAMLOG_IS_INTEGER_LEVEL_(level) &&                                            \
                       _Generic(1 ? (void *)((__INTPTR_TYPE__)(level) * 0) : (int *)0,             \
                                int *: PARAMLOG_IN_RANGE_(level), default: 1),                     \
                   PARAMLOG_BAD_LEVEL_)
/* clang-format on */
#endif

#endif
