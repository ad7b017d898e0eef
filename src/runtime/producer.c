#include "runtime/producer.h"

#include "os/memory.h"
#include "os/os.h"
#include "runtime/crash.h"
#include "runtime/open_scopes.h"
#include "runtime/thread.h"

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

/* It acts as if the last mark of each lane had been read, and had the child's id. That also serves
 * a record that was being made when a handler forked. */
void plg_forget_marks(void)
{
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        struct plg_mark *mark = &producer_of(lane)->mark_queued;
        mark->thread = plg_thread.tid;
        lane->reading = lane->reading_at_tail = (struct plg_reading){.mark = *mark};
    }
}

/* Other destructors may log after this one, in its last round too. */
void plg_on_thread_end(void)
{
    plg_os_recall_thread_state(&plg_thread, sizeof plg_thread);
    paramlog_cursor_.busy = true;
    plg_thread.end_unwatched = true;
    plg_detach_thread();
    plg_return_scope_stack();
    paramlog_cursor_.busy = false;
}
