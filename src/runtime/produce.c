/* The caller's side of a line: from a site's values to a record in the thread's ring. */
#include "os/clock.h"
#include "os/memory.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <paramlog.h>
#include <stdarg.h>
#include <stdio.h>

/* Fuller than this, a producer looks at the tail again and hurries the writer. */
#define RING_BUSY (PLG_RING_SIZE / 2)
#define RING_FULL (PLG_RING_SIZE - PLG_RECORD_MAX)
#define SPAN_ID_BLOCK 1024
/* A system clock that goes back further than this has been set, and is followed. */
#define CLOCK_STEP_NS 1000000000
#define IN_PLACE_ROOM 2048

struct call {
    const struct paramlog_site_ *site;
    struct plg_plan *plan;
    int level;
    const void *const *values;
};

/* Relaxed throughout: the producer does not depend on being woken. */
static bool make_room(struct plg_lane *lane)
{
    while (plg_ring_used_now(&lane->ring) > RING_FULL) {
        if (atomic_load_explicit(&plg_attention, memory_order_relaxed)) {
            plg_attend(lane);
        }
        if (atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed)) {
            return false;
        }
        atomic_store_explicit(&lane->wants_room, 1, memory_order_relaxed);
        plg_rouse_writer();
        plg_sleep_on(&lane->wants_room, 1, 20000);
    }
    if (plg_ring_used(&lane->ring) > RING_BUSY) {
        plg_rouse_writer();
    }
    lane->look_at = plg_ring_used(&lane->ring) > RING_BUSY ? RING_FULL : RING_BUSY;
    return true;
}

/* The plan, if the thread now has a lane with room. */
static __attribute__((noinline)) struct plg_plan *prepare(struct paramlog_site_ *site,
                                                          const struct paramlog_ref_ *refs)
{
    const struct plg_visit visit = plg_begin_visit();
    struct plg_plan *plan = plg_plan_if_made(site);
    plan = plan ? plan : plg_plan_slowly(site, refs);
    if (!plan || !(plg_thread.lane || plg_attach_thread()) || !make_room(plg_thread.lane)) {
        plan = NULL;
        plg_drop_line();
    }
    plg_end_visit(visit);
    return plan;
}

static __attribute__((noinline)) void finish_slowly(struct plg_lane *lane, bool queued)
{
    const struct plg_visit visit = plg_begin_visit();
    if (queued) {
        plg_attend(lane);
    }
    if (plg_thread.borrows) {
        plg_detach_thread();
    }
    plg_end_visit(visit);
}

/* The plan, if a record can be made; then end_line must follow. */
static inline struct plg_plan *begin_line(struct plg_thread *self, struct paramlog_site_ *site,
                                          const struct paramlog_ref_ *refs)
{
    if (__builtin_expect(self->busy, 0)) {
        plg_drop_line();
        return NULL;
    }
    self->busy = true;
    atomic_signal_fence(memory_order_seq_cst); /* a handler sees `busy` before anything changes */
    struct plg_plan *plan = plg_plan_if_made(site);
    if (__builtin_expect(
            !plan || !self->lane || plg_ring_used(&self->lane->ring) > self->lane->look_at, 0)) {
        plan = prepare(site, refs);
        if (!plan && self->lane && self->borrows) {
            finish_slowly(self->lane, false);
        }
        self->busy = plan != NULL;
    }
    return plan;
}

/* Times rise strictly within a thread, so that its lines keep their order in any merge. */
static inline uint64_t next_time(struct plg_thread *self)
{
    const uint64_t now = plg_now(plg_lanes_taken() > 1);
    return self->last_time = self->last_time - now < CLOCK_STEP_NS ? self->last_time + 1 : now;
}

/* Returns false if the record may have been cut for want of room. */
static inline __attribute__((always_inline)) bool make_record(struct plg_thread *self,
                                                              const struct call *call,
                                                              struct plg_record *record,
                                                              size_t room)
{
    unsigned char *start = (unsigned char *)record;
    struct plg_capture capture = {.steps = call->plan->steps,
                                  .site = (uintptr_t)call->site,
                                  .end = start + room,
                                  .scratch = self->lane->scratch};
    record->time = next_time(self);
    const size_t size =
        (size_t)(plg_capture(&capture, capture.steps, call->values, start + sizeof *record) -
                 start);
    record->header =
        plg_record_header(size, call->level < PARAMLOG_ERROR ? call->level : PARAMLOG_ERROR,
                          self->tid, call->plan->id);
    plg_warm(record, size);
    return capture.end == start + room && size + PLG_TAG_ROOM < room;
}

/* Most of a recorder's records are made where they stay. One that proves too long for the rest of
 * the block is made again, in the lane's own ring, and copied. */
static inline __attribute__((always_inline)) bool
record_in_place(struct plg_thread *self, const struct call *call,
                const struct plg_recorder *recorder)
{
    struct plg_recorder_ring *ring = &self->lane->recorded;
    if (!plg_is_defined(call->plan, recorder) || call->site->role == PARAMLOG_ROLE_IF_NEW_ ||
        !plg_block_has_room(recorder, ring, IN_PLACE_ROOM)) {
        return false;
    }
    struct plg_record *record = (void *)(ring->block->bytes + ring->used);
    const size_t left = PLG_BLOCK_BYTES - ring->used;
    if (!make_record(self, call, record, left < PLG_RECORD_MAX ? left : PLG_RECORD_MAX)) {
        return false;
    }
    plg_block_commit(ring, plg_record_stride(record));
    return true;
}

/* True if the call has put a record into the lane's ring. Acquire pairs with use_recorder. */
static inline __attribute__((always_inline)) bool place_record(struct plg_thread *self,
                                                               const struct call *call)
{
    struct plg_lane *lane = self->lane;
    struct plg_recorder *recorder =
        atomic_load_explicit(&plg_recorder_in_use, memory_order_acquire);
    if (recorder && record_in_place(self, call, recorder)) {
        return false;
    }
    struct plg_record *record = plg_ring_reserve(&lane->ring);
    make_record(self, call, record, PLG_RECORD_MAX);
    if ((call->site->role == PARAMLOG_ROLE_IF_NEW_ &&
         !plg_is_new(call->plan, call->site, record)) ||
        (recorder && plg_record_slowly(recorder, lane, call->plan, record))) {
        return false;
    }
    plg_ring_commit(&lane->ring, record);
    return true;
}

static inline __attribute__((always_inline)) void end_line(struct plg_thread *self,
                                                           const struct call *call)
{
    const bool queued = place_record(self, call);
    /* No processor fence comes between the commit and this load. Whoever sets a bit makes up for
     * that by waiting a while, and then looking at the rings again. */
    atomic_signal_fence(memory_order_seq_cst);
    if (__builtin_expect((queued && atomic_load_explicit(&plg_attention, memory_order_relaxed)) ||
                             self->borrows,
                         0)) {
        finish_slowly(self->lane, queued);
    }
    self->busy = false;
}

void paramlog_write_(struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                     const void *const *values)
{
    struct plg_thread *self = &plg_thread;
    __asm__("" : "+r"(self)); /* or the compiler looks the thread's address up again and again */
    struct plg_plan *plan = begin_line(self, site, refs);
    if (plan) {
        end_line(self, &(struct call){site, plan, level, values});
    }
}

void paramlog_printf_(struct paramlog_site_ *site, int level, const char *format, ...)
{
    /* Counted, since %c can put a NUL inside it. */
    static const struct paramlog_ref_ text = {
        .size = 1, .kind = PARAMLOG_KIND_CHAR_, .form = PARAMLOG_FORM_LIST_, .indirect = 1};
    static const struct paramlog_items_ failed = {"<failed>", sizeof "<failed>" - 1};
    struct plg_thread *self = &plg_thread;
    struct plg_plan *plan = begin_line(self, site, &text);
    if (plan) {
        const int saved = errno;
        va_list arguments;
        va_start(arguments, format);
        const int length =
            vsnprintf(self->lane->message, sizeof self->lane->message, format, arguments);
        va_end(arguments);
        errno = saved;
        const struct paramlog_items_ message =
            length < 0 ? failed : (struct paramlog_items_){self->lane->message, length};
        end_line(self, &(struct call){site, plan, level, (const void *const[]){&message}});
    }
}

/* Each thread takes a block of ids at a time. Relaxed: they only have to differ. */
static uint64_t next_span_id(struct plg_thread *self)
{
    static _Atomic uint64_t ids_taken;
    if (self->span_id % SPAN_ID_BLOCK == 0) {
        self->span_id = atomic_fetch_add_explicit(&ids_taken, SPAN_ID_BLOCK, memory_order_relaxed);
    }
    return ++self->span_id;
}

void paramlog_enter_(struct paramlog_scope_ *scope, struct paramlog_site_ *site,
                     struct paramlog_site_ *exit_site, const struct paramlog_ref_ *refs,
                     const void *const *values)
{
    const void *all[PLG_SPAN_VALUES + PARAMLOG_MAX_ARGUMENTS_] = {&scope->id, &scope->depth};
    const size_t count = site->count && refs->framed ? 1 : site->count;
    memcpy(all + PLG_SPAN_VALUES, values, count * sizeof *values);
    scope->exit = exit_site;
    scope->id = next_span_id(&plg_thread);
    scope->depth = plg_thread.span_depth++;
    paramlog_write_(site, PARAMLOG_INFO, refs, all);
    scope->start = plg_steady_ns();
}

void paramlog_exit_(const struct paramlog_scope_ *scope, const struct paramlog_ref_ *refs,
                    const void *const *values)
{
    const uint64_t duration = plg_steady_ns() - scope->start;
    const void *const all[] = {&scope->id, &scope->depth,
                               scope->exit->count ? values[0] : &duration, &duration};
    /* Not one less: a longjmp may have skipped the exits of inner scopes. */
    plg_thread.span_depth = scope->depth;
    paramlog_write_(scope->exit, PARAMLOG_INFO, refs, all);
}
