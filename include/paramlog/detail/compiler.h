/* Which compiler reads the headers. Logging needs GNU C. Without logging, any compiler of C99 or
 * C++11 will do, and the headers use an extension only where this file has found it.
 *
 * With logging off, arguments are always compiled and never evaluated. Before GCC 9 and Clang 12,
 * and with other compilers, these things differ:
 *
 * - A printf format, and in C a jump past PARAMLOG_SCOPE, may go unchecked.
 * - PARAMLOG_CALL takes at most 64 arguments, and PARAMLOG_CHECK_ONE_OF at most 64 members.
 * - In C, a check knows a tensor only by its size, so a pointer of a wrong type is not an error.
 *   PARAMLOG_CHECK_PERMUTATION takes an array of the size of a pointer for a pointer, and so does
 *   not check `n` against its length.
 * - In C, two of PARAMLOG_ENTRY and PARAMLOG_SCOPE on one line need __COUNTER__. Without it, the
 *   function of a view or a printer may also be reported as unused.
 * - C99 has no _Generic, so a comparison takes only pointers to complete object types. For void *,
 *   a function or NULL, use PARAMLOG_CHECK(a == b) or PARAMLOG_CHECK_NOT_NULL. A tensor's
 *   `type_name` behind a pointer is not compared.
 * - C99 has no union without a name, so the members of paramlog_pixel_value follow each other. Do
 *   not pass one to code that is compiled otherwise. */
#ifndef PARAMLOG_DETAIL_COMPILER_H
#define PARAMLOG_DETAIL_COMPILER_H

#include <stddef.h>

/* Whether it has GNU C's extensions, and __VA_OPT__ in every language mode. */
#if defined(__GNUC__) && (defined(__clang__) ? __clang_major__ >= 12 : __GNUC__ >= 9)
#define PARAMLOG_GNU_ 1
#else
#define PARAMLOG_GNU_ 0
#endif

/* Older releases of the two, and Clang as a stand-in for MSVC, have these much. */
#if defined(__GNUC__) || defined(__clang__)
#define PARAMLOG_GCC_OR_CLANG_ 1
#define PARAMLOG_EXTENSION_ __extension__
#define PARAMLOG_ATTRIBUTE_(x) __attribute__(x)
#else
#define PARAMLOG_GCC_OR_CLANG_ 0
#define PARAMLOG_EXTENSION_
#define PARAMLOG_ATTRIBUTE_(x)
#endif

/* memcpy, memset and strcmp for our inline code. <string.h> would add names to the program, and a
 * freestanding compiler need not have it. */

#ifdef __GNUC__
#define paramlog_memcpy_(to, from, size) __builtin_memcpy(to, from, size)
#define paramlog_zero_bytes_(to, size) __builtin_memset(to, 0, size)
#define paramlog_same_text_(a, b) (__builtin_strcmp(a, b) == 0)
#else
static inline void paramlog_memcpy_(void *to, const void *from, size_t size)
{
    while (size--) {
        ((unsigned char *)to)[size] = ((const unsigned char *)from)[size];
    }
}

static inline void paramlog_zero_bytes_(void *to, size_t size)
{
    while (size--) {
        ((unsigned char *)to)[size] = 0;
    }
}

static inline int paramlog_same_text_(const char *a, const char *b)
{
    for (; *a && *a == *b; a++) {
        b++;
    }
    return *a == *b;
}
#endif

/* Whether C has _Generic, and unions without a name. */
#if defined(__GNUC__) ? __GNUC__ >= 5 || defined(__clang__)                                        \
                      : defined(__clang__) || defined(__TINYC__)
#define PARAMLOG_C11_ 1
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define PARAMLOG_C11_ 1
#else
#define PARAMLOG_C11_ 0
#endif

#endif
