#include "runtime/writer.h"

#include "os/memory.h"
#include "os/os.h"
#include "runtime/crash.h"
#include "runtime/drain.h"
#include "runtime/state.h"
#include "sink/log_file.h"
#include "sink/outputs.h"

#define SHORTEST_NAP_US 1000
#define LONGEST_NAP_US 16000
#define NAPS_BEFORE_SLEEP 10
#define FEW_LANES 128U
#define SLEEP_US 1000000
/* After a drain of this much, more is surely waiting. */
#define HEAVY_DRAIN (PLG_RING_SIZE / 16)

/* Relaxed throughout. A wake-up just before the writer sleeps is not lost: it changes the word that
 * the writer sleeps on. */
static atomic_uint wake_count;
static atomic_uint passes;

/* Under the consumer lock. */
static bool writer_is_joinable;

void plg_wake_writer(void)
{
    plg_lower_writer_flags(PLG_WRITER_ASLEEP);
    atomic_fetch_add_explicit(&wake_count, 1, memory_order_relaxed);
    plg_os_wake(&wake_count);
}

/* Sequentially consistent; see plg_lanes_taken. */
static bool retire(void)
{
    __atomic_fetch_or(&plg_writer_flags, PLG_NO_WRITER, __ATOMIC_SEQ_CST);
    if (plg_lanes_taken() && !(plg_writer_flags_now() & PLG_SYNC)) {
        plg_lower_writer_flags(PLG_NO_WRITER);
        return false;
    }
    plg_drain();
    return true;
}

/* The lock is not fair, and under load the writer would always take it back first. */
static void lock_after_waiters(void)
{
    for (int i = 0;
         i < 100 && atomic_load_explicit(&plg_consumer_lock.waiters, memory_order_relaxed); i++) {
        plg_pause(50);
    }
    plg_lock_consumer(PLG_FOREVER);
}

/* Producers do not fence between a commit and their look at the flag. So the flag is raised one nap
 * before the sleep: by the drain after that nap, each has seen it or has had its commit seen. */
static long time_to_rest(unsigned quiet_passes)
{
    if (quiet_passes < NAPS_BEFORE_SLEEP) {
        const long nap = (long)SHORTEST_NAP_US << quiet_passes;
        return nap < LONGEST_NAP_US ? nap : LONGEST_NAP_US;
    }
    return plg_raise_writer_flags(PLG_WRITER_ASLEEP) & PLG_WRITER_ASLEEP ? SLEEP_US
                                                                         : LONGEST_NAP_US;
}

/* Each pass looks at every lane, idle or not. So the more lanes there are, the more of the short
 * naps are left out. A producer whose ring fills cuts any nap short. */
static unsigned naps_to_skip(void)
{
    unsigned naps = 0;
    while (SHORTEST_NAP_US << naps < LONGEST_NAP_US && plg_lane_at(FEW_LANES << naps)) {
        naps++;
    }
    return naps;
}

static void run_writer(void)
{
    paramlog_cursor_.busy = PLG_BUSY_THROUGHOUT;
    for (unsigned quiet_passes = 0;;) {
        const unsigned wakes_seen = atomic_load_explicit(&wake_count, memory_order_relaxed);
        lock_after_waiters();
        const size_t drained = plg_drain();
        quiet_passes = drained ? naps_to_skip() : quiet_passes + (quiet_passes < NAPS_BEFORE_SLEEP);
        const bool unneeded = (plg_writer_flags_now() & PLG_SYNC) ||
                              (quiet_passes == NAPS_BEFORE_SLEEP && !plg_lanes_taken());
        const bool retired = unneeded && retire();
        plg_unlock(&plg_consumer_lock);
        atomic_fetch_add_explicit(&passes, 1, memory_order_relaxed);
        if (retired) {
            break;
        }
        if (drained < HEAVY_DRAIN) {
            plg_os_sleep_on(&wake_count, wakes_seen, time_to_rest(quiet_passes));
        }
    }
    /* If it is the last thread, the exit handlers run on it, and they may log. */
    plg_thread.end_unwatched = true;
    paramlog_cursor_.busy = 0;
}

/* Needs the consumer lock, which a writer that has retired no longer wants. */
static void join_writer(void)
{
    if (writer_is_joinable) {
        plg_os_join_writer();
    }
    writer_is_joinable = false;
}

static void start_writer(void)
{
    static void *crash_stack;
    crash_stack = crash_stack ? crash_stack : plg_map(PLG_CRASH_STACK_SIZE);
    join_writer();
    plg_open_outputs();
    plg_install_crash_handlers();
    const int error = plg_os_start_writer(run_writer, crash_stack, &plg_consumer_lock.blocked);
    writer_is_joinable = !error;
    if (error) {
        plg_warn("cannot start the writer thread: ", plg_os_error_text(error),
                 "; the mode is sync");
        plg_raise_writer_flags(PLG_SYNC);
    } else {
        plg_lower_writer_flags(PLG_NO_WRITER | PLG_WRITER_ASLEEP);
    }
}

/* Starting a thread allocates, which a handler must not. And if the last thread has ended and runs
 * the exit handlers, the end of a new one would call exit a second time. */
static bool may_start_writer(void)
{
    return !plg_thread.end_unwatched && !plg_os_may_be_in_handler();
}

void plg_ensure_written(struct plg_lane *lane)
{
    plg_give_way_to_crash();
    const unsigned flags = plg_writer_flags_now() & (PLG_SYNC | PLG_NO_WRITER);
    /* Asked before the lock is taken, since that changes which signals are blocked. */
    const bool may_start = flags == PLG_NO_WRITER && may_start_writer();
    if (flags && plg_lock_consumer(PLG_FOREVER)) {
        if (may_start && (plg_writer_flags_now() & (PLG_SYNC | PLG_NO_WRITER)) == PLG_NO_WRITER) {
            start_writer();
        }
        if (plg_writer_flags_now() & (PLG_SYNC | PLG_NO_WRITER)) {
            plg_drain_own(lane);
        }
        plg_unlock(&plg_consumer_lock);
    }
    /* Also after the lock: the writer may have thought of retiring, and gone back to sleep. */
    if (plg_writer_flags_now() & PLG_WRITER_ASLEEP) {
        plg_wake_writer();
    }
}

/* The pass that is under way may have started before the last commit, so it takes two. */
void plg_await_writer(void)
{
    const unsigned first = atomic_load_explicit(&passes, memory_order_relaxed);
    const uint64_t start = plg_os_steady_ns();
    while (!(plg_writer_flags_now() & PLG_NO_WRITER) && plg_has_backlog() &&
           atomic_load_explicit(&passes, memory_order_relaxed) - first < 2 &&
           plg_os_steady_ns() - start < 1000000000) {
        plg_wake_writer();
        plg_pause(100);
    }
}

void plg_stop_writer(void)
{
    for (bool stopped = false; !stopped && plg_lock_consumer(PLG_FOREVER);) {
        stopped = plg_writer_flags_now() & PLG_NO_WRITER;
        if (stopped) {
            join_writer();
        }
        plg_unlock(&plg_consumer_lock);
        if (!stopped) {
            plg_wake_writer();
            plg_pause(100);
        }
    }
}

void plg_forget_writer(void)
{
    writer_is_joinable = false;
    plg_raise_writer_flags(PLG_NO_WRITER);
}
