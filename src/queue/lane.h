/* A lane is the memory that one thread logs through. When the thread ends, the next one takes the
 * lane over, with whatever is still in its ring. */
#ifndef PLG_LANE_H
#define PLG_LANE_H

#include "capture/capture.h"
#include "queue/ring.h"
#include "recorder/recorder.h"

#define PLG_SIGNAL_STACK_SIZE ((size_t)256 << 10)

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): each side has its own cache lines */
struct plg_lane {
    /* First, so that a handler that overruns it does not run into the ring. */
    unsigned char signal_stack[PLG_SIGNAL_STACK_SIZE];
    _Alignas(64) unsigned char scratch[PLG_SCRATCH_SIZE];
    char message[PLG_TEXT_MAX + 2]; /* PARAMLOG_PRINTF's */

    _Alignas(128) struct plg_lane *next;
    atomic_bool taken;
    atomic_uint wants_room; /* its producer sleeps on this */
    unsigned look_at;       /* the use of the ring above which its producer looks at the tail */
    struct plg_recorder_ring recorded;

    /* The consumer's, during one drain. */
    _Alignas(128) struct plg_lane *later;
    unsigned due, limit;

    struct plg_spsc_ring ring;
};

/* A free lane or a new one; NULL if memory has run out. Never waits. */
struct plg_lane *plg_take_lane(void);
void plg_return_lane(struct plg_lane *lane);

/* Lanes are only ever added, at the front. */
struct plg_lane *plg_first_lane(void);

extern __attribute__((visibility("hidden"))) atomic_uint plg_lane_count;

/* Sequentially consistent: a writer that retires sets PLG_NO_WRITER and then reads this; a new
 * producer raises this and then reads that. One of them sees the other. */
static inline unsigned plg_lanes_taken(void)
{
    return atomic_load_explicit(&plg_lane_count, memory_order_seq_cst);
}

/* In a forked child: empties every lane, and frees all but `kept`, which may be NULL. */
void plg_reset_lanes(struct plg_lane *kept);

#endif
