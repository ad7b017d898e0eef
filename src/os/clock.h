/* The time of day, from the processor's counter where that is fit for use.
 *
 * The counter is tied to the system clock for one short segment at a time. Its rate is taken a
 * little low, so that the next segment starts with a small step forward, never back. */
#ifndef PLG_CLOCK_H
#define PLG_CLOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct plg_segment {
    _Alignas(64) atomic_uint version; /* odd while it changes */
    _Atomic uint64_t first_tick;
    _Atomic uint64_t ticks; /* its length; 0 while the counter is not in use */
    _Atomic uint64_t first_ns;
    _Atomic uint64_t rate; /* nanoseconds per 2^32 ticks */
};
extern __attribute__((visibility("hidden"))) struct plg_segment plg_segment;

/* Decides whether to use the counter. Also mends the segment in a forked child. */
void plg_start_clock(void);
uint64_t plg_now_from_system(void);

/* `in_turn` keeps the reading from running ahead of a lock that the caller has just taken. That
 * doubles its cost, and matters only if another thread reads the clock too. */
static inline uint64_t plg_ticks(bool in_turn)
{
#if defined(__x86_64__)
    if (in_turn) {
        __builtin_ia32_lfence();
    }
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    if (in_turn) {
        __asm__ volatile("isb");
    }
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    (void)in_turn;
    return 0;
#endif
}

/* A sequence lock. Acquire pairs with the stores of start_segment, and keeps the second load of
 * the version last. */
static inline bool plg_now_from_counter(uint64_t *ns, bool in_turn)
{
    struct plg_segment *s = &plg_segment;
    const uint64_t now = plg_ticks(in_turn);
    const unsigned version = atomic_load_explicit(&s->version, memory_order_acquire);
    const uint64_t elapsed = now - atomic_load_explicit(&s->first_tick, memory_order_acquire);
    *ns = atomic_load_explicit(&s->first_ns, memory_order_acquire) +
          (elapsed * atomic_load_explicit(&s->rate, memory_order_acquire) >> 32);
    return elapsed < atomic_load_explicit(&s->ticks, memory_order_acquire) &&
           (version & ~1U) == atomic_load_explicit(&s->version, memory_order_relaxed);
}

/* Nanoseconds since 1970. */
static inline uint64_t plg_now(bool in_turn)
{
    uint64_t ns;
    return __builtin_expect(plg_now_from_counter(&ns, in_turn), 1) ? ns : plg_now_from_system();
}

#endif
