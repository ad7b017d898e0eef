#include "runtime/crash.h"

#include "os/os.h"
#include "runtime/drain.h"
#include "runtime/state.h"
#include "sink/log_file.h"
#include "sink/notice.h"
#include "sink/outputs.h"
#include "text/digits.h"

#define CRASH_LOCK_MS 5000

/* Relaxed: a thread that misses a change only goes without a crash stack. */
static atomic_bool handlers_wanted;
/* They are wanted, and this process has yet to install them. Relaxed: the consumer lock decides. */
static atomic_bool handlers_due;

/* A long queue can take its consumer any time. Only one that has stopped writing is given up on. */
static bool take_over_from_consumer(void)
{
    unsigned batches;
    do {
        batches = plg_batches_written();
        if (plg_lock_consumer(CRASH_LOCK_MS)) {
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

/* The call whose arguments the thread was reading, or NULL. */
static const struct paramlog_site_ *call_being_read(uintptr_t was_busy)
{
    return was_busy & PARAMLOG_READING_ ? paramlog_cursor_.site : plg_thread.tensor_call;
}

/* Needs the consumer lock. */
static void write_line_of_fault(const struct paramlog_site_ *site)
{
    struct plg_notice notice;
    if (!plg_holds(&plg_registry_lock) && plg_lock_within(&plg_registry_lock, PLG_DYING_MS)) {
        const bool made = plg_make_fault_notice(&notice, site);
        plg_unlock(&plg_registry_lock);
        if (made) {
            plg_append_record(notice.layout, &notice.record, notice.stamp,
                              &plg_consumer_lock.blocked);
            plg_drain_and_report();
        }
    }
}

static void save_last_lines(const struct paramlog_site_ *faulty_call)
{
    plg_begin_dying();
    /* From here on a call returns only once its line is written, for which it has to wait. */
    __atomic_fetch_or(&plg_writer_flags, PLG_SYNC, __ATOMIC_SEQ_CST);
    plg_lose_patience();
    const bool interrupted = plg_holds(&plg_consumer_lock);
    if (interrupted) {
        plg_os_block_signals(&plg_consumer_lock.blocked); /* so that no write admits the host's */
    } else if (!take_over_from_consumer()) {
        report_lines_left();
        plg_end_dying();
        return;
    }
    plg_drain_at_death();
    plg_pause(1000); /* see end_line in produce.c */
    plg_drain();
    if (faulty_call) {
        write_line_of_fault(faulty_call);
    }
    plg_report_losses();
    plg_end_dying();
    if (!interrupted) {
        plg_unlock(&plg_consumer_lock);
    }
}

void plg_forget_crash(void)
{
    plg_forget_dying_threads();
    atomic_store_explicit(&handlers_due, plg_crash_handlers_wanted(), memory_order_relaxed);
}

static void on_crash(enum plg_os_fate fate)
{
    const struct plg_host_state host = plg_enter_library();
    if (fate != PLG_OS_GOES_ON) {
        save_last_lines(fate == PLG_OS_CRASHES ? call_being_read(host.was_busy) : NULL);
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
        atomic_store_explicit(&handlers_due, false, memory_order_relaxed);
    }
}

/* It waits for no other thread: if one has the lock, the next call tries again. */
void plg_expect_faults(void)
{
    if (atomic_load_explicit(&handlers_due, memory_order_relaxed) &&
        !atomic_load_explicit(&plg_checks_pointers, memory_order_relaxed)) {
        const struct plg_host_state host = plg_enter_library();
        if (plg_lock_consumer(0)) {
            plg_install_crash_handlers();
            plg_unlock(&plg_consumer_lock);
        }
        plg_leave_library(host);
    }
}

void plg_want_crash_handlers(bool wanted)
{
    if (atomic_exchange_explicit(&handlers_wanted, wanted, memory_order_relaxed) == wanted) {
        return;
    }
    atomic_store_explicit(&handlers_due, wanted, memory_order_relaxed);
    if (!wanted) {
        plg_os_stop_catching_crashes();
    } else if (!(plg_writer_flags_now() & PLG_NO_WRITER)) {
        plg_install_crash_handlers();
    }
}
