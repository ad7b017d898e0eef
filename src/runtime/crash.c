/* Writes what is queued when a fatal signal comes, and then lets the signal do its work. */
#include "runtime/runtime.h"
#include "sink/channel.h"
#include "sink/outputs.h"

#include <sys/syscall.h>
#include <unistd.h>

#define CRASH_LOCK_MS 5000
#define DYING_MS 1000
#define FAULT_REPEATS 1000

/* Relaxed: a thread that misses a change only goes without a signal stack. */
static atomic_bool handlers_wanted;

static void on_fatal_signal(int signal, siginfo_t *info, void *context);

static bool is_our_handler(const struct sigaction *action)
{
    return (action->sa_flags & SA_SIGINFO) && action->sa_sigaction == on_fatal_signal;
}

static void save_last_lines(void)
{
    /* From here on a call returns only once its line is written, which the lock prevents. */
    atomic_fetch_or_explicit(&plg_attention, PLG_SYNC, memory_order_seq_cst);
    plg_lose_patience();
    const bool interrupted = plg_holds(&plg_consumer_lock);
    if (interrupted || plg_lock_within(&plg_consumer_lock, CRASH_LOCK_MS)) {
        plg_drain_at_death();
        plg_pause(1000); /* see end_line */
        plg_drain();
        plg_report_losses();
        /* Death must not cut another thread's write short, but a debugger can still call it off. */
        if (!interrupted) {
            plg_unlock_after(&plg_consumer_lock, DYING_MS);
        }
    }
}

/* A host that passes us a fault and returns may expect us to end the process, or it faults again
 * for ever. */
static bool fault_persists(const void *address)
{
    static _Thread_local const void *last_address;
    static _Thread_local unsigned repeats;
    repeats = address == last_address ? repeats + 1 : 0;
    last_address = address;
    return repeats >= FAULT_REPEATS;
}

/* Process 1 ignores a signal that is sent to it. A host that has put its handler over ours, and
 * calls ours from there, decides for itself. */
static bool ends_process(int signal, const siginfo_t *info)
{
    const bool fault = info && info->si_code > 0;
    struct sigaction current;
    if (sigaction(signal, NULL, &current) == 0 && !is_our_handler(&current)) {
        return fault && signal != SIGTRAP && fault_persists(info->si_addr);
    }
    return fault || getpid() != 1;
}

/* The signal is sent again with its own details, and arrives as the handler returns. So the core
 * shows the place and address of the fault. */
static void on_fatal_signal(int signal, siginfo_t *info, void *context)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    const struct plg_visit visit = plg_begin_visit();
    (void)context;
    if (ends_process(signal, info)) {
        save_last_lines();
        sigaction(signal, &by_default, NULL);
        if (!info || syscall(SYS_rt_tgsigqueueinfo, getpid(), plg_tid(), signal, info) != 0) {
            raise(signal);
        }
    } else {
        plg_flush_within(CRASH_LOCK_MS);
    }
    plg_end_visit(visit);
}

bool plg_crash_handlers_wanted(void)
{
    return atomic_load_explicit(&handlers_wanted, memory_order_relaxed);
}

void plg_install_crash_handlers(void)
{
    struct sigaction ours = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction current;
    sigfillset(&ours.sa_mask);
    for (int i = 0; i < PLG_FATAL_SIGNALS && plg_crash_handlers_wanted(); i++) {
        if (sigaction(plg_fatal_signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL) {
            sigaction(plg_fatal_signals[i], &ours, NULL);
        }
    }
}

void plg_want_crash_handlers(bool wanted)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    struct sigaction current;
    if (atomic_exchange_explicit(&handlers_wanted, wanted, memory_order_relaxed) == wanted) {
        return;
    }
    if (wanted && !(atomic_load_explicit(&plg_attention, memory_order_relaxed) & PLG_NO_WRITER)) {
        plg_install_crash_handlers();
    }
    for (int i = 0; i < PLG_FATAL_SIGNALS && !wanted; i++) {
        if (sigaction(plg_fatal_signals[i], NULL, &current) == 0 && is_our_handler(&current)) {
            sigaction(plg_fatal_signals[i], &by_default, NULL);
        }
    }
}
