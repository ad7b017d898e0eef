/* What the checks expand to, with logging on, and in GNU C with logging off too.
 *
 * A public macro passes its arguments twice: in brackets, as `all`, and after `, ##`, which keeps
 * them from being expanded, so that each one's text is still as it was written. */
#ifndef PARAMLOG_DETAIL_CHECK_H
#define PARAMLOG_DETAIL_CHECK_H
#pragma GCC system_header

#include <paramlog/detail/check_faults.h>
#include <paramlog/detail/pp/members.h>

#define PARAMLOG_CONDITION_(all, condition, ...)                                                   \
    PARAMLOG_CHECK_ONE_(PARAMLOG_IF_TRUE_, #condition, #__VA_ARGS__, PARAMLOG_SPREAD_ all)
#define PARAMLOG_PRESENCE_(all, pointer, ...)                                                      \
    PARAMLOG_CHECK_ONE_(PARAMLOG_IF_PRESENT_, #pointer " != NULL", #pointer "," #__VA_ARGS__,      \
                        PARAMLOG_SPREAD_ all)
#define PARAMLOG_COMPARISON_(name, op, all, a, b, ...)                                             \
    PARAMLOG_CHECK_TWO_(PARAMLOG_IF_COMPARES_, (paramlog_##name##_, op), #a " " #op " " #b,        \
                        #a "," #b "," #__VA_ARGS__, PARAMLOG_SPREAD_ all)
#define PARAMLOG_MEMBERSHIP_(all, x, set, ...)                                                     \
    PARAMLOG_CHECK_TWO_(PARAMLOG_IF_AMONG_, ~, #x " is one of " #set, #x "," #__VA_ARGS__,         \
                        PARAMLOG_SPREAD_ all)
#define PARAMLOG_RELATION_(judge, words, all, a, b, ...)                                           \
    PARAMLOG_CHECK_TWO_(PARAMLOG_IF_RELATED_, judge, #a words #b,                                  \
                        "fault," #a "," #b "," #__VA_ARGS__, PARAMLOG_SPREAD_ all)
#define PARAMLOG_PERMUTATION_(all, order, n, ...)                                                  \
    PARAMLOG_CHECK_TWO_(PARAMLOG_IF_PERMUTES_, ~, #order " is a permutation",                      \
                        "fault," #order "," #n "," #__VA_ARGS__, PARAMLOG_SPREAD_ all)

/* These expand to m([how,] n, message, keys, operands..., further...). `n` is a prefix for names
 * that no check inside an operand has. */
#define PARAMLOG_CHECK_ONE_(m, claim, keys, ...)                                                   \
    PARAMLOG_CHECK_WITH_(m, PARAMLOG_CHECK_PREFIX_(__COUNTER__), "check failed: " claim,           \
                         "msg," keys, __VA_ARGS__ PARAMLOG_COMMA_UNLESS_(__VA_ARGS__, )())
#define PARAMLOG_CHECK_TWO_(...) PARAMLOG_CHECK_PAIR_(__VA_ARGS__)
#define PARAMLOG_CHECK_PAIR_(m, how, claim, keys, a, ...)                                          \
    PARAMLOG_CHECK_WITH_(m, how, PARAMLOG_CHECK_PREFIX_(__COUNTER__), "check failed: " claim,      \
                         "msg," keys, a, __VA_ARGS__ PARAMLOG_COMMA_UNLESS_(__VA_ARGS__, )())
#define PARAMLOG_CHECK_WITH_(m, ...) m(__VA_ARGS__)
#define PARAMLOG_CHECK_PREFIX_(number) PARAMLOG_CHECK_NAME_(number)
#define PARAMLOG_CHECK_NAME_(number) paramlog_check##number##_

/* PARAMLOG_FAILED_(keys, (msg, operands...), (message, values...), further...) is a statement that
 * logs the failure. The operands only lend their text to the values, which are at hand already.
 * It is no constant expression, or C++ would fold `const bool ok = ...` and lose the line.
 * PARAMLOG_OPERAND_ takes the wrapper, if any, off an operand. */
#if PARAMLOG_LOGS_
#define PARAMLOG_OPERAND_(x) (PARAMLOG_EXPRESSION_(x))
#define PARAMLOG_FAILED_(keys, operands, values, ...)                                              \
    PARAMLOG_LOG_FAILURE_(keys, (PARAMLOG_SPREAD_ values __VA_OPT__(, ) __VA_ARGS__),              \
                          PARAMLOG_SPREAD_ operands __VA_OPT__(, ) __VA_ARGS__)
#define PARAMLOG_LOG_FAILURE_(keys, values, ...)                                                   \
    PARAMLOG_FAILURE_OF_N_(keys, PARAMLOG_COUNT_ values, values, __VA_ARGS__)
#define PARAMLOG_FAILURE_OF_N_(keys, count, values, ...)                                           \
    do {                                                                                           \
        PARAMLOG_SITE_(paramlog_here_, PARAMLOG_ROLE_MESSAGE_, PARAMLOG_ERROR, keys, 0, count,     \
                       __VA_ARGS__);                                                               \
        if (PARAMLOG_COMPILED_IN_(PARAMLOG_ERROR) &&                                               \
            paramlog_is_wanted_(&paramlog_here_, PARAMLOG_ERROR)) {                                \
            PARAMLOG_PASS_FAILURE_(count, PARAMLOG_SPREAD_ values);                                \
        }                                                                                          \
    } while (0)
#define PARAMLOG_PASS_FAILURE_(count, ...)                                                         \
    PARAMLOG_PASS_(paramlog_write_, (&paramlog_here_, PARAMLOG_ERROR), count, __VA_ARGS__)
#else
#define PARAMLOG_OPERAND_(x) (x)
#define PARAMLOG_FAILED_(keys, operands, values, ...) PARAMLOG_IGNORE_(__VA_ARGS__)
#endif

/* The end of a check's block: its value, and the report if that is false. The report is part of the
 * same full expression as `holds`, so that in C++ the operands' temporaries outlive it. */
#define PARAMLOG_VERDICT_(n, holds, ...)                                                           \
    const bool n##passed = __builtin_expect(holds, 1) || __extension__({                           \
                               PARAMLOG_FAILED_(__VA_ARGS__);                                      \
                               false;                                                              \
                           });                                                                     \
    n##passed

#define PARAMLOG_IF_TRUE_(n, message, keys, condition, ...)                                        \
    __extension__({                                                                                \
        PARAMLOG_VERDICT_(n, (condition) ? true : false, keys, (msg), (message), __VA_ARGS__);     \
    })

/* Each language has its own way to hold operands, and so its own PARAMLOG_IF_ for the rest. */
#ifdef __cplusplus
#include <paramlog/detail/cxx/check.h>
#else
#include <paramlog/detail/c/check.h>
#endif

#endif
