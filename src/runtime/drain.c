#include "runtime/drain.h"

#include "plan/plan.h"
#include "queue/merge.h"
#include "sink/outputs.h"

#define RENDER_OVERREAD 32 /* see plg_put_from_template */

struct plg_lock plg_consumer_lock;

/* Relaxed throughout: these are only counts. */
static _Atomic uint64_t dropped;
static atomic_uint batches;

/* Whether the consumer is inside write_and_free. */
static bool writing;
/* The lanes that have records in the outputs' buffers. */
static struct plg_lane *lanes_to_free;

void plg_count_drop(void)
{
    atomic_fetch_add_explicit(&dropped, 1, memory_order_relaxed);
}

unsigned plg_batches_written(void)
{
    return atomic_load_explicit(&batches, memory_order_relaxed);
}

uint64_t plg_lines_left(void)
{
    return atomic_load_explicit(&dropped, memory_order_relaxed) + plg_count_backlog();
}

/* Writes the outputs' buffers, and frees the room of their records. A
 * handler finds either `writing` set, or that the tails say exactly what is written. */
static void write_and_free(struct plg_lane *only)
{
    struct plg_os_blocked blocked;
    const bool hurried = only && atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed);
    plg_os_block_signals(&blocked);
    writing = true;
    plg_write_outputs(hurried ? PLG_NO_PATIENCE : PLG_FULL_PATIENCE, &blocked);
    writing = false;
    atomic_fetch_add_explicit(&batches, 1, memory_order_relaxed);
    for (; lanes_to_free; lanes_to_free = lanes_to_free->next_to_free) {
        plg_free_room(lanes_to_free);
    }
    plg_os_unblock_signals(&blocked);
}

/* The renderer reads a little past a record. Past the last one, the producer may be writing. */
static const struct plg_record *next_record_apart(struct plg_lane *lane)
{
    static union {
        struct plg_record record;
        unsigned char bytes[PLG_STRIDE_MAX + RENDER_OVERREAD];
    } copy;
    const struct plg_record *record = plg_next_record(lane);
    return lane->limit - lane->ring.read >= plg_record_stride(record) + RENDER_OVERREAD
               ? record
               : memcpy(&copy, record, plg_record_stride(record));
}

static void consume(struct plg_lane *lane, struct plg_lane *only)
{
    const struct plg_record *record = only ? plg_next_record(lane) : next_record_apart(lane);
    const bool full = plg_append_record(plg_plan_by_id(plg_record_plan(record))->layout, record,
                                        plg_read_stamp(&lane->reading, record));
    if (lane->ring.read == plg_ring_tail(&lane->ring)) {
        lane->next_to_free = lanes_to_free;
        lanes_to_free = lane;
    }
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

size_t plg_drain(void)
{
    struct plg_merge merge;
    const size_t total = plg_begin_merge(&merge);
    if (total) {
        for (struct plg_lane *lane; (lane = plg_next_in_merge(&merge));) {
            consume(lane, NULL);
        }
        end_drain(NULL);
    }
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
        struct plg_os_blocked blocked;
        plg_os_block_signals(&blocked);
        plg_ring_reset(ring);
        plg_os_unblock_signals(&blocked);
    }
}

void plg_drain_at_death(void)
{
    if (writing) {
        write_and_free(NULL);
    }
    plg_abandon_buffers();
    lanes_to_free = NULL;
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        plg_rewind_lane(lane);
    }
    plg_drain_and_report();
}

void plg_reset_consumer(struct plg_lane *kept)
{
    plg_reset_lock(&plg_consumer_lock);
    plg_reset_lanes(kept);
    lanes_to_free = NULL;
    writing = false;
    atomic_store_explicit(&dropped, 0, memory_order_relaxed);
    plg_reset_outputs();
}

void plg_flush_within(int milliseconds)
{
    if (plg_lock_within(&plg_consumer_lock, milliseconds)) {
        plg_drain_and_report();
        plg_unlock(&plg_consumer_lock);
    }
}
