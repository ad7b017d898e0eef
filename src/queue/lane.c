#include "queue/lane.h"

#include "os/os.h"

_Atomic(struct plg_lane *) plg_lanes[PLG_LANES_MAX + 1];
atomic_uint plg_lane_count;

/* It takes the first empty place, so the table never has a gap. */
bool plg_add_lane(struct plg_lane *lane)
{
    plg_ring_reset(&lane->ring);
    atomic_init(&lane->taken, true);
    for (unsigned i = 0; i < PLG_LANES_MAX; i++) {
        struct plg_lane *none = NULL;
        if (!plg_lane_at(i) &&
            atomic_compare_exchange_strong_explicit(plg_lanes + i, &none, lane,
                                                    memory_order_release, memory_order_relaxed)) {
            atomic_fetch_add_explicit(&plg_lane_count, 1, memory_order_seq_cst);
            return true;
        }
    }
    return false;
}

/* Acquire pairs with plg_return_lane, and passes on the producer's side of the ring. */
struct plg_lane *plg_take_lane(void)
{
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        if (!atomic_load_explicit(&lane->taken, memory_order_relaxed) &&
            !atomic_exchange_explicit(&lane->taken, true, memory_order_acquire)) {
            atomic_fetch_add_explicit(&plg_lane_count, 1, memory_order_seq_cst);
            break;
        }
    }
    return lane;
}

void plg_return_lane(struct plg_lane *lane)
{
    atomic_store_explicit(&lane->taken, false, memory_order_release);
    atomic_fetch_sub_explicit(&plg_lane_count, 1, memory_order_seq_cst);
}

void plg_rewind_lane(struct plg_lane *lane)
{
    plg_ring_rewind(&lane->ring);
    lane->reading = lane->reading_at_tail;
}

void plg_free_room(struct plg_lane *lane)
{
    lane->reading_at_tail = lane->reading;
    plg_ring_free(&lane->ring);
    /* Waking a producer for less room would only put it back to sleep. It also wakes by itself, so
     * relaxed will do. */
    if (atomic_load_explicit(&lane->wants_room, memory_order_relaxed) &&
        plg_ring_head(&lane->ring) - lane->ring.read <= PLG_RING_SIZE / 2) {
        atomic_store_explicit(&lane->wants_room, 0, memory_order_relaxed);
        plg_os_wake(&lane->wants_room);
    }
}

bool plg_has_backlog(void)
{
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        if (plg_ring_head(&lane->ring) != plg_ring_tail(&lane->ring)) {
            return true;
        }
    }
    return false;
}

/* If the consumer does move, a record can be overwritten under this, so no size is trusted. */
uint64_t plg_count_backlog(void)
{
    uint64_t count = 0;
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        unsigned at = plg_ring_tail(&lane->ring);
        const unsigned head = plg_ring_head(&lane->ring);
        for (unsigned stride = 1; stride && at != head && head - at <= PLG_RING_SIZE; count++) {
            stride = plg_record_stride(plg_ring_at(&lane->ring, at));
            at += stride;
        }
    }
    return count;
}

/* Relaxed: the child has one thread. */
void plg_reset_lanes(struct plg_lane *kept)
{
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        plg_ring_discard(&lane->ring);
        atomic_store_explicit(&lane->taken, lane == kept, memory_order_relaxed);
    }
    atomic_store_explicit(&plg_lane_count, kept != NULL, memory_order_relaxed);
}

/* The merge */

#define LOOK_AHEAD 1024

/* The lanes that have records, as a binary heap: entry i is no later than 2i + 1 and 2i + 2. It has
 * copies of the times, since each lane is on a page of its own, which is slow to reach. */
static struct entry {
    uint64_t time; /* of the lane's next record */
    struct plg_lane *lane;
    const struct plg_record *record;
} heap[PLG_LANES_MAX];

static struct entry entry_for(struct plg_lane *lane)
{
    return (struct entry){plg_next_time(lane), lane, plg_next_record(lane)};
}

/* Puts `entry` into the hole at `at`, or as far below it as it belongs. */
static void sift_down(size_t at, struct entry entry, size_t count)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].time < heap[child].time;
        if (entry.time <= heap[child].time) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

/* The heads are read one after another, so a first pass can see a record and miss one that led to
 * it. A second pass sees those too. The merge then runs until the first pass's records are out. */
size_t plg_begin_merge(struct plg_merge *merge)
{
    *merge = (struct plg_merge){0};
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        lane->due = plg_ring_head(&lane->ring) - lane->ring.read;
        merge->due += lane->due;
    }
    for (unsigned i = 0; merge->due && (lane = plg_lane_at(i)); i++) {
        lane->limit = plg_ring_head(&lane->ring);
        if (lane->limit != lane->ring.read) {
            heap[merge->waiting++] = entry_for(lane);
        }
    }
    for (size_t at = merge->waiting / 2; at-- > 0;) {
        sift_down(at, heap[at], merge->waiting);
    }
    return merge->due;
}

struct plg_lane *plg_next_in_merge(struct plg_merge *merge)
{
    if (!merge->due) {
        return NULL;
    }
    struct plg_lane *lane = merge->current;
    if (lane) {
        const bool has_more = lane->ring.read != lane->limit;
        merge->waiting -= !has_more;
        if (merge->waiting > 1 || !has_more) {
            sift_down(0, has_more ? entry_for(lane) : heap[merge->waiting], merge->waiting);
        }
    }
    /* One of these two is likely to come after this one. */
    for (size_t at = 1; at <= 2 && at < merge->waiting; at++) {
        __builtin_prefetch(&heap[at].lane->due);
        __builtin_prefetch(&heap[at].lane->ring.read);
        __builtin_prefetch(heap[at].record);
        __builtin_prefetch((const char *)heap[at].record + 64);
    }
    lane = heap[0].lane;
    /* The records are in another core's cache, and each says only where the next one starts. */
    if (lane->limit - lane->ring.read >= LOOK_AHEAD + 256) {
        for (unsigned at = 0; at < 256; at += 64) {
            __builtin_prefetch(plg_ring_at(&lane->ring, lane->ring.read + LOOK_AHEAD + at));
        }
    }
    const unsigned stride = lane->due ? plg_record_stride(plg_next_record(lane)) : 0;
    lane->due -= stride;
    merge->due -= stride;
    return merge->current = lane;
}
