#include "os/clock.h"

#include "os/os.h"

#define SEGMENT_NS ((uint64_t)1 << 24)
/* A pair of readings further apart than this was interrupted. Over half a segment it is an error of
 * 1 in 2,000, which is within the 1 in 1,024 by which the counter is made to lag. */
#define SAMPLE_NS 4000

struct plg_segment plg_segment;
static atomic_bool counter_is_fit;

/* The previous reading of both clocks. Whoever made the version odd owns it. */
static uint64_t sampled_tick, sampled_ns;

/* Relaxed: no thread reads the clock yet. */
void plg_start_clock(void)
{
    sampled_ns = 0;
    atomic_store_explicit(&plg_segment.ticks, 0, memory_order_relaxed);
    atomic_store_explicit(&plg_segment.version, 0, memory_order_relaxed);
    atomic_store_explicit(&counter_is_fit, paramlog_ticks_(true) != 0 && plg_os_trusts_counter(),
                          memory_order_relaxed);
}

/* Release pairs with plg_now_from_counter: who sees a new value sees the odd version too. */
static void start_segment(void)
{
    const uint64_t before = plg_os_steady_ns();
    uint64_t ns = before - sampled_ns;
    struct plg_segment *s = &plg_segment;
    /* Cursors keep a copy of the segment, so none is cut short. */
    const bool running =
        paramlog_ticks_(true) - atomic_load_explicit(&s->first_tick, memory_order_relaxed) <
        atomic_load_explicit(&s->ticks, memory_order_relaxed);
    if (running || (sampled_ns && ns < SEGMENT_NS / 2)) {
        return;
    }
    const uint64_t now = plg_os_time_ns();
    const uint64_t tick = paramlog_ticks_(true);
    const uint64_t after = plg_os_steady_ns();
    if (after - before > SAMPLE_NS) {
        return;
    }
    uint64_t ticks = sampled_ns && tick > sampled_tick ? tick - sampled_tick : 0;
    sampled_ns = before;
    sampled_tick = tick;
    for (; ns >> 31; ns >>= 1) {
        ticks >>= 1;
    }
    const uint64_t rate = ticks ? (ns << 32) / ticks : 0;
    /* After a suspend the two clocks have run for different times, and the rate is wrong. So it is
     * used only if it agrees with the one before. */
    static uint64_t previous;
    const bool agrees = rate && (rate > previous ? rate - previous : previous - rate) < rate >> 10;
    previous = rate;
    __atomic_store_n(&s->sole_user, NULL, __ATOMIC_RELAXED);
    atomic_store_explicit(&s->first_tick, tick, memory_order_release);
    atomic_store_explicit(&s->first_ns, now, memory_order_release);
    atomic_store_explicit(&s->first_steady_ns, after, memory_order_release);
    atomic_store_explicit(&s->rate, rate - rate / PLG_LAG, memory_order_release);
    atomic_store_explicit(&s->ticks, agrees ? (SEGMENT_NS << 32) / rate : 0, memory_order_release);
}

uint64_t plg_now_from_system(struct plg_tie *tie)
{
    tie->ticks = 0;
    if (!atomic_load_explicit(&counter_is_fit, memory_order_relaxed)) {
        return plg_os_time_ns();
    }
    /* Acquire and release pass the samples from one owner to the next. No thread waits here. */
    unsigned version = atomic_load_explicit(&plg_segment.version, memory_order_relaxed) & ~1U;
    if (atomic_compare_exchange_strong_explicit(&plg_segment.version, &version, version + 1,
                                                memory_order_acquire, memory_order_relaxed)) {
        start_segment();
        atomic_store_explicit(&plg_segment.version, version + 2, memory_order_release);
    }
    /* The counter lags, so mixing the two within a segment would put threads out of turn. */
    const uint64_t system = plg_os_time_ns();
    uint64_t ns;
    if (plg_now_from_counter(&ns, tie, true)) {
        return ns;
    }
    tie->ticks = 0;
    return system;
}
