/* What the public macros expand to when logging is off.
 *
 * Arguments go to a function that is never called and never defined. So the compiler checks them
 * and counts them as used, and even at -O0 emits nothing. */
#ifndef PARAMLOG_DETAIL_OFF_H
#define PARAMLOG_DETAIL_OFF_H
#pragma GCC system_header

#include <paramlog/detail/no_jump.h>

/* To #if, a word such as ON or true is 0. The compiler proper rejects it. */
#ifdef __cplusplus
/* It looks at the text, as g++ would not say where an undeclared word is used. */
#define PARAMLOG_TEXT_(x) #x
#define PARAMLOG_IS_WORD_(x) (PARAMLOG_TEXT_(x)[0] >= 'A')
static_assert(!PARAMLOG_IS_WORD_(PARAMLOG_ENABLED), "paramlog: define PARAMLOG_ENABLED as 1 or 0");
#else
_Static_assert(!(PARAMLOG_ENABLED), "paramlog: define PARAMLOG_ENABLED as 1 or 0");
#endif

#ifdef __cplusplus
extern "C++" {
/* As when logging is on, it takes an object of a class by reference and any other by value. */
struct paramlog_ignored_ {
    template <class T_, char (*)[!__is_class(T_) && !__is_union(T_)] = nullptr>
    PARAMLOG_ANYWHERE_ paramlog_ignored_(T_)
    {
    }
    template <class T_, int (*)[__is_class(T_) || __is_union(T_)] = nullptr>
    PARAMLOG_ANYWHERE_ paramlog_ignored_(const T_ &)
    {
    }
};
template <size_t N_> PARAMLOG_ANYWHERE_ int paramlog_never_(const paramlog_ignored_ (&)[N_]);
}
#define PARAMLOG_UNCALLED_(...) (0 && __VA_ARGS__)
#define PARAMLOG_ZERO_(...) PARAMLOG_UNCALLED_(::paramlog_never_({0, __VA_ARGS__}))
#else
int paramlog_never_(int first, ...);
/* The block takes compound literals with it. In the caller's, GCC at -O0 would give them stack. */
#define PARAMLOG_UNCALLED_(...) (0 && __extension__({ __VA_ARGS__; }))
#define PARAMLOG_ZERO_(...) PARAMLOG_UNCALLED_(paramlog_never_(0 __VA_OPT__(, ) __VA_ARGS__))
#endif
PARAMLOG_ANYWHERE_ int paramlog_never_printf_(int level, const char *format, ...)
    __attribute__((__format__(__printf__, 2, 3)));

/* PARAMLOG_ZERO_ above is the constant 0, whatever its arguments. This is the same without a value.
 */
#define PARAMLOG_IGNORE_(...) ((void)PARAMLOG_ZERO_(__VA_ARGS__))

#define PARAMLOG_LOG_(written, ...) PARAMLOG_IGNORE_(__VA_ARGS__)
#define PARAMLOG_AT_(written, level, ...) PARAMLOG_IGNORE_(level __VA_OPT__(, ) __VA_ARGS__)
#define PARAMLOG_MSG_(level, written, ...) PARAMLOG_IGNORE_(level, __VA_ARGS__)
#define PARAMLOG_ONCE_ PARAMLOG_AT_
#define PARAMLOG_IF_NEW_ PARAMLOG_AT_
#define PARAMLOG_EVERY_(level_and_written, ...)                                                    \
    (PARAMLOG_IGNORE_(PARAMLOG_FIRST_ level_and_written), PARAMLOG_AT_(~, __VA_ARGS__))
#define PARAMLOG_EVERY_MS_ PARAMLOG_EVERY_
#define PARAMLOG_PRINTF_(level, ...)                                                               \
    ((void)PARAMLOG_UNCALLED_(paramlog_never_printf_(level, __VA_ARGS__)))
#define PARAMLOG_CALL_(written, fn, ...) fn(__VA_ARGS__)

#define PARAMLOG_UNIQUE_(n) PARAMLOG_UNIQUE_NAME_(n)
#define PARAMLOG_UNIQUE_NAME_(n) paramlog_unused##n##_
#ifdef __cplusplus
#define PARAMLOG_ENTRY_ PARAMLOG_LOG_
#else
/* A declaration, as it is when logging is on. */
#define PARAMLOG_ENTRY_(written, ...)                                                              \
    __extension__ enum { PARAMLOG_UNIQUE_(__COUNTER__) = PARAMLOG_ZERO_(__VA_ARGS__) }
#endif
#define PARAMLOG_SCOPE_(written, ...)                                                              \
    PARAMLOG_NO_JUMP_(PARAMLOG_UNIQUE_(__COUNTER__)) PARAMLOG_ENTRY_(written, __VA_ARGS__)

#ifdef __NVCC__
/* It garbles a list in braces that holds another, when it writes the code for the host. */
#define PARAMLOG_COUNTED_(form, pointer, count) ((void)sizeof((count) + 0), (pointer))
#else
#define PARAMLOG_COUNTED_(form, pointer, count) (PARAMLOG_IGNORE_(count), (pointer))
#endif
#define PARAMLOG_UNFOLLOWED_(pointer) (pointer)
#define PARAMLOG_AS_TEXT_(pointer) (pointer)
#define PARAMLOG_AS_HEX_(x) (x)
#define PARAMLOG_RENAMED_(key, x) (x)

/* Keeps the function of a view or a printer from being reported as unused. */
#define PARAMLOG_MENTION_(as, ...)                                                                 \
    static inline __attribute__((__unused__)) void PARAMLOG_UNIQUE_(__COUNTER__)(void)             \
    {                                                                                              \
        as(__VA_ARGS__);                                                                           \
        (void)paramlog_function_;                                                                  \
    }
/* The type picks one of a set of overloads. */
#define PARAMLOG_AS_VIEW_(T, U, fn)                                                                \
    PARAMLOG_BARE_(U) (*paramlog_function_)(const PARAMLOG_BARE_(T) *) = fn
#define PARAMLOG_AS_PRINTER_(T, fn)                                                                \
    int (*paramlog_function_)(char *, size_t, const PARAMLOG_BARE_(T) *) = fn

static inline PARAMLOG_ANYWHERE_ __attribute__((__always_inline__)) int
paramlog_empty_string_(char *buffer, size_t size)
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
