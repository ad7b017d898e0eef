#include "sink/signals.h"

#include <errno.h>
#include <pthread.h>

const int plg_fatal_signals[PLG_FATAL_SIGNALS] = {SIGSEGV, SIGBUS,  SIGILL,
                                                  SIGFPE,  SIGABRT, SIGTRAP};

void plg_block_signals(struct plg_blocked *blocked)
{
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, &blocked->before);
    sigemptyset(&blocked->pending);
    if (sigismember(&blocked->before, SIGPIPE) || sigismember(&blocked->before, SIGXFSZ)) {
        sigpending(&blocked->pending);
    }
}

void plg_admit_signals(const struct plg_blocked *blocked, sigset_t *strict)
{
    sigset_t signals = blocked->before;
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        sigaddset(&signals, plg_fatal_signals[i]);
    }
    pthread_sigmask(SIG_SETMASK, &signals, strict);
}

void plg_unblock_signals(const struct plg_blocked *blocked)
{
    pthread_sigmask(SIG_SETMASK, &blocked->before, NULL);
}

void plg_cancel_signal(const struct plg_blocked *blocked, int error)
{
    const int raised = error == EPIPE ? SIGPIPE : SIGXFSZ;
    if ((error == EPIPE || error == EFBIG) && !sigismember(&blocked->pending, raised)) {
        const struct timespec now = {0, 0};
        sigset_t signals;
        sigemptyset(&signals);
        sigaddset(&signals, raised);
        sigtimedwait(&signals, NULL, &now);
    }
}
