/* What the public macros expand to when logging is off.
 *
 * Arguments go to a function that is never called and never defined. So the compiler checks them
 * and counts them as used, and even at -O0 emits nothing. All that is not under
 * PARAMLOG_GNU_ or a compiler's name is ISO C99 and C++11. That holds for whatever else is compiled
 * when PARAMLOG_LOGS_ is 0: an extension, #pragma GCC too, stands behind a name from compiler.h.
 *
 * GNU C puts the call behind `0 &&`, with __VA_OPT__ for no arguments. Other compilers get the same
 * or sizeof, of a function with no prototype, or in C++ a list in braces. They find that a call has
 * no arguments from pp/short_table.h, whose macros stay below ISO C's 127 parameters. */
#ifndef PARAMLOG_DETAIL_OFF_H
#define PARAMLOG_DETAIL_OFF_H

#include <paramlog/detail/compiler.h>
#if PARAMLOG_GCC_OR_CLANG_
#pragma GCC system_header
#endif

#include <paramlog/detail/printf_like.h>
#if !PARAMLOG_GNU_
#include <paramlog/detail/pp/short_table.h>
#endif
#if PARAMLOG_GNU_ || defined(__clang__)
#include <paramlog/detail/no_jump.h>
#else
#define PARAMLOG_NO_JUMP_(name)
#endif

/* To #if, a word such as ON or true is 0. The compiler proper rejects it. */
#ifdef __cplusplus
/* It looks at the text, as g++ would not say where an undeclared word is used. */
#define PARAMLOG_TEXT_(x) #x
#define PARAMLOG_IS_WORD_(x) (PARAMLOG_TEXT_(x)[0] >= 'A')
static_assert(!PARAMLOG_IS_WORD_(PARAMLOG_ENABLED), "paramlog: define PARAMLOG_ENABLED as 1 or 0");
#elif PARAMLOG_GNU_
_Static_assert(!(PARAMLOG_ENABLED), "paramlog: define PARAMLOG_ENABLED as 1 or 0");
#elif !PARAMLOG_ENABLED
typedef char paramlog_define_PARAMLOG_ENABLED_as_1_or_0_[(PARAMLOG_ENABLED) ? -1 : 1];
#endif

#ifdef __cplusplus
extern "C++" {
#if PARAMLOG_GCC_OR_CLANG_ || defined(_MSC_VER)
#define PARAMLOG_IS_CLASS_(T) (__is_class(T) || __is_union(T))
#else
#include <type_traits>
#define PARAMLOG_IS_CLASS_(T) (std::is_class<T>::value || std::is_union<T>::value)
#endif
template <bool> struct paramlog_if_ {
};
template <> struct paramlog_if_<true> {
    typedef int type;
};
/* As when logging is on, it takes an object of a class by reference and any other by value. */
struct paramlog_ignored_ {
    template <class T_, typename paramlog_if_<!PARAMLOG_IS_CLASS_(T_)>::type = 0>
    PARAMLOG_ANYWHERE_ paramlog_ignored_(T_)
    {
    }
    template <class T_, typename paramlog_if_<PARAMLOG_IS_CLASS_(T_)>::type = 0>
    PARAMLOG_ANYWHERE_ paramlog_ignored_(const T_ &)
    {
    }
};
#if defined(__NVCC__) && PARAMLOG_GNU_
/* nvcc garbles a list in braces when it writes the code for the host, so here each argument has a
 * parameter. */
#define PARAMLOG_THRICE_(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
PARAMLOG_ANYWHERE_ int paramlog_never_(
    PARAMLOG_THRICE_(PARAMLOG_THRICE_(PARAMLOG_THRICE_(PARAMLOG_THRICE_(paramlog_ignored_ = 0)))));
#define PARAMLOG_ZERO_(...) PARAMLOG_UNCALLED_(::paramlog_never_(0 __VA_OPT__(, ) __VA_ARGS__))
#else
template <size_t N_> PARAMLOG_ANYWHERE_ int paramlog_never_(const paramlog_ignored_ (&)[N_]);
#define PARAMLOG_ZERO_(...) PARAMLOG_UNCALLED_(::paramlog_never_({0, __VA_ARGS__}))
#endif
}
#define PARAMLOG_UNCALLED_(...) (0 && __VA_ARGS__)
#else
#if PARAMLOG_GNU_
/* The block takes compound literals with it. In the caller's, GCC at -O0 would give them stack. */
#define PARAMLOG_UNCALLED_(...) (0 && __extension__({ __VA_ARGS__; }))
#elif defined(_MSC_VER) || defined(__clang__)
/* To these, a name that is only under sizeof may be unused. */
#define PARAMLOG_UNCALLED_(...) (0 && __VA_ARGS__)
#else
#define PARAMLOG_UNCALLED_(...) (0 && sizeof(__VA_ARGS__))
#endif

#if PARAMLOG_GNU_ || (defined(__clang__) && __clang_major__ >= 12) ||                              \
    (defined(__STDC_VERSION__) && __STDC_VERSION__ > 201710L)
int paramlog_never_(int first, ...);
#define PARAMLOG_ZERO_(...) PARAMLOG_UNCALLED_(paramlog_never_(0 __VA_OPT__(, ) __VA_ARGS__))
#else
/* Before C23, only a function without a prototype takes any arguments or none. */
int paramlog_never_();
#define PARAMLOG_ZERO_(...) PARAMLOG_UNCALLED_(paramlog_never_(__VA_ARGS__))
#endif
#endif
PARAMLOG_ANYWHERE_ int paramlog_never_printf_(int level, const char *format, ...)
    PARAMLOG_PRINTF_LIKE_(2, 3);

/* PARAMLOG_ZERO_ above is the constant 0, whatever its arguments. This is the same without a value.
 */
#define PARAMLOG_IGNORE_(...) ((void)PARAMLOG_ZERO_(__VA_ARGS__))

#define PARAMLOG_LOG_(written, ...) PARAMLOG_IGNORE_(__VA_ARGS__)
#define PARAMLOG_AT_ PARAMLOG_LOG_
#define PARAMLOG_MSG_(level, written, ...) PARAMLOG_IGNORE_(level, __VA_ARGS__)
#define PARAMLOG_ONCE_ PARAMLOG_AT_
#define PARAMLOG_IF_NEW_ PARAMLOG_AT_
#define PARAMLOG_EVERY_(level_and_written, ...)                                                    \
    PARAMLOG_IGNORE_(PARAMLOG_FIRST_ level_and_written, __VA_ARGS__)
#define PARAMLOG_EVERY_MS_ PARAMLOG_EVERY_
#define PARAMLOG_PRINTF_(level, ...)                                                               \
    ((void)PARAMLOG_UNCALLED_(paramlog_never_printf_(level, __VA_ARGS__)))

#define PARAMLOG_CALL_WITH_(fn, ...) PARAMLOG_RESCAN_(fn(__VA_ARGS__))
#if PARAMLOG_GNU_
#define PARAMLOG_CALL_(written, ...)                                                               \
    PARAMLOG_SPLIT_CALL_(PARAMLOG_CALL_WITH_, __VA_ARGS__ PARAMLOG_COMMA_UNLESS_(__VA_ARGS__, )())
#else
/* The table gives the macro for a function alone, or the one for a function with arguments. */
#define PARAMLOG_CALL_(written, ...)                                                               \
    PARAMLOG_CALL_BY_(PARAMLOG_CHOOSE_CALL_(__VA_ARGS__, PARAMLOG_CALLS_), (__VA_ARGS__))
#define PARAMLOG_CHOOSE_CALL_(...) PARAMLOG_RESCAN_(PARAMLOG_PICK_(__VA_ARGS__))
#define PARAMLOG_CALL_BY_(m, arguments) m arguments
#define PARAMLOG_CALL_ALONE_(fn) fn()
#endif

#ifdef __COUNTER__
#define PARAMLOG_UNIQUE_ PARAMLOG_NUMBERED_(__COUNTER__)
#else
#define PARAMLOG_UNIQUE_ PARAMLOG_NUMBERED_(__LINE__)
#endif
#define PARAMLOG_NUMBERED_(n) PARAMLOG_UNIQUE_NAME_(n)
#define PARAMLOG_UNIQUE_NAME_(n) paramlog_unused##n##_

/* In C it is a declaration, as it is when logging is on. */
#ifdef __cplusplus
#define PARAMLOG_ENTRY_ PARAMLOG_LOG_
#elif PARAMLOG_GNU_
#define PARAMLOG_ENTRY_(written, ...)                                                              \
    __extension__ enum { PARAMLOG_UNIQUE_ = PARAMLOG_ZERO_(__VA_ARGS__) }
#else
#define PARAMLOG_ENTRY_(written, ...) enum { PARAMLOG_UNIQUE_ = sizeof PARAMLOG_ZERO_(__VA_ARGS__) }
#endif
#define PARAMLOG_SCOPE_(written, ...)                                                              \
    PARAMLOG_NO_JUMP_(PARAMLOG_UNIQUE_) PARAMLOG_ENTRY_(written, __VA_ARGS__)

#define PARAMLOG_COUNTED_(form, pointer, count) (PARAMLOG_IGNORE_(count), (pointer))
#define PARAMLOG_AS_OUTPUT_(text, x) (x)
#define PARAMLOG_UNFOLLOWED_(pointer) (pointer)
#define PARAMLOG_AS_TEXT_(pointer) (pointer)
#define PARAMLOG_AS_HEX_(x) (x)
#define PARAMLOG_RENAMED_(key, x) (x)

/* Keeps the function of a view or a printer from being reported as unused. */
#ifdef __COUNTER__
#define PARAMLOG_MENTION_(as, ...)                                                                 \
    static inline PARAMLOG_ATTRIBUTE_((__unused__)) void PARAMLOG_UNIQUE_(void)                    \
    {                                                                                              \
        PARAMLOG_RESCAN_(as(__VA_ARGS__));                                                         \
        (void)paramlog_function_;                                                                  \
    }
#else
#define PARAMLOG_MENTION_(as,                                                                      \
                          ...) /* each would stand on the same line, and so have the same name */
#endif
/* The type picks one of a set of overloads. */
#define PARAMLOG_AS_VIEW_(T, U, fn)                                                                \
    PARAMLOG_BARE_(U) (*paramlog_function_)(const PARAMLOG_BARE_(T) *) = fn
#define PARAMLOG_AS_PRINTER_(T, fn)                                                                \
    int (*paramlog_function_)(char *, size_t, const PARAMLOG_BARE_(T) *) = fn

static inline PARAMLOG_ANYWHERE_
    PARAMLOG_ATTRIBUTE_((__always_inline__)) int paramlog_empty_string_(char *buffer, size_t size)
{
    if (size > 0) {
        buffer[0] = '\0';
    }
    return 0;
}
#define PARAMLOG_TO_STRING_(buffer, size, x)                                                       \
    (PARAMLOG_IGNORE_(x), paramlog_empty_string_(buffer, size))

/* The functions are for code that takes their address, as atexit(paramlog_flush) does. */
static inline void paramlog_flush(void) {}
static inline int paramlog_set(const char *key, const char *value)
{
    (void)key;
    (void)value;
    return 0;
}
static inline int paramlog_set_default(const char *key, const char *value)
{
    return paramlog_set(key, value);
}
static inline int paramlog_set_callback(paramlog_callback *callback, void *user)
{
    (void)callback;
    (void)user;
    return 0;
}
#define paramlog_flush() ((void)0)
#define paramlog_set(key, value) ((int)PARAMLOG_ZERO_(key, value))
#define paramlog_set_default(key, value) ((int)PARAMLOG_ZERO_(key, value))
#define paramlog_set_callback(callback, user) ((int)PARAMLOG_ZERO_(callback, user))

#endif
