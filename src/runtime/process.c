/* What the library does when it is loaded, and at fork, exit and unload. */
#include "os/clock.h"
#include "runtime/runtime.h"
#include "sink/channel.h"
#include "sink/outputs.h"
#include "sink/streams.h"

#include <pthread.h>
#include <stdlib.h>

/* False if fork was called by a handler that interrupted the holder. */
static _Thread_local bool locked_for_fork;
/* The thread is busy all through a fork, so a line from another fork handler is a counted drop. */
static _Thread_local bool busy_before_fork;

/* The parent may be about to _exit, as in daemon(), so its lines are written first. */
static void before_fork(void)
{
    struct plg_visit visit = plg_begin_visit();
    if (!visit.was_busy) {
        plg_await_writer();
    }
    locked_for_fork = plg_lock(&plg_registry_lock);
    busy_before_fork = visit.was_busy;
    visit.was_busy = true;
    plg_end_visit(visit);
}

static void after_fork_in_parent(void)
{
    struct plg_visit visit = plg_begin_visit();
    if (locked_for_fork) {
        plg_unlock(&plg_registry_lock);
    }
    visit.was_busy = busy_before_fork;
    plg_end_visit(visit);
}

/* A child often ends with _exit or exec, which would lose queued lines. So it logs in sync mode,
 * unless it must never wait. */
static void after_fork_in_child(void)
{
    struct plg_visit visit = plg_begin_visit();
    visit.was_busy = busy_before_fork;
    plg_forget_tid();
    plg_thread.tid = plg_tid();
    plg_reset_lock(&plg_registry_lock);
    if (plg_has_started()) {
        plg_start_clock();
        plg_forget_writer();
        plg_forget_recorder();
        plg_reset_consumer(plg_thread.lane);
        if (plg_settings.overflow != PLG_OVERFLOW_DROP) {
            plg_force_sync(false);
        }
    }
    plg_end_visit(visit);
}

static void on_exit_or_unload(void);

void plg_watch_process(void)
{
    static bool watching;
    if (!watching) {
        watching = true;
        plg_note_streams();
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
        at_quick_exit(on_exit_or_unload);
    }
}

__attribute__((constructor(101))) static void on_load(void)
{
    const struct plg_visit visit = plg_begin_visit();
    if (plg_lock(&plg_registry_lock)) {
        plg_watch_process();
        plg_unlock(&plg_registry_lock);
    }
    plg_end_visit(visit);
}

static void write_last_lines(void)
{
    if (atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed)) {
        plg_lose_patience();
    }
    if (plg_holds(&plg_consumer_lock)) {
        plg_drain_at_death(); /* exit was called by a callback or a handler */
        return;
    }
    plg_stop_writer();
    if (plg_lanes_taken() > (plg_thread.lane != NULL)) {
        plg_pause(1000); /* see end_line */
    }
    plg_lock(&plg_consumer_lock);
    plg_drain_and_report();
    plg_report_losses();
    plg_want_crash_handlers(false);
    plg_unlock(&plg_consumer_lock);
    plg_stop_threads();
}

/* Runs after the other destructors of its module. Threads that are still running, and destructors
 * that come later still, go on in sync mode. */
__attribute__((destructor(101))) static void on_exit_or_unload(void)
{
    const struct plg_visit visit = plg_begin_visit();
    const bool locked = plg_lock(&plg_registry_lock);
    plg_force_sync(true);
    plg_note_exit_in_recorder();
    if (locked) {
        plg_unlock(&plg_registry_lock);
    }
    if (plg_has_started()) {
        write_last_lines();
    }
    plg_end_visit(visit);
}
