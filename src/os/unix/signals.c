/* Signals: a thread's mask and signal stack, and the handlers of crashes. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/internal.h"
#include "os/unix/variant.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* A thread's signal mask and signal stack */

const int plg_fatal_signals[PLG_FATAL_SIGNALS] = {SIGSEGV, SIGBUS,  SIGILL,
                                                  SIGFPE,  SIGABRT, SIGTRAP};

static void block_signals(const sigset_t *signals, struct plg_os_blocked *blocked)
{
    pthread_sigmask(SIG_BLOCK, signals, &blocked->before);
    sigemptyset(&blocked->pending);
    if (sigismember(&blocked->before, SIGPIPE) || sigismember(&blocked->before, SIGXFSZ)) {
        sigpending(&blocked->pending);
    }
}

void plg_os_block_signals(struct plg_os_blocked *blocked)
{
    sigset_t signals;
    sigfillset(&signals);
    block_signals(&signals, blocked);
    blocked->spares_faults = false;
}

/* SIGSYS is a sandbox's fault: its handler may stand in for the system call. */
void plg_os_block_all_but_faults(struct plg_os_blocked *blocked)
{
    sigset_t signals;
    sigfillset(&signals);
    sigdelset(&signals, SIGSYS);
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        sigdelset(&signals, plg_fatal_signals[i]);
    }
    block_signals(&signals, blocked);
    blocked->spares_faults = true;
}

void plg_os_unblock_signals(const struct plg_os_blocked *blocked)
{
    pthread_sigmask(SIG_SETMASK, &blocked->before, NULL);
}

/* The masks of the host and of the write, while that admits signals. */
static _Thread_local struct {
    bool is_open;
    sigset_t hosts, ours;
} admission;

static void restore_signal(sigset_t *signals, const sigset_t *before, int signal)
{
    if (!sigismember(before, signal)) {
        sigdelset(signals, signal);
    }
}

void plg_os_admit_signals(const struct plg_os_blocked *blocked, enum plg_os_admitted admitted)
{
    static const int stops[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    sigset_t signals = blocked->before;
    if (admitted != PLG_OS_ADMIT_ALL) {
        sigfillset(&signals);
    }
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        sigaddset(&signals, plg_fatal_signals[i]);
        if (blocked->spares_faults) {
            restore_signal(&signals, &blocked->before, plg_fatal_signals[i]);
        }
    }
    for (size_t i = 0; admitted == PLG_OS_ADMIT_STOPS && i < sizeof stops / sizeof *stops; i++) {
        restore_signal(&signals, &blocked->before, stops[i]);
    }
    admission.is_open = admitted != PLG_OS_ADMIT_NONE;
    admission.hosts = blocked->before;
    admission.ours = signals;
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
}

/* A plain longjmp leaves the mask as the handler had it. */
void plg_os_forget_admission(struct plg_os_blocked *blocked)
{
    for (int signal = 1; admission.is_open && signal < NSIG; signal++) {
        if (sigismember(&admission.ours, signal) == 1) {
            restore_signal(&blocked->before, &admission.hosts, signal);
        }
    }
    admission.is_open = false;
}

void plg_cancel_write_signal(const struct plg_os_blocked *blocked, int error)
{
    const int raised = error == EPIPE ? SIGPIPE : SIGXFSZ;
    if ((error == EPIPE || error == EFBIG) && !sigismember(&blocked->pending, raised)) {
        sigset_t signals;
        sigemptyset(&signals);
        sigaddset(&signals, raised);
        plg_discard_signal(raised, &signals);
    }
}

bool plg_os_is_on_signal_stack(void)
{
    stack_t current;
    return sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_ONSTACK);
}

static bool lacks_signal_stack(void)
{
    stack_t current;
    return sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE);
}

bool plg_set_signal_stack(void *stack)
{
    const stack_t ours = {.ss_sp = stack, .ss_size = PLG_CRASH_STACK_SIZE};
    return stack && lacks_signal_stack() && sigaltstack(&ours, NULL) == 0;
}

void plg_os_take_back_crash_stack(const void *stack)
{
    /* macOS looks at the size even so. */
    const stack_t none = {.ss_flags = SS_DISABLE, .ss_size = PLG_CRASH_STACK_SIZE};
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == stack) {
        sigaltstack(&none, NULL);
    }
}

/* Handlers for the signals that end a process. They tell the library, and then let the signal do
 * its work. */

#define FAULT_REPEATS 1000

/* Relaxed: both are stored before the handlers are installed. */
static _Atomic(void (*)(enum plg_os_fate)) crash_hook;
static _Atomic pid_t catching_process; /* 0 while there are no handlers */

static void on_fatal_signal(int signal, siginfo_t *info, void *context);
static void on_request_to_end(int signal);

/* The flags are not looked at: a host that puts our handler back with `signal` changes them. */
static bool is_our_handler(const struct sigaction *action)
{
    return action->sa_sigaction == on_fatal_signal || action->sa_handler == on_request_to_end;
}

static bool is_hosts_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN &&
           !is_our_handler(action);
}

/* A signal that the C library keeps for itself seems to be ignored. */
static struct sigaction action_of(int signal)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    sigaction(signal, NULL, &action);
    return action;
}

static bool is_fatal(int signal)
{
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        if (signal == plg_fatal_signals[i]) {
            return true;
        }
    }
    return false;
}

/* Every other signal that can be caught, and ends a process by default. Process 1 ignores them. */
static bool is_request_to_end(int signal)
{
    switch (signal) {
    case SIGHUP:
    case SIGINT:
    case SIGQUIT:
    case SIGPIPE:
    case SIGALRM:
    case SIGTERM:
    case SIGUSR1:
    case SIGUSR2:
    case SIGXCPU:
    case SIGXFSZ:
    case SIGVTALRM:
    case SIGPROF:
    case SIGSYS:
#ifdef __linux__ /* elsewhere these two are ignored by default */
    case SIGIO:
    case SIGPWR:
#endif
#ifdef SIGSTKFLT
    case SIGSTKFLT:
#endif
        return getpid() != 1;
    default:
#ifdef SIGRTMIN
        return signal >= SIGRTMIN && signal <= SIGRTMAX && getpid() != 1;
#else
        return false;
#endif
    }
}

/* A child has our handlers from the moment of its fork or vfork, but the lines are its parent's. */
static void tell_library(enum plg_os_fate fate)
{
    if (getpid() == atomic_load_explicit(&catching_process, memory_order_relaxed)) {
        atomic_load_explicit(&crash_hook, memory_order_relaxed)(fate);
    }
}

/* A host that has put its handler over ours may call ours as "the previous one", for either of two
 * reasons. It may just be telling us, and then mend the fault; or it may expect us to end the
 * process, and return to the instruction that faulted. Only the second makes the same fault come
 * back without end. The count is high because a wrong verdict would kill a sound program. */
static bool fault_persists(const void *address)
{
    static _Thread_local const void *last_address;
    static _Thread_local unsigned repeats;
    repeats = address == last_address ? repeats + 1 : 0;
    last_address = address;
    return repeats >= FAULT_REPEATS;
}

/* The codes of signals that were sent are SI_USER and those beyond it: below zero on Linux, and far
 * above on macOS and FreeBSD. */
static bool is_fault(const siginfo_t *info)
{
    return info && info->si_code > 0 && (SI_USER == 0 || info->si_code < SI_USER);
}

static bool ends_process(int signal, const siginfo_t *info)
{
    const bool fault = is_fault(info);
    const struct sigaction current = action_of(signal);
    if (!is_our_handler(&current)) {
        return fault && signal != SIGTRAP && fault_persists(info->si_addr);
    }
    /* Process 1 ignores a signal that is sent to it. */
    return fault || getpid() != 1;
}

/* The signal is sent again, and arrives as the handler returns. So the core shows the fault. */
static void on_fatal_signal(int signal, siginfo_t *info, void *context)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    const int saved = errno;
    const bool dying = ends_process(signal, info);
    (void)context;
    tell_library(dying ? PLG_OS_CRASHES : PLG_OS_GOES_ON);
    if (dying) {
        sigaction(signal, &by_default, NULL);
        plg_send_signal_again(signal, info);
    }
    errno = saved;
}

/* If the host's handler has called this one, the host decides whether the process ends. The signal
 * is unblocked here, since the thread may have admitted it only for a call such as ppoll. */
static void on_request_to_end(int signal)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    const int saved = errno;
    const struct sigaction current = action_of(signal);
    const bool just_removed = current.sa_handler == SIG_DFL &&
                              !atomic_load_explicit(&catching_process, memory_order_relaxed);
    const bool dying = is_our_handler(&current) || just_removed;
    tell_library(dying ? PLG_OS_TOLD_TO_END : PLG_OS_GOES_ON);
    if (dying) {
        sigset_t signals;
        sigemptyset(&signals);
        sigaddset(&signals, signal);
        sigaction(signal, &by_default, NULL);
        raise(signal);
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    }
    errno = saved;
}

/* Another thread of the host may have set an action since `seen` was read. That one is put back. */
static void replace_action(int signal, const struct sigaction *seen, const struct sigaction *wanted)
{
    struct sigaction replaced;
    if (sigaction(signal, wanted, &replaced) == 0 && replaced.sa_handler != seen->sa_handler) {
        sigaction(signal, &replaced, NULL);
    }
}

void plg_os_catch_crashes(void (*handler)(enum plg_os_fate fate))
{
    struct sigaction fatal = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction request = {.sa_handler = on_request_to_end, .sa_flags = SA_ONSTACK};
    sigfillset(&fatal.sa_mask);
    sigfillset(&request.sa_mask);
    atomic_store_explicit(&crash_hook, handler, memory_order_relaxed);
    atomic_store_explicit(&catching_process, getpid(), memory_order_relaxed);
    for (int signal = 1; signal < NSIG; signal++) {
        const struct sigaction current = action_of(signal);
        if (current.sa_handler == SIG_DFL && (is_fatal(signal) || is_request_to_end(signal))) {
            replace_action(signal, &current, is_fatal(signal) ? &fatal : &request);
        }
    }
}

void plg_os_stop_catching_crashes(void)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    if (!atomic_exchange_explicit(&catching_process, 0, memory_order_relaxed)) {
        return;
    }
    for (int signal = 1; signal < NSIG; signal++) {
        const struct sigaction current = action_of(signal);
        if (is_our_handler(&current)) {
            replace_action(signal, &current, &by_default);
        }
    }
}

/* A handler runs with its own signal blocked. So do some ordinary threads, all their lives. */
bool plg_os_may_be_in_handler(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int signal = 1; signal < NSIG; signal++) {
        if (sigismember(&blocked, signal) == 1) {
            const struct sigaction action = action_of(signal);
            if (is_hosts_handler(&action)) {
                return true;
            }
        }
    }
    return false;
}

/* No thread can take back another's signal stack, so a copy that can be unloaded lends none. It
 * gives one to the main thread for good, which has it still when the next copy is loaded. */
bool plg_os_lend_crash_stack(void *stack)
{
    if (!plg_can_be_unloaded()) {
        return plg_set_signal_stack(stack);
    }
    if (plg_os_thread_id() == plg_os_process_id() && lacks_signal_stack()) {
        plg_set_signal_stack(plg_os_map(PLG_CRASH_STACK_SIZE));
    }
    return false;
}
#endif
