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
