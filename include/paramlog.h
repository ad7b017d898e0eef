/* paramlog: logs a function's arguments by name, as one line.
 *
 *     PARAMLOG(input, stride, name);
 *     ts=... level=info pid=71 tid=71 func=configure caller=conv.c:7 input.shape=1x3 stride=2 ...
 *
 * Compile with -DPARAMLOG_ENABLED=1 and link libparamlog. Without that definition, everything here
 * compiles to nothing and needs no library.
 *
 * An argument is evaluated once if its line is wanted, and not at all otherwise. Its value, with
 * the strings and described structs that it points to, is copied before the macro returns. No macro
 * changes errno or the floating-point flags.
 *
 * Every name that the headers declare starts with paramlog or PARAMLOG, apart from the aliases of
 * <paramlog/acl.h> and <paramlog/ggml.h>. The static library also uses plg_. A name is private, and
 * can change in any release, if it ends in _ or if only <paramlog/detail/...> declares it. */
#ifndef PARAMLOG_H
#define PARAMLOG_H

#include <stddef.h>

/* The release of these headers, as integers for #if. Release 0.1 does not define them. */
#define PARAMLOG_VERSION_MAJOR 0
#define PARAMLOG_VERSION_MINOR 3
#define PARAMLOG_VERSION_PATCH 0

/* Define this as 1 before the first header of paramlog, best on the command line. With 0, arguments
 * are still compiled, but only PARAMLOG_CALL and the checks evaluate them. */
#ifndef PARAMLOG_ENABLED
#define PARAMLOG_ENABLED 0
#endif
#include <paramlog/detail/device.h>
#include <paramlog/detail/pp/split.h>

/* A call may choose its level at run time. */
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

/* PARAMLOG_LOGGER is yours to define, as a string literal. The calls below it, up to an #undef, add
 * it to their lines as logger=, which a filter can match. */

/* Receives a line of the `callback` output, NUL-terminated and without its newline. */
typedef void paramlog_callback(void *user, paramlog_level level, const char *line, size_t length);

/* PARAMLOG(arguments...): logs 0 to 64 arguments at PARAMLOG_INFO. */
#define PARAMLOG(...) PARAMLOG_LOG_("" #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_AT(level, arguments...): the same at another level. */
#define PARAMLOG_AT(...) PARAMLOG_SPLIT_(PARAMLOG_AT_, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_MSG(level, text, arguments...): adds msg=text. */
#define PARAMLOG_MSG(level, ...) PARAMLOG_MSG_(level, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_PRINTF(level, format, values...): msg= from a printf format, which the compiler checks
 * and the calling thread expands. As in printf, the string of a %ls is read without a test of its
 * pointer, and so is that of a %s after a numbered or unknown conversion such as %1$d. */
#define PARAMLOG_PRINTF(level, ...) PARAMLOG_PRINTF_(level, __VA_ARGS__)

/* For hot loops. Each counts per call site, over all threads, and only while its level is wanted.
 * None says how many calls it passed over.
 *
 * PARAMLOG_ONCE(level, arguments...) logs the first time only.
 *
 * PARAMLOG_EVERY(level, n, arguments...) logs the first time, and every nth time after it. If n is
 * 0 or 1, that is every time.
 *
 * PARAMLOG_EVERY_MS(level, ms, arguments...) logs the first time, and then when ms milliseconds
 * have passed since its last line. It reads a steady clock at each call, so setting the date does
 * not disturb it.
 *
 * PARAMLOG_IF_NEW(level, arguments...) logs values that the site has not logged before. It
 * evaluates its arguments every time, and compares a 64-bit hash of what the line would show. It
 * remembers about 8,000 sets of values, and logs any further ones each time. */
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
 * event=exit with the duration when the block is left, both at PARAMLOG_INFO. The exit is logged if
 * the entry was, even if the level has changed since.
 *
 * A goto or a case label cannot jump past a scope into the rest of its block. In C that is an error
 * with logging on or off, which gcc words as "jump into scope of identifier with variably modified
 * type". Put the scope above the jump, or in braces that end before the label.
 *
 * span_depth counts the thread's enclosing scopes that were logged, up to 65,535. Two kinds of
 * scope do not end in order:
 *
 * - One that longjmp skips has no exit. It stops counting at the thread's next entry that is no
 *   deeper in the stack. If that entry is over 4 KiB higher it could be a fiber's, so the skipped
 *   scope then counts until its place is entered again or, on Linux and Windows, overwritten. On
 *   bare metal, and where a sanitizer keeps variables off the stack, it counts until a scope around
 *   it ends.
 *
 * - One in a coroutine or a fiber may end late, or on another thread. Its exit has the span_id and
 *   span_depth of its entry, and its duration includes the time for which it was suspended. The
 *   library cannot see a switch. So the scope counts for the thread that entered it until it ends,
 *   or until one that this thread entered before it ends. */
#define PARAMLOG_SCOPE(...) PARAMLOG_SCOPE_("" #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_CALL(function, arguments...): the value of function(arguments...), in every build. It
 * logs as a scope does: the arguments before the call starts, and the result after it. Of a wrapper
 * such as PARAMLOG_ARRAY, the function gets the pointer.
 *
 * In C, each argument that is no constant is kept in a variable. -Wconversion then judges it by its
 * type, so `flag ? 1 : 0` needs a cast where the parameter is unsigned.
 *
 * In C++, it finds overloads, forwards references and moves as a plain call does, and the function
 * may be object.method. If that throws, or returns an object that cannot be moved, the exit has no
 * result=. The count of a wrapper is evaluated even if the line is not wanted. With logging on, the
 * arguments are bound to references, so these need a change:
 *
 *     a bit-field, a packed field, a static const with no definition    pass a copy: +s.bits
 *     an array of variable length                                       pass &array[0]
 *     a bare list in braces, the name of an overloaded function         give its type
 *     an immovable object by value, a macro as the function             call it after PARAMLOG
 */
#define PARAMLOG_CALL(...) PARAMLOG_SPLIT_(PARAMLOG_CALL_, #__VA_ARGS__, __VA_ARGS__)

/* The wrappers below are for an argument of the macros above, or a field in <paramlog/describe.h>.
 * An argument that starts with seven pairs of round brackets in a row, such as six casts of (x), is
 * mistaken for one. Put one more pair around it. */

/* `count` elements as [1,2,3], or of char as text. A count never reaches past the end of an array
 * whose length is in its type. A negative one prints as "<count -3>", or for text as "...". The
 * elements need a type of constant size: cast a void *, and pass a variable-length matrix as
 * &m[0][0]. */
#define PARAMLOG_ARRAY(pointer, count) PARAMLOG_COUNTED_(LIST, pointer, count)

/* The same as 1x2x3, or as `scalar` if the count is 0. */
#define PARAMLOG_SHAPE(pointer, count) PARAMLOG_COUNTED_(SHAPE, pointer, count)

/* The address of a string or a described struct, which is not read. */
#define PARAMLOG_ADDRESS(pointer) PARAMLOG_UNFOLLOWED_(pointer)

/* x, which may be another wrapper, under a key that is a string literal. */
#define PARAMLOG_NAMED(key, x) PARAMLOG_RENAMED_(key, x)

/* A string of UTF-8, -16 or -32, by the size of its characters, up to a NUL or the end of its
 * array. It is for C, where wchar_t, char16_t and char32_t are only other names of integers. The
 * line has it as UTF-8, with U+FFFD for what is no character. */
#define PARAMLOG_TEXT(pointer) PARAMLOG_AS_TEXT_(pointer)

/* An integer or an enum as 0x1f. A negative one shows the bits of its type: 0xfe for an int8_t of
 * -2. A number of over three digits gets a 0 in front, as in 0x0deadbeef. No address has one, so
 * `paramlog diff` and `stats`, which ignore addresses, compare it. `paramlog grep` finds it with or
 * without that 0.
 *
 * Around an array or a PARAMLOG_ARRAY, it gives [0x50,0x1bb]. Items of one byte, char included, are
 * one piece of text such as "00ff1f", which ends in ...+36 after 64 bytes. */
#define PARAMLOG_HEX(x) PARAMLOG_AS_HEX_(x)

/* For PARAMLOG_SCOPE and PARAMLOG_CALL: an output, which is read at the exit and logged on that
 * line. What the exit has depends on x:
 *
 * - For a pointer, the one object that it points to, or null. A char * is text, and a void * is an
 *   address.
 * - For an array, or a variable or reference that is no pointer, its value then.
 * - For PARAMLOG_ARRAY, _SHAPE, _TEXT, or PARAMLOG_HEX of a PARAMLOG_ARRAY, the list or the text.
 *   The count may be a pointer to an integer, which is read at the exit too.
 * - For a tensor, or a type with a view to one, the keys of PARAMLOG_DUMP. The view is taken at the
 *   exit. A tensor inside a list or a struct has only its description, and so has one that a
 *   `tensor:` filter turns down.
 *
 * Pointers, counts and extents are evaluated at the entry, so the function may move its pointers
 * on. The output must still exist at the exit. It is read on every way out, failures and exceptions
 * too, and duration_ns does not include the reading. In C++ a scope ends after `return` has made
 * its value, so a local output that is returned by moving is seen empty. */
#define PARAMLOG_OUT(x) PARAMLOG_AS_OUTPUT_(#x, x)

/* Writes x as text, such as {width=3 height=3}. Like snprintf, it writes at most `size` bytes, NUL
 * included, and gives the length of the whole text as an int. `buffer` may be NULL if `size` is 0.
 * The text has the limits of a line, and ends in ... if it is cut at one. It works at any level,
 * but gives "" with logging compiled out. */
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
