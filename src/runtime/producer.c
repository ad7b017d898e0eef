#include "runtime/producer.h"

#include "os/memory.h"
#include "os/os.h"
#include "runtime/crash.h"
#include "runtime/drain.h"
#include "runtime/recording.h"
#include "runtime/scopes.h"
#include "runtime/state.h"

/* Caches choose a place by the low bits of an address, so lanes that all began at the same point of
 * a page would push each other out. Each starts a different number of steps into its memory. */
#define STAGGER_STEP _Alignof(struct plg_producer)
#define STAGGER_STEPS 32

static struct plg_producer *producer_of(struct plg_lane *lane)
{
    return (void *)((char *)lane - offsetof(struct plg_producer, lane));
}

static struct plg_producer *take_producer(void)
{
    struct plg_lane *lane = plg_take_lane();
    if (lane) {
        return producer_of(lane);
    }
    const size_t size = sizeof(struct plg_producer) + STAGGER_STEPS * STAGGER_STEP;
    char *memory = plg_map(size);
    if (!memory) {
        return NULL;
    }
    struct plg_producer *producer =
        (void *)(memory + plg_lanes_taken() % STAGGER_STEPS * STAGGER_STEP);
    if (!plg_add_lane(&producer->lane)) {
        plg_unmap(memory, size);
        return NULL;
    }
    return producer;
}

bool plg_attach_thread(void)
{
    struct plg_thread *self = &plg_thread;
    self->tid = self->tid ? self->tid : plg_os_thread_id();
    self->producer = take_producer();
    if (!self->producer) {
        return false;
    }
    self->end_unwatched = self->end_unwatched || !plg_os_watch_this_thread();
    self->has_crash_stack = !self->end_unwatched && plg_crash_handlers_wanted() &&
                            plg_os_lend_crash_stack(self->producer->crash_stack);
    plg_keep_thread_state();
    return true;
}

void plg_detach_thread(void)
{
    struct plg_thread *self = &plg_thread;
    if (self->has_crash_stack) {
        plg_os_take_back_crash_stack(self->producer->crash_stack);
    }
    plg_close_cursor(&paramlog_cursor_, self->producer);
    plg_release_blocks(&self->producer->recorded);
    plg_return_lane(&self->producer->lane);
    self->producer = NULL;
}

/* Leaving the library by a jump.
 *
 * A handler or a printer may leave by longjmp or an exception, and then the thread is still marked
 * busy. A later call must tell that from a call that it has really interrupted. The frames of an
 * interrupted call are intact, and are above those of the new one on the same stack. */

static __attribute__((no_sanitize("address", "thread"))) bool
is_overwritten(const volatile uintptr_t *canary)
{
    return canary && (!plg_os_can_read((const void *)(uintptr_t)canary) || *canary != PLG_CANARY);
}

/* The host's code may have switched to a fiber whose stack is anywhere. Then the two frames must be
 * too near for two stacks, or be known to share one. */
static bool was_abandoned(uintptr_t position, const volatile uintptr_t *canary, bool in_host_code,
                          uintptr_t frame)
{
    if (frame >= position &&
        (!in_host_code || frame - position < PLG_PAGE_MIN ||
         plg_os_are_on_own_stack(position, frame)) &&
        !plg_os_is_on_signal_stack()) {
        return true;
    }
    return is_overwritten(canary);
}

/* The mark that the reader has is unknown, so the next record carries a new one. */
static void clean_up_abandoned_call(uintptr_t busy)
{
    struct plg_thread *self = &plg_thread;
    struct plg_producer *producer = self->producer;
    if (self->has_unfinished_line || (busy & PARAMLOG_READING_)) {
        plg_drop_line();
    }
    self->canary = NULL;
    self->has_unfinished_line = self->runs_host_code = false;
    if (producer) {
        plg_close_cursor(&paramlog_cursor_, producer);
        producer->mark_queued = (struct plg_mark){0};
        plg_repair_recording(&producer->recorded);
        if (producer->formatter) {
            plg_reset_formatter(producer->formatter);
        }
    }
    if (plg_holds(&plg_consumer_lock)) {
        plg_finish_abandoned_drain();
    }
}

/* A handler may end the loans of calls that were left, so the list changes in single steps.
 * Relaxed: only this thread uses it. */
__attribute__((noinline)) void *
plg_begin_loan(struct plg_lender *lender, struct plg_host_state host, volatile uintptr_t *canary)
{
    struct plg_loan *loan = plg_borrow(&lender->spares, lender->size);
    if (loan) {
        *canary = PLG_CANARY;
        *loan =
            (struct plg_loan){NULL, lender, canary, PLG_THIS_FRAME, host, plg_thread.tensor_call};
        atomic_signal_fence(memory_order_seq_cst);
        while (!__atomic_compare_exchange_n(&plg_thread.loans, &loan->outer, loan, false,
                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
    }
    return loan;
}

/* Fibers can end their loans in any order. If one has moved to another thread, the first thread
 * finds the call gone and gives the area back. */
void plg_end_loan(struct plg_loan *loan)
{
    struct plg_loan **link = &plg_thread.loans;
    struct plg_os_blocked blocked;
    const bool is_latest = *link == loan;
    if (!is_latest) {
        plg_os_block_signals(&blocked);
    }
    while (*link && *link != loan) {
        link = &(*link)->outer;
    }
    if (*link) {
        *link = loan->outer;
        atomic_signal_fence(memory_order_seq_cst);
        plg_give_back(&loan->lender->spares, loan, loan->lender->size);
    }
    if (!is_latest) {
        plg_os_unblock_signals(&blocked);
    }
}

static void end_abandoned_loan(struct plg_loan *loan)
{
    if (loan->lender->after_jump) {
        loan->lender->after_jump(loan);
    }
    plg_thread.tensor_call = loan->tensor_call;
    plg_thread.writes_for_loan = false;
    plg_end_loan(loan);
}

/* The call that began the hold on cancellation says what `host` has to put back. */
static void end_abandoned_loans(uintptr_t frame, struct plg_host_state *host)
{
    struct plg_loan *loan;
    while ((loan = plg_thread.loans) && was_abandoned(loan->position, loan->canary, true, frame)) {
        if (!loan->host.was_holding_cancellation) {
            host->cancellation = loan->host.cancellation;
            host->was_holding_cancellation = false;
        }
        end_abandoned_loan(loan);
    }
}

bool plg_recover_from_jump(uintptr_t frame)
{
    const uintptr_t busy = paramlog_cursor_.busy;
    if (busy ? busy == PLG_BUSY_THROUGHOUT || !plg_is_our_cursor(&paramlog_cursor_)
             : !plg_thread.loans || plg_thread.writes_for_loan) {
        return !busy;
    }
    struct plg_os_blocked blocked;
    struct plg_host_state host = plg_enter_library();
    plg_os_block_signals(&blocked);
    if (busy && was_abandoned(busy & ~PARAMLOG_READING_, plg_thread.canary,
                              plg_thread.runs_host_code || plg_holds(&plg_consumer_lock), frame)) {
        plg_os_forget_admission(&blocked);
        clean_up_abandoned_call(busy);
        if (plg_thread.host_cancellation != PLG_NOT_YET_HELD) {
            host.cancellation = plg_thread.host_cancellation;
        }
        host.was_holding_cancellation = false;
        host.was_busy = 0;
    }
    if (!host.was_busy) {
        end_abandoned_loans(frame, &host);
    }
    plg_leave_library(host);
    plg_os_unblock_signals(&blocked);
    return !host.was_busy;
}

/* It acts as if the last mark of each lane had been read, and had the child's id. That also serves
 * a record that was being made when a handler forked. */
void plg_reset_producers(void)
{
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        struct plg_producer *producer = producer_of(lane);
        struct plg_mark *mark = &producer->mark_queued;
        if (producer != plg_thread.producer && producer->formatter) {
            plg_reset_formatter(producer->formatter);
        }
        mark->thread = plg_thread.tid;
        lane->reading = lane->reading_at_tail = (struct plg_reading){.mark = *mark};
    }
}

/* Other destructors may log after this one, in its last round too. */
void plg_on_thread_end(void)
{
    plg_os_recall_thread_state(&plg_thread, sizeof plg_thread);
    const struct plg_host_state host = plg_enter_library();
    paramlog_cursor_.busy = PLG_BUSY_THROUGHOUT;
    if (host.was_busy) {
        clean_up_abandoned_call(host.was_busy);
    }
    while (plg_thread.loans) {
        end_abandoned_loan(plg_thread.loans);
    }
    plg_thread.end_unwatched = true;
    plg_detach_thread();
    plg_return_scope_stack();
    plg_leave_library(host);
    paramlog_cursor_.busy = 0;
}
