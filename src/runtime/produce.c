/* The general path of a line: from a site's values to a record, and from there to the outputs, the
 * thread's ring or the recorder's file. */
#include "runtime/produce.h"

#include "capture/capture.h"
#include "capture/message.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/os.h"
#include "runtime/at_cursor.h"
#include "runtime/crash.h"
#include "runtime/drain.h"
#include "runtime/entry.h"
#include "runtime/producer.h"
#include "runtime/recording.h"
#include "runtime/state.h"
#include "runtime/writer.h"
#include "sink/log_file.h"
#include "text/hash.h"

#include <errno.h>
#include <paramlog.h>
#include <paramlog/detail/inline/record.h>
#include <stdarg.h>
#include <stdatomic.h>

/* The values that a PARAMLOG_IF_NEW site has logged: a lock-free set of their hashes. When it has
 * no room for a value, that value is always new, so no line is lost. */

#define SEEN_SLOTS 8192
#define SEEN_PROBES 64

/* Acquire and release pass the table on, as any pointer to new memory. */
static _Atomic uint64_t *seen_table(struct plg_plan *plan)
{
    _Atomic uint64_t *table = atomic_load_explicit(&plan->seen, memory_order_acquire);
    if (!table) {
        const int saved = errno;
        void *fresh = plg_map(SEEN_SLOTS * sizeof *table);
        if (fresh && atomic_compare_exchange_strong_explicit(
                         &plan->seen, &table, fresh, memory_order_acq_rel, memory_order_acquire)) {
            table = fresh;
        } else if (fresh) {
            plg_unmap(fresh, SEEN_SLOTS * sizeof *table);
        }
        errno = saved;
    }
    return table;
}

/* Whether the site has yet to log the record's values, which it then remembers. Sites that look
 * alike share a plan, so the hash covers the site. Relaxed: it publishes nothing.
 */
static bool is_new(struct plg_plan *plan, const struct paramlog_site_ *site,
                   const struct plg_record *record)
{
    _Atomic uint64_t *table = seen_table(plan);
    const uint64_t hash =
        (plg_hash(record + 1, plg_record_size(record) - sizeof *record) ^ (uintptr_t)site) |
        (uint64_t)1 << 63;
    for (unsigned i = 0; table && i < SEEN_PROBES; i++) {
        _Atomic uint64_t *slot = table + (hash + i) % SEEN_SLOTS;
        uint64_t held = atomic_load_explicit(slot, memory_order_relaxed);
        if (!held && atomic_compare_exchange_strong_explicit(
                         slot, &held, hash, memory_order_relaxed, memory_order_relaxed)) {
            return true;
        }
        if (held == hash) {
            return false;
        }
    }
    return true;
}

/* The library's side of the inline path; see <paramlog/detail/inline/cursor.h>. While a thread's
 * cursor is open, its sites write records by themselves. The library closes it (producer.h) before
 * it touches the thread's ring or block, and opens it again after a line. The thread is busy for
 * all of these. */

/* Not 0, and good for no state. */
#define TICKET_REFUSED (PARAMLOG_TICKET_STATE_ + 1)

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

/* For an open cursor that has reached `last`: finds more room if that is quick. A new block needs a
 * mark, and a ring that is filling needs the writer: both are for the general path. */
static __attribute__((noinline)) bool move_on(struct paramlog_cursor_ *cursor)
{
    cursor->busy = plg_stack_position();
    atomic_signal_fence(memory_order_seq_cst); /* a handler sees `busy` before anything is read */
    struct plg_producer *producer = plg_thread.producer;
    const bool moves = plg_is_our_cursor(cursor) && cursor->opened_in == plg_state_now() &&
                       !producer->cursor_is_in_block &&
                       plg_ring_used_now(&producer->lane.ring) < PLG_RING_BUSY;
    if (moves) {
        producer->lane.look_at = PLG_RING_BUSY;
        aim_at_ring(cursor, &producer->lane);
    }
    atomic_signal_fence(memory_order_seq_cst);
    cursor->busy = 0;
    return moves;
}

/* `recorder` is NULL for the ring. `state` was read before that, and before any other setting. */
static void open_cursor(struct paramlog_cursor_ *cursor, struct plg_producer *producer,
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
    cursor->first_steady_ns = producer->mark_steady_ns;
    cursor->steady_rate = plg_measured_rate(producer->mark.rate);
    cursor->thread = &plg_thread;
    cursor->opened_in = state;
}

static bool same_layout(const struct plg_layout *a, const struct plg_layout *b)
{
    return a->size == b->size && memcmp(a, b, a->size) == 0;
}

/* For a ticket that is still 0: decides for good whether the site may take the inline path. In C++,
 * files that share a site may have different descriptions. Each has a ticket of its own, and it is
 * refused unless that file's refs give the site's layout. Release pairs with plg_plan_if_made; a
 * ticket that is good for no state publishes nothing. */
static void issue_ticket(struct paramlog_site_ *site, const struct paramlog_ref_ *refs,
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

/* Makes a ticket good for the state in which the cursor is open. Release pairs with
 * paramlog_begin_, and passes on the plan and its definition in the file. */
static void renew_ticket(const struct paramlog_cursor_ *cursor, const struct plg_producer *producer,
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

/* One line */

#define RING_FULL (PLG_RING_SIZE - PLG_STRIDE_MAX)

struct call {
    struct plg_thread *self;
    struct paramlog_cursor_ *cursor;
    const struct paramlog_site_ *site;
    struct plg_plan *plan;
    int level;
    const void *const *values;
    bool has_blocked_signals;
    struct plg_os_blocked *blocked;
    struct plg_host_state host; /* if the plan runs the host's code */
    volatile uintptr_t canary;  /* see plg_recover_from_jump */
};

static inline void unblock_signals_of(struct call *call)
{
    if (call->has_blocked_signals) {
        call->has_blocked_signals = false;
        plg_os_unblock_signals(call->blocked);
    }
}

/* Relaxed: plg_write_record looks again at what matters. */
static inline bool threads_write_own_lines(void)
{
    return (plg_writer_flags_now() & PLG_SYNC) &&
           !atomic_load_explicit(&plg_recorder_in_use, memory_order_relaxed) &&
           !plg_outputs_have_callback();
}

/* Relaxed throughout: the producer does not depend on being woken. */
static bool make_room(struct plg_lane *lane)
{
    while (plg_ring_used_now(&lane->ring) > RING_FULL) {
        if (plg_writer_flags_now()) {
            plg_ensure_written(lane);
        }
        if (atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed)) {
            return false;
        }
        atomic_store_explicit(&lane->wants_room, 1, memory_order_relaxed);
        plg_wake_writer();
        plg_os_sleep_on(&lane->wants_room, 1, 20000);
    }
    if (plg_ring_used(&lane->ring) > PLG_RING_BUSY) {
        plg_wake_writer();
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
        plg_ensure_written(&plg_thread.producer->lane);
    }
    if (plg_thread.end_unwatched) {
        plg_detach_thread();
    }
    plg_leave_library(host);
}

static inline void leave_call(struct call *call)
{
    call->self->canary = NULL;
    atomic_signal_fence(memory_order_seq_cst);
    call->cursor->busy = 0;
    unblock_signals_of(call);
}

/* True if a record can be made; then end_line must follow. */
static inline __attribute__((always_inline)) bool
begin_line(struct call *call, struct paramlog_site_ *site, const struct paramlog_ref_ *refs)
{
    struct plg_thread *self = &plg_thread;
    struct paramlog_cursor_ *cursor = &paramlog_cursor_;
    /* Or the compiler looks these addresses up again and again. */
    __asm__("" : "+r"(self), "+r"(cursor));
    if (__builtin_expect(cursor->busy || self->loans, 0) &&
        !plg_recover_from_jump(PLG_THIS_FRAME)) {
        plg_drop_line();
        return false;
    }
    call->self = self;
    call->cursor = cursor;
    call->site = site;
    struct plg_plan *plan = plg_plan_if_made(site);
    /* The write needs signals blocked anyway. From here, no handler can interrupt the line at all,
     * but that is not done to the host's own code, or to reads that may fault. */
    if (plan && !plan->runs_host_code && threads_write_own_lines() &&
        atomic_load_explicit(&plg_checks_pointers, memory_order_relaxed)) {
        plg_os_block_all_but_faults(call->blocked);
        call->has_blocked_signals = true;
    }
    cursor->busy = plg_stack_position();
    atomic_signal_fence(memory_order_seq_cst); /* a handler sees `busy` before anything changes */
    call->canary = PLG_CANARY;
    self->canary = &call->canary;
    self->has_unfinished_line = true;
    plg_close_cursor(cursor, self->producer);
    if (__builtin_expect(!plan || !self->producer ||
                             plg_ring_used(&self->producer->lane.ring) >
                                 self->producer->lane.look_at,
                         0)) {
        unblock_signals_of(call);
        plan = prepare(site, refs);
        if (!plan) {
            self->has_unfinished_line = false;
            if (self->producer && self->end_unwatched) {
                finish_slowly(false);
            }
            leave_call(call);
        }
    }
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

/* Between these, a fault is reported with this call's name: by our handler, or in the recorder's
 * file. A printer may reach a cancellation point, which a log call must not be. */
static inline void begin_reading(struct call *call)
{
    plg_expect_faults();
    note_if_recording(call, call->plan);
    if (call->plan->runs_host_code) {
        call->host = plg_enter_library();
        call->self->runs_host_code = true;
    }
    call->cursor->site = call->site;
    call->cursor->busy = call->cursor->busy | PARAMLOG_READING_;
}

static inline void end_reading(const struct call *call)
{
    call->cursor->busy = call->cursor->busy & ~PARAMLOG_READING_;
    if (call->plan->runs_host_code) {
        call->self->runs_host_code = false;
        plg_leave_library(call->host);
    }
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
        producer->mark_steady_ns = tie.first_steady_ns;
    }
    producer->ticks_marked = tie.ticks;
    return self->last_time = plg_time_after(self->last_time, now);
}

static inline __attribute__((always_inline)) void make_record(struct call *call,
                                                              struct plg_record *record)
{
    unsigned char *start = (unsigned char *)record;
    struct plg_pages pages;
    struct plg_capture capture = {.steps = call->plan->steps,
                                  .site = (uintptr_t)call->site,
                                  .end = start + PLG_RECORD_MAX,
                                  .scratch = call->self->producer->scratch,
                                  .pages = plg_begin_checks(&pages)};
    if (capture.pages && call->values) {
        plg_note_readable(&pages, (uintptr_t)call->values); /* the caller's frame */
    }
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

/* sync mode: the thread renders and writes the record itself, with no lock. False if it has to go
 * through the ring after all, as it does behind lines that are still queued there. */
static __attribute__((noinline)) bool write_own_record(struct call *call,
                                                       const struct plg_record *record)
{
    struct plg_producer *producer = call->self->producer;
    if (plg_outputs_have_callback() || plg_ring_used_now(&producer->lane.ring)) {
        return false;
    }
    if (!call->has_blocked_signals) {
        plg_os_block_all_but_faults(call->blocked);
        call->has_blocked_signals = true;
    }
    const struct plg_host_state host = plg_enter_library();
    plg_give_way_to_crash();
    producer->formatter = producer->formatter ? producer->formatter : plg_new_formatter();
    const struct plg_stamp stamp = {record->time, call->self->tid};
    const bool written =
        producer->formatter &&
        plg_write_record(producer->formatter, call->plan->layout, record, stamp, call->blocked);
    if (written) {
        call->self->has_unfinished_line = false;
        plg_report_drops(producer->formatter, call->blocked);
    }
    plg_leave_library(host);
    return written;
}

/* True if the record is now in the lane's ring, where it is made in any case. */
static inline __attribute__((always_inline)) bool place_record(struct call *call,
                                                               struct plg_recorder *recorder)
{
    struct plg_producer *producer = call->self->producer;
    struct plg_record *record = plg_ring_reserve(&producer->lane.ring);
    make_record(call, record);
    if ((call->site->role == PARAMLOG_ROLE_IF_NEW_ && !is_new(call->plan, call->site, record)) ||
        (recorder &&
         plg_record_slowly(recorder, &producer->recorded, call->plan, record, &producer->mark)) ||
        ((plg_writer_flags_now() & PLG_SYNC) && write_own_record(call, record))) {
        return false;
    }
    unblock_signals_of(call); /* what follows may wait */
    plg_mark_if_new(record, &producer->mark, &producer->mark_queued);
    paramlog_warm_(record, plg_record_size(record));
    plg_ring_commit(&producer->lane.ring, record);
    return true;
}

/* Acquire pairs with use_recorder. */
static inline __attribute__((always_inline)) void end_line(struct call *call, uint64_t *ticket)
{
    struct plg_thread *self = call->self;
    const uint32_t state = plg_state_now();
    struct plg_recorder *recorder =
        atomic_load_explicit(&plg_recorder_in_use, memory_order_acquire);
    const bool queued = place_record(call, recorder);
    self->has_unfinished_line = false;
    if (self->tensor_call) {
        note_if_recording(call, plg_plan_if_made(self->tensor_call));
    }
    /* No processor fence comes between the commit and this load. Whoever sets a bit makes up for
     * that by waiting a while, and then looking at the rings again. */
    atomic_signal_fence(memory_order_seq_cst);
    if (__builtin_expect((queued && plg_writer_flags_now()) || self->end_unwatched, 0)) {
        finish_slowly(queued);
    } else if (!self->tensor_call || !recorder) { /* a record would overwrite that call's note */
        open_cursor(call->cursor, self->producer, recorder, state);
        renew_ticket(call->cursor, self->producer, call->plan, &call->plan->ticket);
        if (ticket) {
            renew_ticket(call->cursor, self->producer, call->plan, ticket);
        }
    }
    leave_call(call);
}

static __attribute__((noinline)) void write_generally(struct paramlog_site_ *site, int level,
                                                      const struct paramlog_ref_ *refs,
                                                      const void *const *values, uint64_t *ticket)
{
    struct plg_os_blocked blocked;
    struct call call = {.level = level, .values = values, .blocked = &blocked};
    if (begin_line(&call, site, refs)) {
        end_line(&call, ticket);
    }
}

/* This is the inline path, for a site whose own code lacks it or has given up. If it fails too,
 * none of the host's code has run, so to start again is harmless. */
__attribute__((noinline)) void paramlog_write_(struct paramlog_site_ *site, int level,
                                               const struct paramlog_ref_ *refs,
                                               const void *const *values)
{
    /* On the stack, so that the registers are left to the steps. */
    const struct paramlog_ref_ *const volatile kept_refs = refs;
    struct paramlog_site_ *const volatile kept_site = site;
    const volatile int kept_level = level;
    const struct plg_plan *plan = plg_plan_if_made(site);
    struct paramlog_cursor_ *cursor = paramlog_own_cursor_();
    uint64_t header, ticks;
    if (__builtin_expect(plan && site->role != PARAMLOG_ROLE_IF_NEW_, 1) &&
        paramlog_claim_(cursor, site, &plan->ticket, paramlog_capped_(level), plg_stack_position(),
                        &header) &&
        paramlog_stamp_(cursor, header, &ticks) &&
        paramlog_commit_(cursor, plg_capture_at_cursor(cursor, plan->steps, values,
                                                       cursor->at + PARAMLOG_HEAD_SIZE_))) {
        return;
    }
    if (!cursor->busy && cursor->opened_in && cursor->at >= cursor->last && move_on(cursor)) {
        paramlog_write_(kept_site, kept_level, kept_refs, values);
    } else {
        write_generally(kept_site, kept_level, kept_refs, values, NULL);
    }
}

/* Relaxed: the ticket only chooses between two paths here. */
void paramlog_write_and_renew_(struct paramlog_site_ *site, int level, uint64_t *ticket,
                               const struct paramlog_ref_ *refs, const void *const *values)
{
    const uint64_t held = __atomic_load_n(ticket, __ATOMIC_RELAXED);
    if (!held && !paramlog_cursor_.busy) {
        issue_ticket(site, refs, ticket);
    }
    if (held == TICKET_REFUSED || (uint32_t)held == plg_state_now()) {
        paramlog_write_(site, level, refs, values);
    } else {
        write_generally(site, level, refs, values, ticket);
    }
}

void paramlog_recover_(uintptr_t frame)
{
    plg_recover_from_jump(frame);
}

void paramlog_state_changed_(void)
{
    struct plg_producer *producer = plg_thread.producer;
    paramlog_cursor_.busy = plg_stack_position();
    plg_close_cursor(&paramlog_cursor_, producer);
    finish_slowly(!producer->cursor_is_in_block);
    paramlog_cursor_.busy = 0;
}

void paramlog_printf_(struct paramlog_site_ *site, int level, const char *format, ...)
{
    /* Counted, since %c can put a NUL inside it. */
    static const struct paramlog_ref_ text = {
        .size = 1, .kind = PARAMLOG_KIND_CHAR_, .form = PARAMLOG_FORM_LIST_, .indirect = 1};
    static const struct paramlog_items_ failed = {"<failed>", sizeof "<failed>" - 1};
    struct plg_os_blocked blocked;
    struct call call = {.level = level, .blocked = &blocked};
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

/* The calls of <paramlog/values.h> */

/* Acquire pairs with use_recorder. */
static bool is_recording(void)
{
    return atomic_load_explicit(&plg_recorder_in_use, memory_order_acquire) != NULL;
}

/* A thread whose end is not watched cannot keep a producer, and so goes without a note. */
static void note_in_recorder(struct plg_plan *plan)
{
    struct plg_thread *self = &plg_thread;
    if (!self->producer && !plg_attach_thread()) {
        return;
    }
    if (self->end_unwatched) {
        plg_detach_thread();
        return;
    }
    plg_close_cursor(&paramlog_cursor_, self->producer);
    plg_note_call(&self->producer->recorded, plan);
}

struct paramlog_site_ *plg_begin_tensor_call(struct paramlog_site_ *site,
                                             const struct paramlog_ref_ *refs)
{
    struct paramlog_site_ *outer = plg_thread.tensor_call;
    plg_expect_faults();
    if (is_recording()) {
        note_in_recorder(plg_plan_if_made(site) ? plg_plan_if_made(site)
                                                : plg_plan_slowly(site, refs));
    }
    plg_thread.tensor_call = site;
    return outer;
}

void plg_end_tensor_call(struct paramlog_site_ *outer)
{
    plg_thread.tensor_call = outer;
    if (is_recording()) {
        note_in_recorder(outer ? plg_plan_if_made(outer) : NULL);
    }
}
