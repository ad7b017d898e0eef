/* memcpy, memset and strcmp for our inline code. <string.h> would add names to the program, and a
 * freestanding compiler need not have it. */
#ifndef PARAMLOG_DETAIL_BYTES_H
#define PARAMLOG_DETAIL_BYTES_H

#include <stddef.h>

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

#endif
