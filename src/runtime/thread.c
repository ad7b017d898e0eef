/* Gives a thread its lane, and takes it back when the thread ends. */
#include "os/memory.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

_Thread_local struct plg_thread plg_thread;

static pthread_key_t end_key;
/* Release in plg_start_threads pairs with acquire in plg_attach_thread, and publishes the key. */
static atomic_bool has_end_key;

struct plg_visit plg_begin_visit(void)
{
    struct plg_visit visit = {errno, 0, plg_thread.busy};
    plg_thread.busy = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit.cancel_state);
    return visit;
}

void plg_end_visit(struct plg_visit visit)
{
    int disabled;
    pthread_setcancelstate(visit.cancel_state, &disabled);
    plg_thread.busy = visit.was_busy;
    errno = visit.error;
}

static bool lacks_signal_stack(void)
{
    stack_t current;
    return sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE);
}

bool plg_lend_signal_stack(void *stack)
{
    const stack_t ours = {.ss_sp = stack, .ss_size = PLG_SIGNAL_STACK_SIZE};
    return stack && lacks_signal_stack() && sigaltstack(&ours, NULL) == 0;
}

void plg_take_back_signal_stack(const void *stack)
{
    const stack_t none = {.ss_flags = SS_DISABLE};
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == stack) {
        sigaltstack(&none, NULL);
    }
}

/* No thread can take back another's signal stack, so a copy that can be unloaded lends none. It
 * gives one to the main thread, which has it still when the next copy is loaded. */
static void provide_signal_stack(struct plg_thread *self)
{
    if (!plg_can_be_unloaded()) {
        self->has_signal_stack = plg_lend_signal_stack(self->lane->signal_stack);
    } else if (self->tid == (uint32_t)getpid() && lacks_signal_stack()) {
        plg_lend_signal_stack(plg_map_for_good(PLG_SIGNAL_STACK_SIZE));
    }
}

bool plg_attach_thread(void)
{
    struct plg_thread *self = &plg_thread;
    self->tid = plg_tid();
    self->lane = plg_take_lane();
    if (!self->lane) {
        return false;
    }
    self->borrows = self->borrows || !atomic_load_explicit(&has_end_key, memory_order_acquire) ||
                    pthread_setspecific(end_key, self) != 0;
    self->has_signal_stack = false;
    if (!self->borrows && plg_crash_handlers_wanted()) {
        provide_signal_stack(self);
    }
    return true;
}

void plg_detach_thread(void)
{
    struct plg_thread *self = &plg_thread;
    if (self->has_signal_stack) {
        plg_take_back_signal_stack(self->lane->signal_stack);
    }
    plg_return_lane(self->lane);
    self->lane = NULL;
}

/* Other destructors may log after this one, in its last round too. */
static void on_thread_end(void *unused)
{
    (void)unused;
    plg_thread.busy = true;
    plg_thread.borrows = true;
    plg_detach_thread();
    plg_thread.busy = false;
}

void plg_start_threads(void)
{
    atomic_store_explicit(&has_end_key, pthread_key_create(&end_key, on_thread_end) == 0,
                          memory_order_release);
}

void plg_stop_threads(void)
{
    if (atomic_exchange_explicit(&has_end_key, false, memory_order_acquire)) {
        pthread_key_delete(end_key);
    }
}
