/* paramlog: logs a function's arguments by name, as one line.
 *
 *     PARAMLOG(input, stride, name);
 *     ts=... level=info pid=71 tid=71 func=configure caller=conv.c:7 input.shape=1x3 stride=2 ...
 *
 * Compile with -DPARAMLOG_ENABLED=1 and link libparamlog. Without that definition, everything here
 * compiles to nothing and needs no library.
 *
 * An argument is evaluated once if its line is wanted, and not at all otherwise. Its value, with
 * the strings and described structs that it points to, is copied before the macro returns. */
#ifndef PARAMLOG_H
#define PARAMLOG_H

#include <stddef.h>

/* The release that these headers are of. */
#define PARAMLOG_VERSION_MAJOR 0
#define PARAMLOG_VERSION_MINOR 3
#define PARAMLOG_VERSION_PATCH 0

#ifndef PARAMLOG_ENABLED
#define PARAMLOG_ENABLED 0
#endif
#include <paramlog/detail/device.h>
#include <paramlog/detail/pp/split.h>

typedef enum paramlog_level {
    PARAMLOG_TRACE = 1,
    PARAMLOG_DEBUG,
    PARAMLOG_INFO,
    PARAMLOG_WARN,
    PARAMLOG_ERROR
} paramlog_level;

/* Calls below this level are compiled out. */
#ifndef PARAMLOG_MIN_LEVEL
#define PARAMLOG_MIN_LEVEL PARAMLOG_TRACE
#endif

/* Receives a line of the `callback` output, NUL-terminated and without its newline. */
typedef void paramlog_callback(void *user, paramlog_level level, const char *line, size_t length);

/* PARAMLOG(arguments...): logs 0 to 64 arguments at PARAMLOG_INFO. */
#define PARAMLOG(...) PARAMLOG_LOG_("" #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_AT(level, arguments...): the same at another level. */
#define PARAMLOG_AT(...) PARAMLOG_SPLIT_(PARAMLOG_AT_, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_MSG(level, text, arguments...): adds msg=text. */
#define PARAMLOG_MSG(level, ...) PARAMLOG_MSG_(level, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_PRINTF(level, format, values...): msg= from a printf format. */
#define PARAMLOG_PRINTF(level, ...) PARAMLOG_PRINTF_(level, __VA_ARGS__)

/* For hot loops. Each counts per call site, over all threads.
 * PARAMLOG_ONCE(level, arguments...): logs the first time only.
 * PARAMLOG_EVERY(level, n, arguments...): logs the first time, and every nth after it.
 * PARAMLOG_EVERY_MS(level, ms, arguments...): logs at most once in so many milliseconds.
 * PARAMLOG_IF_NEW(level, arguments...): logs values that the site has not logged before. */
#define PARAMLOG_ONCE(...) PARAMLOG_SPLIT_(PARAMLOG_ONCE_, #__VA_ARGS__, __VA_ARGS__)
#define PARAMLOG_EVERY(level, ...)                                                                 \
    PARAMLOG_SPLIT_(PARAMLOG_EVERY_, (level, #__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_EVERY_MS(level, ...)                                                              \
    PARAMLOG_SPLIT_(PARAMLOG_EVERY_MS_, (level, #__VA_ARGS__), __VA_ARGS__)
#define PARAMLOG_IF_NEW(...) PARAMLOG_SPLIT_(PARAMLOG_IF_NEW_, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_ENTRY(arguments...): PARAMLOG as a declaration, for the top of a function in C that
 * allows no statement before its declarations. */
#define PARAMLOG_ENTRY(...) PARAMLOG_ENTRY_("" #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_SCOPE(arguments...): a declaration. Logs event=enter with the arguments now, and
 * event=exit with the duration when the block is left. */
#define PARAMLOG_SCOPE(...) PARAMLOG_SCOPE_("" #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_CALL(function, arguments...): the value of function(arguments...), in every build. Logs
 * event=enter with the arguments before the call, and event=exit with the result after it. */
#define PARAMLOG_CALL(...) PARAMLOG_SPLIT_(PARAMLOG_CALL_, #__VA_ARGS__, __VA_ARGS__)

/* Wrappers, for an argument of the macros above or a field in <paramlog/describe.h>:
 * `count` elements as [1,2,3]; the same as 1x2x3; a pointer that must not be followed; and any of
 * them under another key, which is a string literal. */
#define PARAMLOG_ARRAY(pointer, count) PARAMLOG_COUNTED_(LIST, pointer, count)
#define PARAMLOG_SHAPE(pointer, count) PARAMLOG_COUNTED_(SHAPE, pointer, count)
#define PARAMLOG_ADDRESS(pointer) PARAMLOG_UNFOLLOWED_(pointer)
#define PARAMLOG_NAMED(key, x) PARAMLOG_RENAMED_(key, x)

/* One more: a string of UTF-8, -16 or -32, by the size of its characters. It is for C, where
 * wchar_t, char16_t and char32_t are only other names of integers. */
#define PARAMLOG_TEXT(pointer) PARAMLOG_AS_TEXT_(pointer)

/* An integer as 0x1f. Around an array or a PARAMLOG_ARRAY, each item so, or bytes as 00ff1f. */
#define PARAMLOG_HEX(x) PARAMLOG_AS_HEX_(x)

/* For PARAMLOG_SCOPE and PARAMLOG_CALL: an output, which is read at the exit and logged on its
 * line. x is a variable, a pointer to one object, a list wrapper or a tensor. A tensor gives the
 * keys of PARAMLOG_DUMP. The count of a list may be a pointer to an integer, which is read at the
 * exit too.
 */
#define PARAMLOG_OUT(x) PARAMLOG_AS_OUTPUT_(#x, x)

/* Writes x as text, such as {width=3 height=3}. Like snprintf, it writes at most `size` bytes, NUL
 * included, and gives the length of the whole text as an int. */
#define paramlog_to_string(buffer, size, x) PARAMLOG_TO_STRING_(buffer, size, x)

#if PARAMLOG_LOGS_
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Changes a setting. Returns 0, or a negative errno value with the setting left as it was: -EINVAL
 * for a wrong key or value, -EDEADLK inside a callback, printer or view, or the error of opening a
 * text output's path, which it does at once. */
int paramlog_set(const char *key, const char *value);

/* The same, unless the environment or paramlog_set has set this key. */
int paramlog_set_default(const char *key, const char *value);

/* Names the function behind the output `callback`; NULL removes it. Earlier lines go to the earlier
 * function, which is not called again once this returns. Returns 0 or a negative errno value. */
int paramlog_set_callback(paramlog_callback *callback, void *user);

/* Returns once every earlier line, from any thread, is written. */
void paramlog_flush(void);

/* Only on bare metal, the program may define these. Any call may use them, in an interrupt too. */
uint64_t paramlog_clock_ns(void); /* since 1970, or since reset */
uint32_t paramlog_task_id(void);  /* what a line shows as tid */
/* Another task is inside the library. Lets it run and returns 1, or returns 0 to drop the line. */
int paramlog_task_wait(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#include <paramlog/detail/site.h>
/* Not const: C++ would then evaluate the initialiser as it compiles, which logs nothing. */
#define PARAMLOG_ENTRY_(written, ...)                                                              \
    __attribute__((__unused__)) int PARAMLOG_JOIN_(paramlog_entry_, __COUNTER__) =                 \
        (PARAMLOG_LOG_(written, __VA_ARGS__), 0)
#else
#include <paramlog/detail/off.h>
#endif

#endif
