#include "runtime/cursor.h"

#include "os/clock.h"
#include "runtime/first_use.h"
#include "runtime/pointers.h"
#include "runtime/recording.h"
#include "runtime/registry.h"
#include "runtime/thread.h"
#include "runtime/writer_flags.h"

/* Not 0, and good for no state. */
#define TICKET_REFUSED (PARAMLOG_TICKET_STATE_ + 1)

_Static_assert(PARAMLOG_LEVEL_SHIFT_ == PLG_LEVEL_SHIFT && PARAMLOG_NULL_TAG_ == PLG_TAG_NULL &&
                   PARAMLOG_NULL_TEXT_ == PLG_TEXT_NULL &&
                   PARAMLOG_DEPTH_LIMIT_ == PLG_POINTERS_MAX &&
                   PARAMLOG_ITEM_LIMIT_ == PLG_ITEMS_MAX,
               "programs have these numbers compiled in");

/* Records may start in the first `starts` bytes at `at`, and end in the first `room`. */
static void aim_cursor(struct paramlog_cursor_ *cursor, void *at, size_t starts, size_t room,
                       void *committed, uint32_t position)
{
    cursor->at = at;
    cursor->last = cursor->at + starts;
    cursor->limit = cursor->at + room;
    cursor->committed = committed;
    cursor->origin = (uint32_t)(uintptr_t)at - position;
}

/* As far as the end of the ring's lap, or where the producer has to look at the tail again. A
 * record that starts before either has room, as on the general path. */
static void aim_at_ring(struct paramlog_cursor_ *cursor, struct plg_lane *lane)
{
    const unsigned head = plg_ring_head(&lane->ring), used = plg_ring_used(&lane->ring);
    const unsigned in_lap = PLG_RING_SIZE - head % PLG_RING_SIZE;
    const unsigned unused = used < lane->look_at ? lane->look_at - used : 0;
    const unsigned starts = in_lap < unused ? in_lap : unused;
    aim_cursor(cursor, plg_ring_reserve(&lane->ring), starts, starts + PLG_RECORD_MAX,
               &lane->ring.head, head);
}

static void aim_at_block(struct paramlog_cursor_ *cursor, const struct plg_recorder_ring *ring)
{
    const uint32_t room = PLG_BLOCK_BYTES - ring->used;
    aim_cursor(cursor, ring->block->bytes + ring->used,
               room > PARAMLOG_LEAST_ROOM_ ? room - PARAMLOG_LEAST_ROOM_ : 0, room,
               &ring->block->header.used, ring->used);
}

/* A new block needs a mark, and a ring that is filling needs the writer: both are for produce.c. */
int paramlog_move_on_(void)
{
    struct plg_producer *producer = plg_thread.producer;
    struct plg_lane *lane = &producer->lane;
    if (producer->cursor_is_in_block || plg_ring_used_now(&lane->ring) >= PLG_RING_BUSY) {
        return false;
    }
    lane->look_at = PLG_RING_BUSY;
    aim_at_ring(&paramlog_cursor_, lane);
    return true;
}

void plg_open_cursor(struct paramlog_cursor_ *cursor, struct plg_producer *producer,
                     const struct plg_recorder *recorder, uint32_t state)
{
    struct plg_recorder_ring *ring = &producer->recorded;
    const bool needs_no_call = recorder ? ring->recorder == recorder : !(state & PLG_WRITER_FLAGS);
    if (!needs_no_call || !producer->ticks_marked ||
        !plg_same_mark(&producer->mark, recorder ? &ring->mark : &producer->mark_queued) ||
        atomic_load_explicit(&plg_checks_pointers, memory_order_relaxed) ||
        !plg_is_our_cursor(cursor)) {
        return;
    }
    if (recorder) {
        aim_at_block(cursor, ring);
    } else {
        aim_at_ring(cursor, &producer->lane);
    }
    producer->cursor_is_in_block = recorder != NULL;
    producer->records_at_opening = cursor->records;
    cursor->sole_user = &plg_segment.sole_user;
    cursor->first_tick = producer->mark.first_tick;
    cursor->ticks = producer->ticks_marked;
    cursor->opened_in = state;
}

static bool same_layout(const struct plg_layout *a, const struct plg_layout *b)
{
    return a->size == b->size && memcmp(a, b, a->size) == 0;
}

/* In C++, files that share a site may have different descriptions. Each has a ticket of its own,
 * and it is refused unless that file's refs give the site's layout. Release pairs with
 * plg_plan_if_made; a ticket that is good for no state publishes nothing. */
void plg_issue_ticket(struct paramlog_site_ *site, const struct paramlog_ref_ *refs,
                      uint64_t *ticket)
{
    const struct plg_host_state host = plg_enter_library();
    if (plg_lock(&plg_registry_lock)) {
        struct plg_plan *plan = plg_make_plan(site, refs);
        if (!plg_plan_if_made(site)) {
            __atomic_store_n(&site->plan, plan, __ATOMIC_RELEASE);
        }
        const struct plg_plan *sites = plg_plan_if_made(site);
        const bool granted = plan && plan->suits_packers &&
                             same_layout(plan->layout, sites->layout) &&
                             site->role != PARAMLOG_ROLE_IF_NEW_;
        __atomic_store_n(
            ticket, granted ? plg_record_header(0, 0, sites->id) | PLG_IN_TICKS : TICKET_REFUSED,
            __ATOMIC_RELAXED);
        plg_unlock(&plg_registry_lock);
    }
    plg_leave_library(host);
}

/* Release pairs with paramlog_begin_, and passes on the plan and its definition in the file. */
void plg_renew_ticket(const struct paramlog_cursor_ *cursor, const struct plg_producer *producer,
                      struct plg_plan *plan, uint64_t *ticket)
{
    const uint64_t held = __atomic_load_n(ticket, __ATOMIC_RELAXED);
    if ((held & PLG_IN_TICKS) && cursor->opened_in && (uint32_t)held != cursor->opened_in &&
        plg_is_our_cursor(cursor) &&
        (!producer->cursor_is_in_block || plg_is_defined(plan, producer->recorded.recorder))) {
        __atomic_store_n(ticket, (held & ~PARAMLOG_TICKET_STATE_) | cursor->opened_in,
                         __ATOMIC_RELEASE);
    }
}
