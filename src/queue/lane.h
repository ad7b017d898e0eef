/* A lane is a ring and its place among all the others. One thread logs through it. When the thread
 * ends, the next one takes the lane over, with whatever is still in its ring. */
#ifndef PLG_LANE_H
#define PLG_LANE_H

#include "os/hidden.h"
#include "os/sizes.h"
#include "queue/ring.h"
#include "record/stamp.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): each side has its own cache lines */
struct plg_lane {
    _Alignas(128) atomic_bool taken;
    atomic_uint wants_room; /* its producer sleeps on this */
    unsigned look_at;       /* the use of the ring above which its producer looks at the tail */

    /* The consumer's, during one merge. */
    _Alignas(128) struct plg_lane *next_to_free;
    unsigned due;   /* the bytes that must still come out in this merge */
    unsigned limit; /* the end of the records that may */
    /* The consumer's, as they stand at the ring's `read` and at its tail. */
    struct plg_reading reading, reading_at_tail;

    struct plg_spsc_ring ring;
};

/* A lane that no thread has, or NULL. Never waits. */
struct plg_lane *plg_take_lane(void);
/* Adds a lane in zeroed memory that is never freed. The caller has then taken it. False if there
 * are PLG_LANES_MAX already. */
bool plg_add_lane(struct plg_lane *lane);
void plg_return_lane(struct plg_lane *lane);

/* Lanes are only ever added, at the end. With a table, unlike a list, the processor can fetch many
 * of them at once. */
extern PLG_HIDDEN _Atomic(struct plg_lane *) plg_lanes[PLG_LANES_MAX + 1];

/* NULL past the last. Acquire pairs with the release in plg_add_lane. */
static inline struct plg_lane *plg_lane_at(unsigned index)
{
    return atomic_load_explicit(plg_lanes + index, memory_order_acquire);
}

extern PLG_HIDDEN atomic_uint plg_lane_count;

/* Sequentially consistent: a writer that retires sets PLG_NO_WRITER and then reads this; a new
 * producer raises this and then reads that. One of them sees the other. */
static inline unsigned plg_lanes_taken(void)
{
    return atomic_load_explicit(&plg_lane_count, memory_order_seq_cst);
}

/* Consumer: the first record that it has not read. */
static inline const struct plg_record *plg_next_record(struct plg_lane *lane)
{
    return plg_ring_at(&lane->ring, lane->ring.read);
}

static inline uint64_t plg_next_time(struct plg_lane *lane)
{
    return plg_stamp_of(&lane->reading, plg_next_record(lane)).time;
}

/* Consumer: goes back to the first record that is not written. */
void plg_rewind_lane(struct plg_lane *lane);

/* Consumer: frees the room of the records that it has read, and wakes a producer that waits. */
void plg_free_room(struct plg_lane *lane);

/* Whether some lane has records that are not yet written. Any thread may ask. */
bool plg_has_backlog(void);
/* How many there are. It is exact only while the consumer stands still. */
uint64_t plg_count_backlog(void);

/* In a forked child: empties every lane, and frees all but `kept`, which may be NULL. */
void plg_reset_lanes(struct plg_lane *kept);

/* A merge gives the records of all lanes in order of time. Only the consumer merges, so there is
 * one merge at a time. */
struct plg_merge {
    struct plg_lane *current; /* the lane that was given last */
    size_t waiting;           /* how many lanes have records, that one included */
    size_t due;
};

/* The merge will give every record that is committed now. Returns their bytes. */
size_t plg_begin_merge(struct plg_merge *merge);

/* The lane whose next record is the earliest, or NULL at the end. The caller reads that one record
 * before it asks again. */
struct plg_lane *plg_next_in_merge(struct plg_merge *merge);

#endif
