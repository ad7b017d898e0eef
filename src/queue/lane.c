#include "queue/lane.h"

#include "os/os.h"

static _Atomic(struct plg_lane *) lanes;

atomic_uint plg_lane_count;

/* Acquire pairs with the release in plg_add_lane. */
struct plg_lane *plg_first_lane(void)
{
    return atomic_load_explicit(&lanes, memory_order_acquire);
}

void plg_add_lane(struct plg_lane *lane)
{
    plg_ring_reset(&lane->ring);
    atomic_init(&lane->taken, true);
    lane->next = plg_first_lane();
    while (!atomic_compare_exchange_weak_explicit(&lanes, &lane->next, lane, memory_order_release,
                                                  memory_order_relaxed)) {
    }
    atomic_fetch_add_explicit(&plg_lane_count, 1, memory_order_seq_cst);
}

/* Acquire pairs with plg_return_lane, and passes on the producer's side of the ring. */
struct plg_lane *plg_take_lane(void)
{
    struct plg_lane *lane = plg_first_lane();
    while (lane && (atomic_load_explicit(&lane->taken, memory_order_relaxed) ||
                    atomic_exchange_explicit(&lane->taken, true, memory_order_acquire))) {
        lane = lane->next;
    }
    atomic_fetch_add_explicit(&plg_lane_count, lane != NULL, memory_order_seq_cst);
    return lane;
}

void plg_return_lane(struct plg_lane *lane)
{
    atomic_store_explicit(&lane->taken, false, memory_order_release);
    atomic_fetch_sub_explicit(&plg_lane_count, 1, memory_order_seq_cst);
}

void plg_free_room(struct plg_lane *lane)
{
    plg_ring_free(&lane->ring);
    /* Waking a producer for less room would only put it back to sleep. It also wakes by itself, so
     * relaxed will do. */
    if (atomic_load_explicit(&lane->wants_room, memory_order_relaxed) &&
        plg_ring_head(&lane->ring) - lane->ring.read <= PLG_RING_SIZE / 2) {
        atomic_store_explicit(&lane->wants_room, 0, memory_order_relaxed);
        plg_os_wake(&lane->wants_room);
    }
}

/* Relaxed: it is a hint. */
bool plg_has_backlog(void)
{
    struct plg_lane *lane = plg_first_lane();
    while (lane && plg_ring_head(&lane->ring) ==
                       atomic_load_explicit(&lane->ring.tail, memory_order_relaxed)) {
        lane = lane->next;
    }
    return lane != NULL;
}

/* If the consumer does move, a record can be overwritten under this, so no size is trusted. */
uint64_t plg_count_backlog(void)
{
    uint64_t count = 0;
    for (struct plg_lane *lane = plg_first_lane(); lane; lane = lane->next) {
        unsigned at = atomic_load_explicit(&lane->ring.tail, memory_order_relaxed);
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
    for (struct plg_lane *lane = plg_first_lane(); lane; lane = lane->next) {
        plg_ring_discard(&lane->ring);
        atomic_store_explicit(&lane->taken, lane == kept, memory_order_relaxed);
    }
    atomic_store_explicit(&plg_lane_count, kept != NULL, memory_order_relaxed);
}
