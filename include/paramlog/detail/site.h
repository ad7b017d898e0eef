/* What the public macros expand to when logging is on: a static site, one load and branch, and the
 * capture of its values. docs/inside-macros.md follows one call through all the stages.
 *
 * In outline, PARAMLOG(a, b) is:
 *
 *     ({
 *         static struct paramlog_site_ site = {..., "a, b"};
 *         if (paramlog_is_wanted_(&site, PARAMLOG_INFO)) {
 *             PARAMLOG_WRITE_(site, PARAMLOG_INFO, 2, a, b);
 *         }
 *     })
 *
 * A new public macro needs a definition both here and in off.h, and a use in off.c, any_compiler.c,
 * every_macro.c and name_clashes.sh of tests/macros.
 *
 * Parameters that recur:
 *     written    the text of the arguments before macro expansion, from which keys are made
 *     skipped    how many items at the start of `written` are no values, such as a level
 *     count      the number of values. A macro whose name ends in _OF_N_ is the second step of
 *                another, and gets it as one token that can be pasted */
#ifndef PARAMLOG_DETAIL_SITE_H
#define PARAMLOG_DETAIL_SITE_H
#pragma GCC system_header

#include <paramlog/detail/abi.h>
#include <paramlog/detail/file_state.h>
#include <paramlog/detail/inline/choice.h>
#include <paramlog/detail/no_jump.h>
#include <paramlog/detail/pp/each.h>
#include <paramlog/detail/pp/outputs.h>
#include <paramlog/detail/pp/wrappers.h>

/* A file names its logger with a macro of this name, which it may define and undefine anywhere.
 * Wherever there is no such macro, a site finds this variable. */
#pragma push_macro("PARAMLOG_LOGGER")
#ifdef PARAMLOG_LOGGER /* counts as a use, for -Wunused-macros */
#undef PARAMLOG_LOGGER
#endif
PARAMLOG_FILE_VARIABLE_(static const char, PARAMLOG_LOGGER)[] __attribute__((__unused__)) = "";
#pragma pop_macro("PARAMLOG_LOGGER")

#ifdef __cplusplus
#define PARAMLOG_IN_CXX_ 1
#define PARAMLOG_ONLY_IN_CXX_(...) __VA_ARGS__
#else
#define PARAMLOG_IN_CXX_ 0
#define PARAMLOG_ONLY_IN_CXX_(...)
#endif

/* The library's own files have no sites, and so need no unit. */
#ifndef PARAMLOG_NO_SITES_
PARAMLOG_FILE_VARIABLE_(static struct paramlog_unit_, paramlog_this_unit_) = {PARAMLOG_IN_CXX_, 0,
                                                                              0, 0};

/* The lowest priority open to programs, so that it runs after the module's other destructors. */
__attribute__((__destructor__(101))) static void paramlog_unload_(void)
{
    paramlog_close_unit_(PARAMLOG_REACH_(&paramlog_this_unit_));
}
#endif

/* What the compiler can tell about a call's level, which may be a constant or not. */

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

/* Declares the site `name`. The text of a call that is compiled out is left out of the program. */
#define PARAMLOG_SITE_(name, role, level, written, skipped, count, ...)                            \
    PARAMLOG_EXPECT_LEVEL_(level);                                                                 \
    PARAMLOG_STATIC_SITE_(name, PARAMLOG_COMPILED_IN_(level), role, skipped, count, written,       \
                          #__VA_ARGS__)
/* clang-format off */
#define PARAMLOG_SITE_VALUE_(function, signature, neighbour, compiled_in, role, skipped, count,    \
                             written, expanded)                                                    \
    {PARAMLOG_REACH_(&paramlog_this_unit_), 0, role, skipped, count, __LINE__, 0, 0,               \
     PARAMLOG_LINKS_, function, __FILE__, PARAMLOG_REACH_(PARAMLOG_LOGGER),                        \
     compiled_in ? written : "", compiled_in ? expanded : "",                                     \
     PARAMLOG_ONLY_IN_CXX_(signature, neighbour)}
/* clang-format on */

/* The second half of paramlog_is_wanted_, for code that is to be small. */
PARAMLOG_ONE_COPY_ int paramlog_confirm_(struct paramlog_site_ *site, int level)
{
    const unsigned char threshold = __atomic_load_n(&site->threshold, __ATOMIC_RELAXED);
    return threshold ? level >= threshold : paramlog_wanted_(site, level);
}

/* All that an idle site runs. The threshold starts as 0, which every level passes, so the first
 * call asks the library; that sets it, and sets it again when a setting changes. Relaxed: it
 * publishes nothing. A level that is too high counts as the highest, so that it cannot pass `off`.
 */
static inline __attribute__((__always_inline__)) int
paramlog_is_wanted_(struct paramlog_site_ *site, int level)
{
    const unsigned char threshold = __atomic_load_n(&site->threshold, __ATOMIC_RELAXED);
    level = level < PARAMLOG_ERROR ? level : (int)PARAMLOG_ERROR;
    return __builtin_expect(level >= threshold, 0) &&
           (PARAMLOG_FOR_SIZE_ ? paramlog_confirm_(site, level)
                               : threshold || paramlog_wanted_(site, level));
}

/* Each language defines:
 *     PARAMLOG_STATIC_SITE_, PARAMLOG_STATIC_COUNTER_    state that lasts from call to call
 *     PARAMLOG_UNSHARED_SITE_    the same, for a site that no other file may use
 *     PARAMLOG_RUNNING_    false while the compiler evaluates the code
 *     PARAMLOG_LINKS_      see c/waiting.h
 *     PARAMLOG_PASS_       hands the values to a function of the library
 *     PARAMLOG_WRITE_      makes a line of them, if it can on the inline path
 *     PARAMLOG_KEEP_       stores an output until the exit
 *     PARAMLOG_CALL_ and PARAMLOG_DESCRIBE_ */
#ifdef __cplusplus
#include <paramlog/detail/cxx/call.h>
#include <paramlog/detail/cxx/capture.h>
#include <paramlog/detail/cxx/descriptor.h>
#include <paramlog/detail/cxx/values.h>
#else
#include <paramlog/detail/c/call.h>
#include <paramlog/detail/c/capture.h>
#include <paramlog/detail/c/descriptor.h>
#include <paramlog/detail/c/values.h>
#define PARAMLOG_STATIC_SITE_(name, ...)                                                           \
    PARAMLOG_ALLOW_STATIC_ static struct paramlog_site_ name PARAMLOG_END_QUIET_ PARAMLOG_TIGHT_ = \
        PARAMLOG_SITE_VALUE_(__func__, 0, 0, __VA_ARGS__)
#define PARAMLOG_UNSHARED_SITE_ PARAMLOG_STATIC_SITE_
#define PARAMLOG_STATIC_COUNTER_(T, name) static T name
#define PARAMLOG_RUNNING_ 1
#endif

/* `level` is the expression, which is not evaluated here, and `value` its value. */
#define PARAMLOG_WANTED_(site, level, value)                                                       \
    (PARAMLOG_COMPILED_IN_(level) && (int)(value) >= (int)(PARAMLOG_MIN_LEVEL) &&                  \
     PARAMLOG_RUNNING_ && paramlog_is_wanted_(&site, value))

/* Logs the values if their level is wanted and `condition`, which may declare a counter, then
 * holds. The block ends in an expression because clang takes no other in a constexpr function. */
#define PARAMLOG_LINE_(role, level, condition, written, skipped, ...)                              \
    PARAMLOG_LINE_OF_N_(role, level, condition, written, skipped, PARAMLOG_COUNT_(__VA_ARGS__),    \
                        __VA_ARGS__)
#define PARAMLOG_LINE_OF_N_(role, level, condition, written, skipped, count, ...)                  \
    __extension__({                                                                                \
        PARAMLOG_SITE_(paramlog_here_, role, level, written, skipped, count, __VA_ARGS__);         \
        const int paramlog_level_ = (level);                                                       \
        if (PARAMLOG_WANTED_(paramlog_here_, level, paramlog_level_) &&                            \
            PARAMLOG_ALLOW_STATIC_(condition) PARAMLOG_END_QUIET_) {                               \
            PARAMLOG_WRITE_(paramlog_here_, paramlog_level_, count, __VA_ARGS__);                  \
        }                                                                                          \
        (void)0;                                                                                   \
    })

#define PARAMLOG_LOG_(written, ...)                                                                \
    PARAMLOG_LINE_(PARAMLOG_ROLE_LINE_, PARAMLOG_INFO, 1, written, 0, __VA_ARGS__)
#define PARAMLOG_AT_(written, level, ...)                                                          \
    PARAMLOG_LINE_(PARAMLOG_ROLE_LINE_, level, 1, written, 1, __VA_ARGS__)
#define PARAMLOG_MSG_(level, written, ...)                                                         \
    PARAMLOG_LINE_(PARAMLOG_ROLE_MESSAGE_, level, 1, written, 0, __VA_ARGS__)
#define PARAMLOG_IF_NEW_(written, level, ...)                                                      \
    PARAMLOG_LINE_(PARAMLOG_ROLE_IF_NEW_, level, 1, written, 1, __VA_ARGS__)
#define PARAMLOG_ONCE_(written, level, ...)                                                        \
    PARAMLOG_LINE_(PARAMLOG_ROLE_LINE_, level, PARAMLOG_FIRST_TIME_, written, 1, __VA_ARGS__)
#define PARAMLOG_EVERY_(level_and_written, n, ...)                                                 \
    PARAMLOG_LINE_(PARAMLOG_ROLE_LINE_, PARAMLOG_FIRST_ level_and_written, PARAMLOG_NTH_TIME_(n),  \
                   PARAMLOG_SECOND_ level_and_written, 1, __VA_ARGS__)
#define PARAMLOG_EVERY_MS_(level_and_written, ms, ...)                                             \
    PARAMLOG_LINE_(PARAMLOG_ROLE_LINE_, PARAMLOG_FIRST_ level_and_written, PARAMLOG_DUE_(ms),      \
                   PARAMLOG_SECOND_ level_and_written, 1, __VA_ARGS__)

/* Relaxed: these counters publish nothing. */
#define PARAMLOG_FIRST_TIME_                                                                       \
    __extension__({                                                                                \
        PARAMLOG_STATIC_COUNTER_(int, paramlog_done_);                                             \
        !__atomic_load_n(&paramlog_done_, __ATOMIC_RELAXED) &&                                     \
            !__atomic_exchange_n(&paramlog_done_, 1, __ATOMIC_RELAXED);                            \
    })
#define PARAMLOG_NTH_TIME_(n)                                                                      \
    __extension__({                                                                                \
        PARAMLOG_STATIC_COUNTER_(size_t, paramlog_calls_);                                         \
        const size_t paramlog_period_ = (size_t)(n);                                               \
        paramlog_period_ < 2 ||                                                                    \
            __atomic_fetch_add(&paramlog_calls_, 1, __ATOMIC_RELAXED) % paramlog_period_ == 0;     \
    })
#define PARAMLOG_DUE_(ms)                                                                          \
    __extension__({                                                                                \
        PARAMLOG_STATIC_COUNTER_(struct paramlog_period_, paramlog_running_);                      \
        paramlog_is_due_(&paramlog_running_, (int64_t)(ms));                                       \
    })

#define PARAMLOG_PRINTF_(level, ...)                                                               \
    __extension__({                                                                                \
        PARAMLOG_SITE_(paramlog_here_, PARAMLOG_ROLE_MESSAGE_, level, "msg", 0, 1, msg);           \
        const int paramlog_level_ = (level);                                                       \
        if (PARAMLOG_WANTED_(paramlog_here_, level, paramlog_level_)) {                            \
            paramlog_printf_(&paramlog_here_, paramlog_level_, __VA_ARGS__);                       \
        }                                                                                          \
        (void)0;                                                                                   \
    })

/* A scope is a variable, and this is its cleanup function: the compiler calls it as the block ends.
 */
static inline void paramlog_leave_(const struct paramlog_scope_ *scope)
{
    if (PARAMLOG_COMPILED_IN_(PARAMLOG_INFO) && scope->exit) {
        paramlog_exit_(scope, 0, 0);
    }
}

/* The entry is an initialiser too. C++ would evaluate that of a const int as it compiles. */
#define PARAMLOG_SCOPE_(written, ...)                                                              \
    PARAMLOG_NO_JUMP_(PARAMLOG_JOIN_(paramlog_no_jump_past_scope_, __COUNTER__))                   \
    PARAMLOG_SCOPE_OF_N_(PARAMLOG_JOIN_(paramlog_scope_, __COUNTER__), written,                    \
                         PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_SCOPE_OF_N_(scope, written, count, ...)                                           \
    PARAMLOG_IF_OUTPUTS_(PARAMLOG_DECLARE_OUTPUTS_, PARAMLOG_NOTHING_, count, __VA_ARGS__)         \
    (PARAMLOG_PASTE_(scope, _kept_), count, __VA_ARGS__) PARAMLOG_ALLOW_STATIC_                    \
        __attribute__((__cleanup__(paramlog_leave_)))                                              \
        PARAMLOG_END_QUIET_ struct paramlog_scope_ scope = {0, 0, 0, 0, 0, 0, 0, 0};               \
    __attribute__((__unused__)) int PARAMLOG_PASTE_(scope, _entered_) = __extension__({            \
        PARAMLOG_ENTRY_SITE_(paramlog_here_, written, 0, PARAMLOG_INPUTS_(count, __VA_ARGS__));    \
        PARAMLOG_EXIT_SITE_(paramlog_exit_site_, 0, "", 0, count, __VA_ARGS__);                    \
        if (PARAMLOG_WANTED_(paramlog_here_, PARAMLOG_INFO, PARAMLOG_INFO)) {                      \
            PARAMLOG_IF_OUTPUTS_(PARAMLOG_KEEP_OUTPUTS_, PARAMLOG_NOTHING_, count, __VA_ARGS__)    \
            (scope, PARAMLOG_PASTE_(scope, _kept_), count, __VA_ARGS__)                            \
            {                                                                                      \
                PARAMLOG_ENTER_(scope, PARAMLOG_INPUTS_(count, __VA_ARGS__));                      \
            }                                                                                      \
        }                                                                                          \
        0;                                                                                         \
    })
#define PARAMLOG_ENTER_(scope, ...)                                                                \
    PARAMLOG_PASS_(paramlog_open_scope_,                                                           \
                   (PARAMLOG_THIS_CALL_, &scope, &paramlog_here_, &paramlog_exit_site_),           \
                   PARAMLOG_COUNT_(__VA_ARGS__), __VA_ARGS__)

#define PARAMLOG_TO_STRING_(buffer, size, x)                                                       \
    __extension__({                                                                                \
        PARAMLOG_SITE_(paramlog_here_, PARAMLOG_ROLE_TO_STRING_, PARAMLOG_ERROR, "", 0, 1, );      \
        char *const paramlog_buffer_ = (buffer);                                                   \
        PARAMLOG_PASS_(paramlog_format_, (&paramlog_here_, paramlog_buffer_, (size)), 1, x);       \
    })

#endif
