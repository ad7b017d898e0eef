/* Conditions that explain themselves when they fail.
 *
 *     if (!PARAMLOG_CHECK_LE(groups, channels, layer)) {
 *         return -EINVAL;
 *     }
 *     ... level=error ... msg="check failed: groups <= channels" groups=8 channels=3 layer=conv1
 *
 * A check is true if its condition holds, in every build, and evaluates each operand once. Further
 * arguments, up to 60, are as PARAMLOG's, and are evaluated only when the failure is logged. With
 * logging off, a check needs no library and leaves no message in the program.
 *
 * A check stands inside a function. An operand with a comma outside round brackets, such as a
 * compound literal, goes in round brackets. In C++, a check that holds is a constant expression if
 * its operands are, except for those on tensors and permutations. With logging on, one that fails
 * is not. */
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

/* PARAMLOG_CHECK_EQ(a, b, further...) and so on.
 *
 * Numbers compare by value, so -1 is less than 1U, and 16777217 is greater than 16777216.0F. An
 * integer is rounded only if long double cannot hold it, as beyond 2^53 on 32-bit Arm. With a NaN,
 * only _NE holds. Pointers, char * too, are compared and logged as addresses; for text, write
 * PARAMLOG_CHECK(strcmp(a, b) == 0, a, b). C++ objects compare with their own operators. */
#define PARAMLOG_CHECK_EQ(...) PARAMLOG_COMPARISON_(eq, ==, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_NE(...) PARAMLOG_COMPARISON_(ne, !=, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_LT(...) PARAMLOG_COMPARISON_(lt, <, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_LE(...) PARAMLOG_COMPARISON_(le, <=, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_GT(...) PARAMLOG_COMPARISON_(gt, >, (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_GE(...) PARAMLOG_COMPARISON_(ge, >=, (__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_NOT_NULL(pointer, further...): in C++ it takes smart pointers too. */
#define PARAMLOG_CHECK_NOT_NULL(...) PARAMLOG_PRESENCE_((__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_ONE_OF(x, (first, second, ...), further...): x equals a member of the set. */
#define PARAMLOG_CHECK_ONE_OF(...) PARAMLOG_MEMBERSHIP_((__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_SAME_SHAPE(a, b, further...) and so on. Each of a and b is a paramlog_tensor, a
 * paramlog_tensor_info or a pointer to one. For a type of your own, pass what its view returns.
 *
 * SAME_SHAPE   The ranks and extents are equal. Extents go by position, whatever the layouts.
 * SAME_DTYPE   The dtype and the type_name are equal. An info has no type_name, and a compiler with
 *              neither C11 nor GNU C takes a pointer to a tensor for one to an info.
 * SAME_LAYOUT  The layout and the text of `blocking` are equal. Strides and padding may differ.
 * NO_LARGER    The ranks are equal, and no extent of a exceeds that of b.
 *
 * The line of a failure has fault.cause, which is one of these:
 *
 * null_pointer             An operand is NULL.
 * unreadable               With logging on and pointers=check, an operand cannot be read.
 * rank                     The ranks differ, or are not 0 to 8.
 * extent                   fault.dim is the first dimension at fault, counted from 0.
 * dtype, layout, blocking  That member differs. */
#define PARAMLOG_CHECK_SAME_SHAPE(...)                                                             \
    PARAMLOG_RELATION_(paramlog_same_shape_, " has the shape of ", (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_SAME_DTYPE(...)                                                             \
    PARAMLOG_RELATION_(paramlog_same_dtype_, " has the dtype of ", (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_SAME_LAYOUT(...)                                                            \
    PARAMLOG_RELATION_(paramlog_same_layout_, " has the layout of ", (__VA_ARGS__), ##__VA_ARGS__, )
#define PARAMLOG_CHECK_NO_LARGER(...)                                                              \
    PARAMLOG_RELATION_(paramlog_no_larger_, " is no larger than ", (__VA_ARGS__), ##__VA_ARGS__, )

/* PARAMLOG_CHECK_PERMUTATION(order, n, further...): the first n integers of `order`, an array or a
 * pointer, are 0 to n - 1 in some order. fault.cause is `unreadable`, or one of these:
 *
 * null_pointer  `order` is NULL, and n is not 0.
 * count         n is negative, over 64, or more than the array holds.
 * repeated      The entry at fault.index has fault.axis a second time.
 * out_of_range  The entry at fault.index is not 0 to n - 1.
 *
 * With the last two, fault.missing is the lowest axis that no entry has. */
#define PARAMLOG_CHECK_PERMUTATION(...) PARAMLOG_PERMUTATION_((__VA_ARGS__), ##__VA_ARGS__, )
#endif

#endif
