#include "queue/drain.h"

#include "plan/plan.h"
#include "sink/outputs.h"
#include "sink/signals.h"

#define RENDER_OVERREAD 32 /* see plg_put_from_template */

struct plg_lock plg_consumer_lock;

/* Relaxed throughout: it is only a count. */
static _Atomic uint64_t dropped;

/* Whether the consumer is inside write_and_free. */
static bool writing;

void plg_count_drop(void)
{
    atomic_fetch_add_explicit(&dropped, 1, memory_order_relaxed);
}

static void free_room(struct plg_lane *lane)
{
    plg_ring_free(&lane->ring);
    /* Waking a producer for less room would only put it back to sleep. It also wakes by itself, so
     * relaxed will do. */
    if (atomic_load_explicit(&lane->wants_room, memory_order_relaxed) &&
        plg_ring_head(&lane->ring) - lane->ring.read <= PLG_RING_SIZE / 2) {
        atomic_store_explicit(&lane->wants_room, 0, memory_order_relaxed);
        plg_wake(&lane->wants_room, 1);
    }
}

/* Writes the outputs' buffers, and frees the room of their records, in `only` or in every lane. A
 * handler finds either `writing` set, or that the tails say exactly what is written. */
static void write_and_free(struct plg_lane *only)
{
    struct plg_blocked blocked;
    const bool hurried = only && atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed);
    plg_block_signals(&blocked);
    writing = true;
    plg_write_outputs(hurried ? PLG_NO_PATIENCE : PLG_FULL_PATIENCE, &blocked);
    writing = false;
    for (struct plg_lane *lane = only ? only : plg_first_lane(); lane; lane = lane->next) {
        free_room(lane);
        if (only) {
            break;
        }
    }
    plg_unblock_signals(&blocked);
}

static const struct plg_record *next_record(struct plg_lane *lane)
{
    return plg_ring_at(&lane->ring, lane->ring.read);
}

/* The renderer reads a little past a record. Past the last one, the producer may be writing. */
static const struct plg_record *next_record_apart(struct plg_lane *lane)
{
    static union {
        struct plg_record record;
        unsigned char bytes[PLG_RECORD_MAX + RENDER_OVERREAD];
    } copy;
    const struct plg_record *record = next_record(lane);
    return lane->limit - lane->ring.read >= plg_record_stride(record) + RENDER_OVERREAD
               ? record
               : memcpy(&copy, record, plg_record_size(record));
}

static void consume(struct plg_lane *lane, struct plg_lane *only)
{
    const struct plg_record *record = only ? next_record(lane) : next_record_apart(lane);
    const bool full = plg_append_record(plg_plan_by_id(plg_record_plan(record))->layout, record);
    lane->ring.read += plg_record_stride(record);
    if (full) {
        write_and_free(only);
    }
}

static void end_drain(struct plg_lane *only)
{
    if (atomic_load_explicit(&dropped, memory_order_relaxed)) {
        plg_append_drops(atomic_exchange_explicit(&dropped, 0, memory_order_relaxed));
    }
    write_and_free(only);
}

/* Puts a lane that has records into a list that is sorted by their first times. */
static struct plg_lane *queue_lane(struct plg_lane *first, struct plg_lane *lane)
{
    if (lane->ring.read == lane->limit) {
        return first;
    }
    struct plg_lane **place = &first;
    while (*place && next_record(*place)->time < next_record(lane)->time) {
        place = &(*place)->later;
    }
    lane->later = *place;
    *place = lane;
    return first;
}

/* The heads are read one after another, so a first pass can see a record and miss one that led to
 * it. A second pass sees those too. The merge then runs until the first pass's records are out. */
size_t plg_drain(void)
{
    struct plg_lane *const known = plg_first_lane();
    size_t total = 0;
    for (struct plg_lane *lane = known; lane; lane = lane->next) {
        lane->due = plg_ring_head(&lane->ring) - lane->ring.read;
        total += lane->due;
    }
    if (!total) {
        return 0;
    }
    struct plg_lane *first = NULL;
    for (struct plg_lane *lane = plg_first_lane(); lane; lane = lane->next) {
        lane->limit = plg_ring_head(&lane->ring);
        first = queue_lane(first, lane);
    }
    for (size_t left = total; left && first;) {
        struct plg_lane *lane = first;
        const unsigned stride = lane->due ? plg_record_stride(next_record(lane)) : 0;
        lane->due -= stride;
        left -= stride;
        consume(lane, NULL);
        first = queue_lane(lane->later, lane);
    }
    end_drain(NULL);
    return total;
}

void plg_drain_and_report(void)
{
    if (!plg_drain()) {
        end_drain(NULL);
    }
}

void plg_drain_own(struct plg_lane *lane)
{
    while (lane->ring.read != plg_ring_head(&lane->ring)) {
        consume(lane, lane);
    }
    end_drain(lane);
    /* Starting over keeps a thread in sync mode to a few pages of its ring. */
    struct plg_spsc_ring *ring = &lane->ring;
    if (ring->read % PLG_RING_SIZE > 32 << 10) {
        struct plg_blocked blocked;
        plg_block_signals(&blocked);
        plg_ring_reset(ring);
        plg_unblock_signals(&blocked);
    }
}

void plg_drain_at_death(void)
{
    if (writing) {
        write_and_free(NULL);
    }
    plg_abandon_buffers();
    for (struct plg_lane *lane = plg_first_lane(); lane; lane = lane->next) {
        plg_ring_rewind(&lane->ring);
    }
    plg_drain_and_report();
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

void plg_reset_consumer(struct plg_lane *kept)
{
    plg_reset_lock(&plg_consumer_lock);
    plg_reset_lanes(kept);
    writing = false;
    atomic_store_explicit(&dropped, 0, memory_order_relaxed);
    plg_reset_outputs();
}
