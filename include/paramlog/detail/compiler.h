/* Which compiler reads the headers. Logging needs GNU C. Without logging, any compiler of C99 or
 * C++11 will do, and the headers use an extension only where this file has found it. */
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
