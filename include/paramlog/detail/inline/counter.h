/* Two things that the inline code and the library both ask of the processor. */
#ifndef PARAMLOG_DETAIL_INLINE_COUNTER_H
#define PARAMLOG_DETAIL_INLINE_COUNTER_H
#pragma GCC system_header

#include <paramlog/detail/inline/choice.h>
#include <stddef.h>
#include <stdint.h>

/* Its counter, or 0 if it has none. `ordered` keeps the reading from running ahead of a lock that
 * the caller has just taken. That doubles its cost, and matters only if another thread logs too. */
PARAMLOG_ALWAYS_INLINE_ uint64_t paramlog_ticks_(int ordered)
{
    uint64_t ticks = 0;
#if defined(__x86_64__)
    if (ordered) {
        __asm__ __volatile__("lfence");
    }
    ticks = __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    if (ordered) {
        __asm__ __volatile__("isb");
    }
    __asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks));
#endif
    (void)ordered;
    return ticks;
}

/* For a writer that has just filled `size` bytes at `place` and goes on from there: asks now for
 * the memory that it will soon need. That is cold, or in another core's cache, and stores would
 * wait. */
PARAMLOG_ALWAYS_INLINE_ void paramlog_warm_(const void *place, size_t size)
{
    uintptr_t ahead = (uintptr_t)place + 1024;
    const uintptr_t end = ahead + size;
    do {
#ifdef __x86_64__
        /* The built-in needs -mprfchw to give this. */
        __asm__("prefetchw {(%0)|[%0]}" : : "r"(ahead));
#else
        __builtin_prefetch((const void *)ahead, 1);
#endif
        ahead += 64;
    } while (ahead < end);
}

#endif
