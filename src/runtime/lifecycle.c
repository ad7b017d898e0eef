#include "runtime/lifecycle.h"

#include "os/clock.h"
#include "os/memory.h"
#include "os/os.h"
#include "recorder/file.h"
#include "runtime/configure.h"
#include "runtime/crash.h"
#include "runtime/drain.h"
#include "runtime/dump_owner.h"
#include "runtime/producer.h"
#include "runtime/recording.h"
#include "runtime/state.h"
#include "runtime/writer.h"
#include "sink/log_file.h"
#include "sink/outputs.h"

/* Release in plg_start pairs with acquire in plg_has_started. */
static atomic_bool started;
/* Under the registry lock. */
static bool exiting;
/* Only the last thread writes it. */
static bool cut_short;

/* False if fork was called by a handler that interrupted the holder. */
static _Thread_local bool locked_for_fork;
/* The thread is busy all through a fork, so a line from another fork handler is a counted drop. */
static _Thread_local uintptr_t busy_before_fork;

/* The parent may be about to _exit, as in daemon(), so its lines are written first. */
static void before_fork(void)
{
    plg_recover_from_jump(PLG_THIS_FRAME);
    struct plg_host_state host = plg_enter_library();
    if (!host.was_busy) {
        plg_await_writer();
    }
    plg_count_fork();
    locked_for_fork = plg_lock(&plg_registry_lock);
    busy_before_fork = host.was_busy;
    host.was_busy = PLG_BUSY_THROUGHOUT;
    plg_leave_library(host);
}

static void after_fork_in_parent(void)
{
    struct plg_host_state host = plg_enter_library();
    if (locked_for_fork) {
        plg_unlock(&plg_registry_lock);
    }
    host.was_busy = busy_before_fork;
    plg_leave_library(host);
}

/* A child often ends with _exit or exec, which would lose queued lines. So it logs in sync mode,
 * unless it must never wait. */
static void after_fork_in_child(void)
{
    struct plg_host_state host = plg_enter_library();
    host.was_busy = busy_before_fork;
    plg_extend_lineage();
    plg_thread.tid = plg_os_thread_id();
    if (plg_has_started()) {
        plg_start_clock();
        plg_forget_writer();
        plg_forget_crash();
        plg_forget_recorder();
        plg_reset_producers();
        plg_reset_consumer(plg_thread.producer ? &plg_thread.producer->lane : NULL);
        plg_new_state();
        if (plg_settings.overflow != PLG_OVERFLOW_DROP) {
            plg_force_sync(false);
            plg_configure_crash_handlers();
        }
    }
    plg_reset_lock(&plg_registry_lock);
    if (locked_for_fork) {
        plg_os_unblock_signals(&plg_registry_lock.blocked);
    }
    plg_leave_library(host);
}

static void write_last_lines(void)
{
    if (atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed)) {
        plg_lose_patience();
    }
    if (plg_holds(&plg_consumer_lock)) {
        /* exit was called by a callback or a handler, in which signals may come. */
        plg_os_block_signals(&plg_consumer_lock.blocked);
        plg_drain_at_death();
        plg_os_unblock_signals(&plg_consumer_lock.blocked);
        return;
    }
    if (plg_thread.producer && plg_thread.producer->formatter) {
        plg_reset_formatter(plg_thread.producer->formatter); /* a handler may have called exit */
    }
    plg_stop_writer();
    if (plg_lanes_taken() > (plg_thread.producer != NULL)) {
        plg_pause(1000); /* see end_line in produce.c */
    }
    plg_lock_consumer(PLG_FOREVER);
    plg_drain_and_report();
    plg_report_losses();
    plg_want_crash_handlers(false);
    plg_unlock(&plg_consumer_lock);
    plg_os_stop_watching_threads();
}

/* A lock that a killed thread held is taken over, as after a crash. It is no exit in good order, so
 * the recorder is not told of one. */
static void on_threads_killed(void)
{
    const struct plg_host_state host = plg_enter_library();
    cut_short = exiting = true;
    if (!plg_holds(&plg_registry_lock)) {
        plg_reset_lock(&plg_registry_lock);
    }
    plg_forget_writer();
    plg_forget_crash();
    plg_force_sync(true);
    if (plg_has_started() && !plg_holds(&plg_consumer_lock)) {
        if (plg_lock_within(&plg_consumer_lock, 0)) {
            plg_drain_and_report();
        } else {
            plg_reset_lock(&plg_consumer_lock);
            plg_lock(&plg_consumer_lock);
            plg_drain_at_death();
        }
        plg_report_losses();
        plg_unlock(&plg_consumer_lock);
    }
    plg_leave_library(host);
}

/* Runs after the other destructors of its module. Threads that are still running, and destructors
 * that come later still, go on in sync mode. */
__attribute__((destructor(101))) static void on_exit_or_unload(void)
{
    if (cut_short) {
        return;
    }
    plg_recover_from_jump(PLG_THIS_FRAME);
    const struct plg_host_state host = plg_enter_library();
    const bool locked = plg_lock(&plg_registry_lock);
    exiting = true;
    plg_force_sync(true);
    plg_note_exit_in_recorder();
    if (locked) {
        plg_trim_leftovers();
        plg_unlock(&plg_registry_lock);
    }
    if (plg_has_started()) {
        write_last_lines();
    }
    plg_end_dump_claim();
    plg_leave_library(host);
}

/* Comes after on_exit_or_unload, in a process that goes on. */
static void on_unload(void)
{
    const struct plg_host_state host = plg_enter_library();
    plg_close_outputs();
    plg_unmap_recorders();
    plg_unmap_all();
    plg_leave_library(host);
}

void plg_watch_process(void)
{
    static const struct plg_os_process_hooks hooks = {.before_fork = before_fork,
                                                      .after_fork_in_parent = after_fork_in_parent,
                                                      .after_fork_in_child = after_fork_in_child,
                                                      .quick_exit = on_exit_or_unload,
                                                      .threads_killed = on_threads_killed,
                                                      .unload = on_unload};
    static bool watching;
    if (!watching) {
        watching = true;
        plg_start_lineage();
        plg_os_watch_process(&hooks);
    }
}

__attribute__((constructor(101))) static void on_load(void)
{
    const struct plg_host_state host = plg_enter_library();
    if (plg_lock(&plg_registry_lock)) {
        plg_watch_process();
        plg_unlock(&plg_registry_lock);
    }
    plg_leave_library(host);
}

bool plg_has_started(void)
{
    return atomic_load_explicit(&started, memory_order_acquire);
}

bool plg_start(void)
{
    static bool warned;
    if (plg_has_started()) {
        return true;
    }
    plg_watch_process();
    plg_start_clock();
    if (plg_start_outputs() != 0 || !plg_configure_from_environment()) {
        if (!warned) {
            warned = true;
            plg_warn("cannot log: memory has run out");
        }
        return false;
    }
    if (!exiting) {
        plg_os_start_watching_threads(plg_on_thread_end);
    }
    atomic_store_explicit(&started, true, memory_order_release);
    return true;
}
