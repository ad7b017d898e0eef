#include "runtime/drain.h"

#include "plan/plan.h"
#include "sink/outputs.h"

#define RENDER_OVERREAD 32 /* see plg_put_from_template */
#define DYING_NAP_US 50000

struct plg_lock plg_consumer_lock;

/* Relaxed throughout: these are only counts. */
static _Atomic uint64_t dropped;
static atomic_uint batches;

/* These only make others wait. */
static atomic_uint dying_threads;
static _Atomic uint64_t paused_until; /* on the steady clock; 0 unless the process should be dead */

/* Whether the consumer is inside write_and_free. */
static bool writing;
/* The lanes that have records in the outputs' buffers. */
static struct plg_lane *lanes_to_free;

static bool is_paused(void)
{
    const uint64_t until = atomic_load_explicit(&paused_until, memory_order_relaxed);
    return until && plg_os_steady_ns() < until;
}

bool plg_lock_consumer(int milliseconds)
{
    while (plg_lock_within(&plg_consumer_lock, milliseconds)) {
        if (!is_paused()) {
            return true;
        }
        plg_unlock(&plg_consumer_lock);
        if (milliseconds == 0) {
            break;
        }
        plg_pause(DYING_NAP_US);
    }
    return false;
}

void plg_begin_dying(void)
{
    atomic_fetch_add_explicit(&dying_threads, 1, memory_order_relaxed);
}

void plg_end_dying(void)
{
    atomic_store_explicit(&paused_until, plg_os_steady_ns() + (uint64_t)PLG_DYING_MS * 1000000,
                          memory_order_relaxed);
    atomic_fetch_sub_explicit(&dying_threads, 1, memory_order_release);
}

/* Acquire pairs with plg_end_dying, so that the pause is seen once the count has fallen. */
void plg_give_way_to_crash(void)
{
    while (atomic_load_explicit(&dying_threads, memory_order_acquire) || is_paused()) {
        plg_pause(DYING_NAP_US);
    }
}

void plg_forget_dying_threads(void)
{
    atomic_store_explicit(&dying_threads, 0, memory_order_relaxed);
    atomic_store_explicit(&paused_until, 0, memory_order_relaxed);
}

static uint64_t take_drops(void)
{
    return atomic_load_explicit(&dropped, memory_order_relaxed)
               ? atomic_exchange_explicit(&dropped, 0, memory_order_relaxed)
               : 0;
}

void plg_report_drops(struct plg_formatter *formatter, const struct plg_os_blocked *blocked)
{
    const uint64_t count = take_drops();
    if (count && !plg_write_drops(formatter, count, blocked)) {
        atomic_fetch_add_explicit(&dropped, count, memory_order_relaxed);
    }
}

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
    const bool hurried = only && atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed);
    writing = true;
    plg_write_batch(hurried ? PLG_NO_PATIENCE : PLG_FULL_PATIENCE, &plg_consumer_lock.blocked);
    writing = false;
    atomic_fetch_add_explicit(&batches, 1, memory_order_relaxed);
    for (; lanes_to_free; lanes_to_free = lanes_to_free->next_to_free) {
        plg_free_room(lanes_to_free);
    }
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

/* The record counts as read before the callback gets it, which may never return. */
static void consume(struct plg_lane *lane, struct plg_lane *only)
{
    const struct plg_record *record = only ? plg_next_record(lane) : next_record_apart(lane);
    const struct plg_stamp stamp = plg_read_stamp(&lane->reading, record);
    if (lane->ring.read == plg_ring_tail(&lane->ring)) {
        lane->next_to_free = lanes_to_free;
        lanes_to_free = lane;
    }
    lane->ring.read += plg_record_stride(record);
    if (plg_append_record(plg_plan_by_id(plg_record_plan(record))->layout, record, stamp,
                          &plg_consumer_lock.blocked)) {
        write_and_free(only);
    }
}

static void end_drain(struct plg_lane *only)
{
    const uint64_t drops = take_drops();
    if (drops) {
        plg_append_drops(drops, &plg_consumer_lock.blocked);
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
        plg_ring_reset(ring);
    }
}

/* Unless it was writing, the thread left from the callback, whose line may have missed an output.
 */
void plg_finish_abandoned_drain(void)
{
    plg_os_block_signals(&plg_consumer_lock.blocked);
    if (!writing) {
        plg_count_drop();
    }
    write_and_free(NULL);
    plg_unlock(&plg_consumer_lock);
}

void plg_drain_at_death(void)
{
    if (writing) {
        write_and_free(NULL);
    }
    plg_abandon_batch();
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
    if (!plg_holds_pipe_lock() && plg_lock_consumer(milliseconds)) {
        plg_drain_and_report();
        plg_unlock(&plg_consumer_lock);
    }
}
