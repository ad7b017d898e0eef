/* The checks as plain expressions, which log nothing. They are ISO C99 and C++11. */
#ifndef PARAMLOG_DETAIL_PLAIN_CHECK_H
#define PARAMLOG_DETAIL_PLAIN_CHECK_H

#include <paramlog/detail/compiler.h>
#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

#include <paramlog/detail/check_faults.h>
#include <paramlog/detail/pp/members.h>

#define PARAMLOG_CHECK(...) PARAMLOG_OF_ONE_(PARAMLOG_IS_TRUE_, __VA_ARGS__)
#define PARAMLOG_CHECK_EQ(...) PARAMLOG_OF_TWO_(PARAMLOG_COMPARE_, paramlog_eq_, __VA_ARGS__)
#define PARAMLOG_CHECK_NE(...) PARAMLOG_OF_TWO_(PARAMLOG_COMPARE_, paramlog_ne_, __VA_ARGS__)
#define PARAMLOG_CHECK_LT(...) PARAMLOG_OF_TWO_(PARAMLOG_COMPARE_, paramlog_lt_, __VA_ARGS__)
#define PARAMLOG_CHECK_LE(...) PARAMLOG_OF_TWO_(PARAMLOG_COMPARE_, paramlog_le_, __VA_ARGS__)
#define PARAMLOG_CHECK_GT(...) PARAMLOG_OF_TWO_(PARAMLOG_COMPARE_, paramlog_gt_, __VA_ARGS__)
#define PARAMLOG_CHECK_GE(...) PARAMLOG_OF_TWO_(PARAMLOG_COMPARE_, paramlog_ge_, __VA_ARGS__)
#define PARAMLOG_CHECK_NOT_NULL(...) PARAMLOG_OF_ONE_(PARAMLOG_IS_PRESENT_, __VA_ARGS__)
#define PARAMLOG_CHECK_ONE_OF(...) PARAMLOG_OF_TWO_(PARAMLOG_IS_AMONG_, ~, __VA_ARGS__)
#define PARAMLOG_CHECK_SAME_SHAPE(...)                                                             \
    PARAMLOG_OF_TWO_(PARAMLOG_RELATE_, paramlog_same_shape_, __VA_ARGS__)
#define PARAMLOG_CHECK_SAME_DTYPE(...)                                                             \
    PARAMLOG_OF_TWO_(PARAMLOG_RELATE_, paramlog_same_dtype_, __VA_ARGS__)
#define PARAMLOG_CHECK_SAME_LAYOUT(...)                                                            \
    PARAMLOG_OF_TWO_(PARAMLOG_RELATE_, paramlog_same_layout_, __VA_ARGS__)
#define PARAMLOG_CHECK_NO_LARGER(...)                                                              \
    PARAMLOG_OF_TWO_(PARAMLOG_RELATE_, paramlog_no_larger_, __VA_ARGS__)
#define PARAMLOG_CHECK_PERMUTATION(...) PARAMLOG_OF_TWO_(PARAMLOG_PERMUTES_, ~, __VA_ARGS__)

/* These expand to m([how,] operands...), and ignore the further arguments. The 0 is one more of
 * those, since ISO C wants an argument for every `...`. */
#define PARAMLOG_OF_ONE_(m, ...) PARAMLOG_RESCAN_(PARAMLOG_TAKE_ONE_(m, __VA_ARGS__, 0))
#define PARAMLOG_OF_TWO_(m, how, ...) PARAMLOG_RESCAN_(PARAMLOG_TAKE_TWO_(m, how, __VA_ARGS__, 0))
#define PARAMLOG_TAKE_ONE_(m, a, ...) (PARAMLOG_IGNORE_(__VA_ARGS__), m(a))
#define PARAMLOG_TAKE_TWO_(m, how, a, b, ...) (PARAMLOG_IGNORE_(__VA_ARGS__), m(how, a, b))

/* A check ends in a call, so that no compiler warns of a value that is not used. */
#ifdef __cplusplus
#include <paramlog/detail/cxx/conditions.h>

#define PARAMLOG_HELD_(x) ::paramlog_cxx_::operand((x))
#define PARAMLOG_IS_TRUE_(x) ::paramlog_cxx_::operand((x) ? true : false)
#define PARAMLOG_IS_PRESENT_(x) ::paramlog_cxx_::paramlog_ne_::holds(PARAMLOG_HELD_(x), nullptr)
#define PARAMLOG_COMPARE_(op, a, b)                                                                \
    ::paramlog_cxx_::compares<::paramlog_cxx_::op>(PARAMLOG_HELD_(a), PARAMLOG_HELD_(b))
#define PARAMLOG_IS_AMONG_(how, x, set)                                                            \
    ::paramlog_cxx_::is_among(PARAMLOG_HELD_(x)                                                    \
                                  PARAMLOG_EACH_MEMBER_(PARAMLOG_NEXT_MEMBER_, ~, set))
#define PARAMLOG_RELATE_(judge, a, b)                                                              \
    ::paramlog_cxx_::is_none(                                                                      \
        ::paramlog_cxx_::fault_of_tensors(judge, PARAMLOG_HELD_(a), PARAMLOG_HELD_(b)))
#define PARAMLOG_PERMUTES_(how, order, n)                                                          \
    ::paramlog_cxx_::is_none(::paramlog_cxx_::fault_of_order((order), (n)))
#else
#include <paramlog/detail/c/conditions.h>
#endif

#endif
