/* The writer naps between drains. After a quiet spell it sleeps until a producer rouses it, and
 * when no thread that logs is left it ends, so that it never keeps the process alive. */
#include "os/clock.h"
#include "os/memory.h"
#include "runtime/runtime.h"
#include "sink/channel.h"
#include "sink/outputs.h"

#include <pthread.h>
#include <sys/prctl.h>

#define SHORTEST_NAP_US 1000
#define LONGEST_NAP_US 16000
#define NAPS_BEFORE_SLEEP 10
#define SLEEP_US 1000000
/* So many lines are written by their callers, if each may come from a handler. */
#define DOUBTS_MAX 1000
/* After a drain of this much, more is surely waiting. */
#define HEAVY_DRAIN (PLG_RING_SIZE / 16)

/* Its bits publish nothing, so all uses are relaxed but the one in retire. */
atomic_uint plg_attention = PLG_SYNC | PLG_NO_WRITER;

/* Relaxed throughout. A ring that comes just before a nap is not lost: it changes the word that the
 * writer sleeps on. */
static atomic_uint bell;
static atomic_uint passes;

/* Under the consumer lock. */
static pthread_t writer;
static bool writer_is_joinable;

static unsigned attention_now(void)
{
    return atomic_load_explicit(&plg_attention, memory_order_relaxed);
}

void plg_rouse_writer(void)
{
    atomic_fetch_and_explicit(&plg_attention, ~(unsigned)PLG_WRITER_ASLEEP, memory_order_relaxed);
    atomic_fetch_add_explicit(&bell, 1, memory_order_relaxed);
    plg_wake(&bell, 1);
}

/* Sequentially consistent; see plg_lanes_taken. */
static bool retire(void)
{
    atomic_fetch_or_explicit(&plg_attention, PLG_NO_WRITER, memory_order_seq_cst);
    if (plg_lanes_taken() && !(attention_now() & PLG_SYNC)) {
        atomic_fetch_and_explicit(&plg_attention, ~(unsigned)PLG_NO_WRITER, memory_order_relaxed);
        return false;
    }
    plg_drain();
    return true;
}

/* The lock is not fair, and under load the writer would always take it back first. */
static void take_turn(void)
{
    for (int i = 0;
         i < 100 && atomic_load_explicit(&plg_consumer_lock.waiters, memory_order_relaxed); i++) {
        plg_pause(50);
    }
    plg_lock(&plg_consumer_lock);
}

/* Producers do not fence between a commit and their look at the flag. So the flag is raised one nap
 * before the sleep: by the drain after that nap, each has seen it or has had its commit seen. */
static long time_to_rest(unsigned quiet_passes)
{
    if (quiet_passes < NAPS_BEFORE_SLEEP) {
        const long nap = (long)SHORTEST_NAP_US << quiet_passes;
        return nap < LONGEST_NAP_US ? nap : LONGEST_NAP_US;
    }
    return atomic_fetch_or_explicit(&plg_attention, PLG_WRITER_ASLEEP, memory_order_relaxed) &
                   PLG_WRITER_ASLEEP
               ? SLEEP_US
               : LONGEST_NAP_US;
}

static void *run_writer(void *signal_stack)
{
    prctl(PR_SET_NAME, "paramlog");
    plg_thread.busy = true;
    plg_lend_signal_stack(signal_stack);
    for (unsigned quiet_passes = 0;;) {
        const unsigned rung = atomic_load_explicit(&bell, memory_order_relaxed);
        take_turn();
        const size_t drained = plg_drain();
        quiet_passes = drained ? 0 : quiet_passes + (quiet_passes < NAPS_BEFORE_SLEEP);
        const bool unneeded = (attention_now() & PLG_SYNC) ||
                              (quiet_passes == NAPS_BEFORE_SLEEP && !plg_lanes_taken());
        const bool retired = unneeded && retire();
        plg_unlock(&plg_consumer_lock);
        atomic_fetch_add_explicit(&passes, 1, memory_order_relaxed);
        if (retired) {
            break;
        }
        if (drained < HEAVY_DRAIN) {
            plg_sleep_on(&bell, rung, time_to_rest(quiet_passes));
        }
    }
    /* If it is the last thread, the exit handlers run on it, and they may log. */
    plg_thread.borrows = true;
    plg_thread.busy = false;
    plg_take_back_signal_stack(signal_stack);
    return NULL;
}

/* Needs the consumer lock, which a writer that has retired no longer wants. */
static void join_writer(void)
{
    if (writer_is_joinable && !pthread_equal(writer, pthread_self())) {
        pthread_join(writer, NULL);
    }
    writer_is_joinable = false;
}

/* The writer takes none of the host's signals. Fatal ones stay as they are for the caller: blocked,
 * a fault in a callback would end the process before any handler could run. */
static int create_writer(void)
{
    static void *signal_stack;
    signal_stack = signal_stack ? signal_stack : plg_map(PLG_SIGNAL_STACK_SIZE);
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        sigdelset(&blocked, plg_fatal_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int error = pthread_create(&writer, NULL, run_writer, signal_stack);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static void start_writer(void)
{
    join_writer();
    plg_open_outputs();
    plg_install_crash_handlers();
    const int error = create_writer();
    writer_is_joinable = !error;
    if (error) {
        plg_warn("cannot start the writer thread: ", plg_error_text(error), "; the mode is sync");
        atomic_fetch_or_explicit(&plg_attention, PLG_SYNC, memory_order_relaxed);
    } else {
        atomic_fetch_and_explicit(&plg_attention, PLG_SYNC, memory_order_relaxed);
    }
}

/* A handler runs with its own signal blocked. So do some ordinary threads, all their lives. */
static bool may_be_in_handler(void)
{
    sigset_t blocked;
    struct sigaction action;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int signal = 1; signal < NSIG; signal++) {
        if (sigismember(&blocked, signal) == 1 && sigaction(signal, NULL, &action) == 0 &&
            action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN) {
            return true;
        }
    }
    return false;
}

/* pthread_create allocates, which a handler must not. And if the last thread has ended and runs the
 * exit handlers, the end of a new one would call exit a second time. */
static bool may_start_writer(void)
{
    static unsigned doubts; /* under the consumer lock */
    return !plg_thread.borrows &&
           (doubts == DOUBTS_MAX || !may_be_in_handler() || ++doubts == DOUBTS_MAX);
}

void plg_attend(struct plg_lane *lane)
{
    if ((attention_now() & (PLG_SYNC | PLG_NO_WRITER)) && plg_lock(&plg_consumer_lock)) {
        if ((attention_now() & (PLG_SYNC | PLG_NO_WRITER)) == PLG_NO_WRITER && may_start_writer()) {
            start_writer();
        }
        if (attention_now() & (PLG_SYNC | PLG_NO_WRITER)) {
            plg_drain_own(lane);
        }
        plg_unlock(&plg_consumer_lock);
    }
    /* Also after the lock: the writer may have thought of retiring, and gone back to sleep. */
    if (attention_now() & PLG_WRITER_ASLEEP) {
        plg_rouse_writer();
    }
}

/* The pass that is under way may have started before the last commit, so it takes two. */
void plg_await_writer(void)
{
    const unsigned first = atomic_load_explicit(&passes, memory_order_relaxed);
    const uint64_t start = plg_steady_ns();
    while (!(attention_now() & PLG_NO_WRITER) && plg_has_backlog() &&
           atomic_load_explicit(&passes, memory_order_relaxed) - first < 2 &&
           plg_steady_ns() - start < 1000000000) {
        plg_rouse_writer();
        plg_pause(100);
    }
}

void plg_stop_writer(void)
{
    for (bool stopped = false; !stopped && plg_lock(&plg_consumer_lock);) {
        stopped = attention_now() & PLG_NO_WRITER;
        if (stopped) {
            join_writer();
        }
        plg_unlock(&plg_consumer_lock);
        if (!stopped) {
            plg_rouse_writer();
            plg_pause(100);
        }
    }
}

void plg_forget_writer(void)
{
    writer_is_joinable = false;
    atomic_fetch_or_explicit(&plg_attention, PLG_NO_WRITER, memory_order_relaxed);
}
