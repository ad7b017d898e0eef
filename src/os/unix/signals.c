/* A thread's signal mask and signal stack. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/signals.h"
#include "os/unix/variant.h"

#include <errno.h>
#include <pthread.h>

const int plg_fatal_signals[PLG_FATAL_SIGNALS] = {SIGSEGV, SIGBUS,  SIGILL,
                                                  SIGFPE,  SIGABRT, SIGTRAP};

void plg_os_block_signals(struct plg_os_blocked *blocked)
{
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, &blocked->before);
    sigemptyset(&blocked->pending);
    if (sigismember(&blocked->before, SIGPIPE) || sigismember(&blocked->before, SIGXFSZ)) {
        sigpending(&blocked->pending);
    }
}

void plg_os_unblock_signals(const struct plg_os_blocked *blocked)
{
    pthread_sigmask(SIG_SETMASK, &blocked->before, NULL);
}

void plg_os_admit_signals(const struct plg_os_blocked *blocked, bool admit)
{
    sigset_t signals = blocked->before;
    if (admit) {
        sigaddset(&signals, SIGPIPE);
        sigaddset(&signals, SIGXFSZ);
        for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
            sigaddset(&signals, plg_fatal_signals[i]);
        }
    } else {
        sigfillset(&signals);
    }
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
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

bool plg_lacks_signal_stack(void)
{
    stack_t current;
    return sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE);
}

bool plg_set_signal_stack(void *stack)
{
    const stack_t ours = {.ss_sp = stack, .ss_size = PLG_CRASH_STACK_SIZE};
    return stack && plg_lacks_signal_stack() && sigaltstack(&ours, NULL) == 0;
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
#endif
