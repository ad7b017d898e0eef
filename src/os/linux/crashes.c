/* Handlers for the fatal signals. They tell the library, and then let the signal do its work. */
#include "os/linux/signals.h"
#include "os/linux/unload.h"
#include "os/os.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FAULT_REPEATS 1000

/* Relaxed: every store has the same value, and comes before the handlers are installed. */
static _Atomic(void (*)(bool)) crash_hook;

static void on_fatal_signal(int signal, siginfo_t *info, void *context);

static bool is_our_handler(const struct sigaction *action)
{
    return (action->sa_flags & SA_SIGINFO) && action->sa_sigaction == on_fatal_signal;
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

static bool ends_process(int signal, const siginfo_t *info)
{
    const bool fault = info && info->si_code > 0;
    struct sigaction current;
    if (sigaction(signal, NULL, &current) == 0 && !is_our_handler(&current)) {
        return fault && signal != SIGTRAP && fault_persists(info->si_addr);
    }
    /* Process 1 ignores a signal that is sent to it. */
    return fault || getpid() != 1;
}

/* The signal is sent again with its own details, and arrives as the handler returns. So the core
 * shows the place and address of the fault. */
static void on_fatal_signal(int signal, siginfo_t *info, void *context)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    const int saved = errno;
    const bool dying = ends_process(signal, info);
    (void)context;
    atomic_load_explicit(&crash_hook, memory_order_relaxed)(dying);
    if (dying) {
        sigaction(signal, &by_default, NULL);
        if (!info ||
            syscall(SYS_rt_tgsigqueueinfo, getpid(), plg_os_thread_id(), signal, info) != 0) {
            raise(signal);
        }
    }
    errno = saved;
}

void plg_os_catch_crashes(void (*handler)(bool dying))
{
    struct sigaction ours = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction current;
    atomic_store_explicit(&crash_hook, handler, memory_order_relaxed);
    sigfillset(&ours.sa_mask);
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        if (sigaction(plg_fatal_signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL) {
            sigaction(plg_fatal_signals[i], &ours, NULL);
        }
    }
}

void plg_os_stop_catching_crashes(void)
{
    const struct sigaction by_default = {.sa_handler = SIG_DFL};
    struct sigaction current;
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        if (sigaction(plg_fatal_signals[i], NULL, &current) == 0 && is_our_handler(&current)) {
            sigaction(plg_fatal_signals[i], &by_default, NULL);
        }
    }
}

/* No thread can take back another's signal stack, so a copy that can be unloaded lends none. It
 * gives one to the main thread for good, which has it still when the next copy is loaded. */
bool plg_os_lend_crash_stack(void *stack)
{
    if (!plg_can_be_unloaded()) {
        return plg_set_signal_stack(stack);
    }
    if (plg_os_thread_id() == plg_os_process_id() && plg_lacks_signal_stack()) {
        plg_set_signal_stack(plg_os_map(PLG_CRASH_STACK_SIZE));
    }
    return false;
}
