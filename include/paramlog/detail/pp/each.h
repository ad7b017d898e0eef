/* Counting macro arguments, and walking them. The preprocessor has no loops, so both use the
 * generated tables of each_table.h. */
#ifndef PARAMLOG_DETAIL_PP_EACH_H
#define PARAMLOG_DETAIL_PP_EACH_H
#pragma GCC system_header

#include <paramlog/detail/pp/each_table.h>
#include <paramlog/detail/pp/split.h>

/* Turns warnings off between the two. gcc is silent about a system header's macros; clang is not.
 */
#ifdef __clang__
#define PARAMLOG_QUIET_                                                                            \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Weverything\"")
/* The same for two warnings only. In a C function that is `inline` but not `static`, each file's
 * copy of the function has a site of its own, which does no harm. */
#define PARAMLOG_ALLOW_STATIC_                                                                     \
    _Pragma("clang diagnostic push")                                                               \
        _Pragma("clang diagnostic ignored \"-Wstatic-local-in-inline\"")                           \
            _Pragma("clang diagnostic ignored \"-Wstatic-in-inline\"")
#define PARAMLOG_END_QUIET_ _Pragma("clang diagnostic pop")
#else
#define PARAMLOG_QUIET_
#define PARAMLOG_ALLOW_STATIC_
#define PARAMLOG_END_QUIET_
#endif

/* PASTE joins two tokens as they are written. JOIN expands them first. */
#define PARAMLOG_PASTE_(a, b) a##b
#define PARAMLOG_JOIN_(a, b) PARAMLOG_PASTE_(a, b)

/* The number of arguments, as one token. They are put in front of a countdown, and push it to the
 * right by their number; PICK then takes what stands at a fixed position. With a table of 3:
 *
 *     PICK(a, b, 3, 2, 1, 0)    the fourth is 2
 *
 * A long table is slow to expand, so there are two: FEW for up to 32 arguments, and one for 512. */
#define PARAMLOG_COUNT_(...)                                                                       \
    PARAMLOG_JOIN_(PARAMLOG_COUNT_IF_, PARAMLOG_ARE_FEW_(__VA_ARGS__))(__VA_ARGS__ __VA_OPT__(, ))
#define PARAMLOG_COUNT_IF_1(...) PARAMLOG_FEW_PICK_FROM_(__VA_ARGS__ PARAMLOG_FEW_COUNTDOWN_)
#define PARAMLOG_COUNT_IF_0(...) PARAMLOG_PICK_FROM_(__VA_ARGS__ PARAMLOG_COUNTDOWN_)
#define PARAMLOG_FEW_PICK_FROM_(...) PARAMLOG_FEW_PICK_(__VA_ARGS__)
#define PARAMLOG_PICK_FROM_(...) PARAMLOG_PICK_(__VA_ARGS__)
/* With empty arguments in place of the countdown, PICK finds nothing unless the list is too long.
 */
#define PARAMLOG_ARE_FEW_(...)                                                                     \
    PARAMLOG_IS_EMPTY_(PARAMLOG_FEW_PICK_FROM_(__VA_ARGS__ PARAMLOG_FEW_EMPTY_ARGUMENTS_))

/* 1 if PARAMLOG_COUNT_ can count the arguments, and otherwise 0. */
#define PARAMLOG_AT_MOST_MAX_(...)                                                                 \
    PARAMLOG_JOIN_(PARAMLOG_FITS_IF_, PARAMLOG_ARE_FEW_(__VA_ARGS__))(__VA_ARGS__)
#define PARAMLOG_FITS_IF_1(...) 1
#define PARAMLOG_FITS_IF_0(...)                                                                    \
    PARAMLOG_IS_EMPTY_(PARAMLOG_PICK_FROM_(__VA_ARGS__ PARAMLOG_EMPTY_ARGUMENTS_))
/* Two steps, since GCC 9 decides __VA_OPT__ before it has expanded the arguments. */
#define PARAMLOG_IS_EMPTY_(...) PARAMLOG_IS_EMPTY_AS_IT_IS_(__VA_ARGS__)
#define PARAMLOG_IS_EMPTY_AS_IT_IS_(...) PARAMLOG_FIRST_(__VA_OPT__(0, ) 1, ~)

/* For #if: whether a type is followed by at least one item, and no more than can be counted. */
#define PARAMLOG_LIST_FITS_(...) PARAMLOG_REST_FITS_(__VA_ARGS__)
#define PARAMLOG_REST_FITS_(T, ...)                                                                \
    (!PARAMLOG_IS_EMPTY_(__VA_ARGS__) && PARAMLOG_AT_MOST_MAX_(__VA_ARGS__))

/* Expands m(context, i, rest, x) for each x. `i` counts down to 1, and `rest` is i - 1, which the
 * preprocessor could not work out:
 *
 *     PARAMLOG_EACH_(2, m, c, a, b)    m(c, 2, 1, a) m(c, 1, 0, b)
 */
#define PARAMLOG_EACH_(count, m, context, ...)                                                     \
    PARAMLOG_PASTE_(PARAMLOG_EACH_, count)(m, context, __VA_ARGS__)

#endif
