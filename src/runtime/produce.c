/* The caller's side of a line: from a site's values to a record in the thread's ring. */
#include "capture/capture.h"
#include "capture/message.h"
#include "os/clock.h"
#include "os/memory.h"
#include "os/os.h"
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

/* Fuller than this, a producer looks at the tail again and hurries the writer. */
#define RING_BUSY (PLG_RING_SIZE / 2)
#define RING_FULL (PLG_RING_SIZE - PLG_STRIDE_MAX)
/* A system clock that goes back further than this has been set, and is followed. */
#define CLOCK_STEP_NS 1000000000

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
    if (__builtin_expect(!plan || !self->producer ||
                             plg_ring_used(&self->producer->lane.ring) >
                                 self->producer->lane.look_at,
                         0)) {
        plan = prepare(site, refs);
        if (!plan && self->producer && self->end_unwatched) {
            finish_slowly(false);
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
    struct plg_pages pages;
    struct plg_capture capture = {.steps = call->plan->steps,
                                  .site = (uintptr_t)call->site,
                                  .end = start + room,
                                  .scratch = self->producer->scratch,
                                  .pages = plg_begin_checks(&pages)};
    record->time = next_time(self);
    const size_t size =
        (size_t)(plg_capture(&capture, capture.steps, call->values, start + sizeof *record) -
                 start);
    record->header = plg_record_header(
        size, call->level < PARAMLOG_ERROR ? call->level : PARAMLOG_ERROR, call->plan->id);
    paramlog_warm_(record, size);
    return capture.end == start + room && size + PLG_TAG_ROOM < room;
}

/* True if the call has put a record into the lane's ring. Acquire pairs with use_recorder. */
static inline __attribute__((always_inline)) bool place_record(struct plg_thread *self,
                                                               const struct call *call)
{
    struct plg_lane *lane = &self->producer->lane;
    struct plg_recorder *recorder =
        atomic_load_explicit(&plg_recorder_in_use, memory_order_acquire);
    const struct plg_mark mark = {.thread = self->tid};
    struct plg_record *record = plg_ring_reserve(&lane->ring);
    make_record(self, call, record, PLG_RECORD_MAX);
    if ((call->site->role == PARAMLOG_ROLE_IF_NEW_ &&
         !plg_is_new(call->plan, call->site, record)) ||
        (recorder &&
         plg_record_slowly(recorder, &self->producer->recorded, call->plan, record, &mark))) {
        return false;
    }
    plg_mark_if_new(record, &mark, &self->producer->mark_queued);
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
    if (__builtin_expect((queued && plg_writer_flags_now()) || self->end_unwatched, 0)) {
        finish_slowly(queued);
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
        struct plg_pages pages;
        const int length = plg_format_message(
            self->producer->message, sizeof self->producer->message, plg_begin_checks(&pages),
            (char *)self->producer->scratch, format, arguments);
        va_end(arguments);
        errno = saved;
        const struct paramlog_items_ message =
            length < 0 ? failed : (struct paramlog_items_){self->producer->message, length};
        end_line(self, &(struct call){site, plan, level, (const void *const[]){&message}});
    }
}
