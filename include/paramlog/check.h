/* Conditions that explain themselves when they fail.
 *
 *     if (!PARAMLOG_CHECK_LE(groups, channels, layer)) {
 *         return -EINVAL;
 *     }
 *     ... level=error ... msg="check failed: groups <= channels" groups=8 channels=3 layer=conv1
 *
 * A check is true if its condition holds, in every build, and evaluates each operand once. Further
 * arguments are as PARAMLOG's, and are evaluated only when the failure is logged. */
#ifndef PARAMLOG_CHECK_H
#define PARAMLOG_CHECK_H

#include <paramlog/detail/compiler.h>
#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

#include <paramlog.h>

#if !PARAMLOG_LOGS_ && (defined(__cplusplus) || !PARAMLOG_GNU_)
#include <paramlog/detail/plain_check.h> /* the same macros as below */
#else
#include <paramlog/detail/check.h>

/* PARAMLOG_CHECK(condition, further...) */
#define PARAMLOG_CHECK(...) PARAMLOG_CONDITION_((__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_EQ(a, b, further...) and so on. Numbers compare by value, so -1 is less than 1U;
 * pointers, strings among them, compare by address. */
#define PARAMLOG_CHECK_EQ(...) PARAMLOG_COMPARISON_(eq, ==, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_NE(...) PARAMLOG_COMPARISON_(ne, !=, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_LT(...) PARAMLOG_COMPARISON_(lt, <, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_LE(...) PARAMLOG_COMPARISON_(le, <=, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_GT(...) PARAMLOG_COMPARISON_(gt, >, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_GE(...) PARAMLOG_COMPARISON_(ge, >=, (__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_NOT_NULL(pointer, further...) */
#define PARAMLOG_CHECK_NOT_NULL(...) PARAMLOG_PRESENCE_((__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_ONE_OF(x, (first, second, ...), further...): x equals a member of the set. */
#define PARAMLOG_CHECK_ONE_OF(...) PARAMLOG_MEMBERSHIP_((__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_SAME_SHAPE(a, b, further...) and so on. Each of a and b is a paramlog_tensor, a
 * paramlog_tensor_info or a pointer to one; NULL fails. NO_LARGER holds if the ranks are the same
 * and no extent of a exceeds that of b. */
#define PARAMLOG_CHECK_SAME_SHAPE(...)                                                             \
    PARAMLOG_RELATION_(paramlog_same_shape_, " has the shape of ", (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_SAME_DTYPE(...)                                                             \
    PARAMLOG_RELATION_(paramlog_same_dtype_, " has the dtype of ", (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_SAME_LAYOUT(...)                                                            \
    PARAMLOG_RELATION_(paramlog_same_layout_, " has the layout of ", (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_NO_LARGER(...)                                                              \
    PARAMLOG_RELATION_(paramlog_no_larger_, " is no larger than ", (__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_PERMUTATION(order, n, further...): the first n integers of `order`, an array or a
 * pointer, are 0 to n - 1 in some order. n is at most 64. */
#define PARAMLOG_CHECK_PERMUTATION(...) PARAMLOG_PERMUTATION_((__VA_ARGS__), ##__VA_ARGS__, )
#endif

#endif
