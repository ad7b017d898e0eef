#include "runtime/crash.h"

#include "os/os.h"
#include "runtime/drain.h"
#include "runtime/thread.h"
#include "runtime/writer_flags.h"
#include "sink/outputs.h"
#include "sink/warn.h"
#include "text/digits.h"

#define CRASH_LOCK_MS 5000
#define DYING_MS 1000

/* Relaxed: a thread that misses a change only goes without a crash stack. */
static atomic_bool handlers_wanted;

/* How many threads are in save_last_lines. Relaxed: it only makes others wait. */
static atomic_uint dying_threads;

/* A long queue can take its consumer any time. Only one that has stopped writing is given up on. */
static bool take_over_from_consumer(void)
{
    unsigned batches;
    do {
        batches = plg_batches_written();
        if (plg_lock_within(&plg_consumer_lock, CRASH_LOCK_MS)) {
            return true;
        }
    } while (batches != plg_batches_written());
    return false;
}

static void report_lines_left(void)
{
    char count[PLG_DIGITS_ROOM + 1];
    *plg_put_u64(count, plg_lines_left()) = '\0';
    plg_warn("the process is ending while an output or callback hangs: dropped=", count);
}

static void save_last_lines(void)
{
    atomic_fetch_add_explicit(&dying_threads, 1, memory_order_relaxed);
    /* From here on a call returns only once its line is written, which the lock prevents. */
    __atomic_fetch_or(&plg_writer_flags, PLG_SYNC, __ATOMIC_SEQ_CST);
    plg_lose_patience();
    const bool interrupted = plg_holds(&plg_consumer_lock);
    if (interrupted || take_over_from_consumer()) {
        plg_drain_at_death();
        plg_pause(1000); /* see end_line in produce.c */
        plg_drain();
        plg_report_losses();
        /* Death must not cut another thread's write short, but a debugger can still call it off. */
        if (!interrupted) {
            plg_unlock_after(&plg_consumer_lock, DYING_MS);
        }
    } else {
        report_lines_left();
    }
    atomic_fetch_sub_explicit(&dying_threads, 1, memory_order_relaxed);
}

void plg_give_way_to_crash(void)
{
    while (atomic_load_explicit(&dying_threads, memory_order_relaxed)) {
        plg_pause(50000);
    }
}

void plg_forget_crash(void)
{
    atomic_store_explicit(&dying_threads, 0, memory_order_relaxed);
}

static void on_crash(bool dying)
{
    const struct plg_host_state host = plg_enter_library();
    if (dying) {
        save_last_lines();
    } else {
        plg_flush_within(CRASH_LOCK_MS);
    }
    plg_leave_library(host);
}

bool plg_crash_handlers_wanted(void)
{
    return atomic_load_explicit(&handlers_wanted, memory_order_relaxed);
}

void plg_install_crash_handlers(void)
{
    if (plg_crash_handlers_wanted()) {
        plg_os_catch_crashes(on_crash);
    }
}

void plg_want_crash_handlers(bool wanted)
{
    if (atomic_exchange_explicit(&handlers_wanted, wanted, memory_order_relaxed) == wanted) {
        return;
    }
    if (!wanted) {
        plg_os_stop_catching_crashes();
    } else if (!(plg_writer_flags_now() & PLG_NO_WRITER)) {
        plg_install_crash_handlers();
    }
}
