/* The time of day, from the processor's counter where that is fit for use.
 *
 * The counter is tied to the system clock for one short segment at a time. Its rate is taken a
 * little low, so that the next segment starts with a small step forward, never back. */
#ifndef PLG_CLOCK_H
#define PLG_CLOCK_H

#include "os/hidden.h"

#include <paramlog/detail/inline/counter.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct plg_segment {
    _Alignas(64) atomic_uint version; /* odd while it changes */
    _Atomic uint64_t first_tick;
    _Atomic uint64_t ticks; /* its length; 0 while the counter is not in use */
    _Atomic uint64_t first_ns;
    _Atomic uint64_t first_steady_ns;
    _Atomic uint64_t rate; /* nanoseconds per 2^32 ticks */
    /* NULL, the one thread that has logged in this segment, or else the segment itself. Inline code
     * reads it too, so it is reached with the compiler's atomic built-ins. */
    const void *sole_user;
};
extern PLG_HIDDEN struct plg_segment plg_segment;

/* Decides whether to use the counter. Also mends the segment in a forked child. */
void plg_start_clock(void);

/* The part of a segment that turns its ticks into time. */
struct plg_tie {
    uint64_t first_tick, ticks, first_ns, first_steady_ns, rate;
};

/* A segment's rate is the one measured, less this part of it. */
#define PLG_LAG 1024

static inline uint64_t plg_measured_rate(uint64_t rate)
{
    return rate + rate / (PLG_LAG - 1);
}

/* A sequence lock. Acquire pairs with the stores of start_segment, and keeps the second load of
 * the version last. See paramlog_ticks_ for `in_turn`. */
static inline bool plg_now_from_counter(uint64_t *ns, struct plg_tie *tie, bool in_turn)
{
    struct plg_segment *s = &plg_segment;
    const uint64_t now = paramlog_ticks_(in_turn);
    const unsigned version = atomic_load_explicit(&s->version, memory_order_acquire);
    tie->first_tick = atomic_load_explicit(&s->first_tick, memory_order_acquire);
    tie->ticks = atomic_load_explicit(&s->ticks, memory_order_acquire);
    tie->first_ns = atomic_load_explicit(&s->first_ns, memory_order_acquire);
    tie->first_steady_ns = atomic_load_explicit(&s->first_steady_ns, memory_order_acquire);
    tie->rate = atomic_load_explicit(&s->rate, memory_order_acquire);
    *ns = tie->first_ns + ((now - tie->first_tick) * tie->rate >> 32);
    return now - tie->first_tick < tie->ticks &&
           (version & ~1U) == atomic_load_explicit(&s->version, memory_order_relaxed);
}

/* Starts a segment if one is due. */
uint64_t plg_now_from_system(struct plg_tie *tie);

/* Nanoseconds since 1970, and the tie that gave them; its `ticks` is 0 if the system did. */
static inline uint64_t plg_now_and_tie(struct plg_tie *tie, bool in_turn)
{
    uint64_t ns;
    return __builtin_expect(plg_now_from_counter(&ns, tie, in_turn), 1) ? ns
                                                                        : plg_now_from_system(tie);
}

static inline uint64_t plg_now(bool in_turn)
{
    struct plg_tie tie;
    return plg_now_and_tie(&tie, in_turn);
}

/* For a thread that has just read the clock for a line, before it commits that. Whoever takes a
 * lock of the host's after this thread then sees that it is not alone, so relaxed will do. */
static inline void plg_join_segment(const void *thread)
{
    const void *const several = &plg_segment;
    const void *user = __atomic_load_n(&plg_segment.sole_user, __ATOMIC_RELAXED);
    if (user != thread && user != several &&
        (user || !__atomic_compare_exchange_n(&plg_segment.sole_user, &user, thread, false,
                                              __ATOMIC_RELAXED, __ATOMIC_RELAXED))) {
        __atomic_store_n(&plg_segment.sole_user, several, __ATOMIC_RELAXED);
    }
}

#endif
