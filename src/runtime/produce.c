/* The general path of a line: from a site's values to a record in the thread's ring, or in the
 * recorder's file. It leaves the thread's cursor open, so that later lines need not come here. */
#include "capture/capture.h"
#include "capture/message.h"
#include "os/clock.h"
#include "os/os.h"
#include "runtime/crash.h"
#include "runtime/cursor.h"
#include "runtime/first_use.h"
#include "runtime/pointers.h"
#include "runtime/producer.h"
#include "runtime/recording.h"
#include "runtime/seen.h"
#include "runtime/thread.h"
#include "runtime/writer.h"
#include "runtime/writer_flags.h"
#include "sink/channel.h"

#include <errno.h>
#include <paramlog.h>
#include <stdarg.h>

#define RING_FULL (PLG_RING_SIZE - PLG_STRIDE_MAX)

struct call {
    struct plg_thread *self;
    struct paramlog_cursor_ *cursor;
    const struct paramlog_site_ *site;
    struct plg_plan *plan;
    int level;
    const void *const *values;
    bool cursor_was_open;
};

/* Relaxed throughout: the producer does not depend on being woken. */
static bool make_room(struct plg_lane *lane)
{
    while (plg_ring_used_now(&lane->ring) > RING_FULL) {
        if (plg_writer_flags_now()) {
            plg_see_line_written(lane);
        }
        if (atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed)) {
            return false;
        }
        atomic_store_explicit(&lane->wants_room, 1, memory_order_relaxed);
        plg_rouse_writer();
        plg_os_sleep_on(&lane->wants_room, 1, 20000);
    }
    if (plg_ring_used(&lane->ring) > PLG_RING_BUSY) {
        plg_rouse_writer();
    }
    lane->look_at = plg_ring_used(&lane->ring) > PLG_RING_BUSY ? RING_FULL : PLG_RING_BUSY;
    return true;
}

/* The plan, if the thread now has a lane with room. */
static __attribute__((noinline)) struct plg_plan *prepare(struct paramlog_site_ *site,
                                                          const struct paramlog_ref_ *refs)
{
    const struct plg_host_state host = plg_enter_library();
    struct plg_plan *plan = plg_plan_if_made(site);
    plan = plan ? plan : plg_plan_slowly(site, refs);
    if (!plan || !(plg_thread.producer || plg_attach_thread()) ||
        !make_room(&plg_thread.producer->lane)) {
        plan = NULL;
        plg_drop_line();
    }
    plg_leave_library(host);
    return plan;
}

static __attribute__((noinline)) void finish_slowly(bool queued)
{
    const struct plg_host_state host = plg_enter_library();
    if (queued) {
        plg_see_line_written(&plg_thread.producer->lane);
    }
    if (plg_thread.end_unwatched) {
        plg_detach_thread();
    }
    plg_leave_library(host);
}

/* True if a record can be made; then end_line must follow. */
static inline __attribute__((always_inline)) bool
begin_line(struct call *call, struct paramlog_site_ *site, const struct paramlog_ref_ *refs)
{
    struct plg_thread *self = &plg_thread;
    struct paramlog_cursor_ *cursor = &paramlog_cursor_;
    /* Or the compiler looks these addresses up again and again. */
    __asm__("" : "+r"(self), "+r"(cursor));
    if (__builtin_expect(cursor->busy != 0, 0)) {
        plg_drop_line();
        return false;
    }
    cursor->busy = true;
    atomic_signal_fence(memory_order_seq_cst); /* a handler sees `busy` before anything changes */
    call->cursor_was_open = cursor->opened_in != 0;
    plg_close_cursor(cursor, self->producer);
    struct plg_plan *plan = plg_plan_if_made(site);
    if (__builtin_expect(!plan || !self->producer ||
                             plg_ring_used(&self->producer->lane.ring) >
                                 self->producer->lane.look_at,
                         0)) {
        plan = prepare(site, refs);
        if (!plan && self->producer && self->end_unwatched) {
            finish_slowly(false);
        }
        cursor->busy = plan != NULL;
    }
    call->self = self;
    call->cursor = cursor;
    call->site = site;
    call->plan = plan;
    return plan != NULL;
}

/* Relaxed: plg_note_call looks again. */
static inline void note_if_recording(const struct call *call, struct plg_plan *plan)
{
    if (atomic_load_explicit(&plg_recorder_in_use, memory_order_relaxed)) {
        plg_note_call(&call->self->producer->recorded, plan);
    }
}

/* Between these, a fault is laid at the call's door: by our handler, or in the recorder's file. */
static inline void begin_reading(const struct call *call)
{
    plg_expect_faults();
    note_if_recording(call, call->plan);
    call->cursor->busy = (uintptr_t)call->site;
}

static inline void end_reading(const struct call *call)
{
    call->cursor->busy = true;
    note_if_recording(call, NULL);
}

/* Also brings the producer's mark up to date. */
static inline uint64_t next_time(const struct call *call)
{
    struct plg_thread *self = call->self;
    struct plg_producer *producer = self->producer;
    struct plg_tie tie;
    const uint64_t now = plg_now_and_tie(&tie, plg_lanes_taken() > 1);
    plg_join_segment(call->cursor);
    if (tie.ticks) {
        producer->mark = (struct plg_mark){0, tie.first_tick, tie.first_ns, tie.rate};
    }
    producer->ticks_marked = tie.ticks;
    return self->last_time = plg_time_after(self->last_time, now);
}

static inline __attribute__((always_inline)) void make_record(const struct call *call,
                                                              struct plg_record *record)
{
    unsigned char *start = (unsigned char *)record;
    struct plg_pages pages;
    struct plg_capture capture = {.steps = call->plan->steps,
                                  .site = (uintptr_t)call->site,
                                  .end = start + PLG_RECORD_MAX,
                                  .scratch = call->self->producer->scratch,
                                  .pages = plg_begin_checks(&pages)};
    record->time = next_time(call);
    begin_reading(call);
    const size_t size =
        (size_t)(plg_capture(&capture, capture.steps, call->values, start + sizeof *record) -
                 start);
    end_reading(call);
    call->self->producer->mark.thread = call->self->tid; /* only now, as a printer may fork */
    record->header = plg_record_header(
        size, call->level < PARAMLOG_ERROR ? call->level : PARAMLOG_ERROR, call->plan->id);
}

/* True if the record is now in the lane's ring, where it is made in any case. */
static inline __attribute__((always_inline)) bool place_record(const struct call *call,
                                                               struct plg_recorder *recorder)
{
    struct plg_producer *producer = call->self->producer;
    struct plg_record *record = plg_ring_reserve(&producer->lane.ring);
    make_record(call, record);
    if ((call->site->role == PARAMLOG_ROLE_IF_NEW_ &&
         !plg_is_new(call->plan, call->site, record)) ||
        (recorder &&
         plg_record_slowly(recorder, &producer->recorded, call->plan, record, &producer->mark))) {
        return false;
    }
    plg_mark_if_new(record, &producer->mark, &producer->mark_queued);
    paramlog_warm_(record, plg_record_size(record));
    plg_ring_commit(&producer->lane.ring, record);
    return true;
}

/* Acquire pairs with use_recorder. */
static inline __attribute__((always_inline)) void end_line(const struct call *call,
                                                           uint64_t *ticket)
{
    struct plg_thread *self = call->self;
    const uint32_t state = plg_state_now();
    struct plg_recorder *recorder =
        atomic_load_explicit(&plg_recorder_in_use, memory_order_acquire);
    const bool queued = place_record(call, recorder);
    if (self->tensor_call) {
        note_if_recording(call, plg_plan_if_made(self->tensor_call));
    }
    /* No processor fence comes between the commit and this load. Whoever sets a bit makes up for
     * that by waiting a while, and then looking at the rings again. */
    atomic_signal_fence(memory_order_seq_cst);
    if (__builtin_expect((queued && plg_writer_flags_now()) || self->end_unwatched, 0)) {
        finish_slowly(queued);
    } else if (ticket || call->cursor_was_open) {
        plg_open_cursor(call->cursor, self->producer, recorder, state);
        if (ticket) {
            plg_renew_ticket(call->cursor, self->producer, call->plan, ticket);
        }
    }
    atomic_signal_fence(memory_order_seq_cst);
    call->cursor->busy = false;
}

void paramlog_write_(struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                     const void *const *values)
{
    paramlog_write_and_renew_(site, level, NULL, refs, values);
}

void paramlog_write_and_renew_(struct paramlog_site_ *site, int level, uint64_t *ticket,
                               const struct paramlog_ref_ *refs, const void *const *values)
{
    if (ticket && !__atomic_load_n(ticket, __ATOMIC_RELAXED) && !paramlog_cursor_.busy) {
        plg_issue_ticket(site, refs, ticket);
    }
    struct call call = {.level = level, .values = values};
    if (begin_line(&call, site, refs)) {
        end_line(&call, ticket);
    }
}

void paramlog_state_changed_(void)
{
    struct plg_producer *producer = plg_thread.producer;
    paramlog_cursor_.busy = true;
    plg_close_cursor(&paramlog_cursor_, producer);
    finish_slowly(!producer->cursor_is_in_block);
    paramlog_cursor_.busy = false;
}

void paramlog_printf_(struct paramlog_site_ *site, int level, const char *format, ...)
{
    /* Counted, since %c can put a NUL inside it. */
    static const struct paramlog_ref_ text = {
        .size = 1, .kind = PARAMLOG_KIND_CHAR_, .form = PARAMLOG_FORM_LIST_, .indirect = 1};
    static const struct paramlog_items_ failed = {"<failed>", sizeof "<failed>" - 1};
    struct call call = {.level = level};
    if (begin_line(&call, site, &text)) {
        struct plg_producer *producer = call.self->producer;
        const int saved = errno;
        va_list arguments;
        va_start(arguments, format);
        struct plg_pages pages;
        begin_reading(&call);
        const int length = plg_format_message(producer->message, sizeof producer->message,
                                              plg_begin_checks(&pages), (char *)producer->scratch,
                                              format, arguments);
        end_reading(&call);
        va_end(arguments);
        errno = saved;
        const struct paramlog_items_ message =
            length < 0 ? failed : (struct paramlog_items_){producer->message, length};
        call.values = (const void *const[]){&message};
        end_line(&call, NULL);
    }
}
