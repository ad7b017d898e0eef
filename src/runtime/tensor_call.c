#include "runtime/tensor_call.h"

#include "runtime/crash.h"
#include "runtime/first_use.h"
#include "runtime/producer.h"
#include "runtime/recording.h"
#include "runtime/thread.h"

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
