/* The process, its threads and signals, where Linux tells more than the standard does. */
#include "os/os.h"

#if PLG_OS_POSIX
#include "os/unix/variant.h"

#include <pthread.h>
#include <unistd.h>

#if defined(__FreeBSD__)
#include <pthread_np.h>
#elif defined(__NetBSD__)
#include <lwp.h>
#elif defined(__linux__)
#include <sys/syscall.h>
#endif

bool plg_os_trusts_counter(void)
{
    return false;
}

/* Nothing tells dlclose from exit, so a copy in a plug-in leaves its memory behind. */
bool plg_can_be_unloaded(void)
{
    return false;
}

bool plg_was_forked_before_load(void)
{
    return false;
}

/* The standard id is the last resort: a forked child has its parent's, and no debugger shows it. */
uint64_t plg_os_thread_id(void)
{
#if defined(__APPLE__)
    uint64_t id = 0;
    pthread_threadid_np(NULL, &id);
    return id;
#elif defined(__FreeBSD__)
    return (uint64_t)pthread_getthreadid_np();
#elif defined(__NetBSD__)
    return (uint64_t)_lwp_self();
#elif defined(__linux__)
    return (uint64_t)syscall(SYS_gettid);
#else
    return (uintptr_t)pthread_self();
#endif
}

void plg_name_thread(const char *name)
{
#if defined(__APPLE__)
    pthread_setname_np(name);
#elif defined(__FreeBSD__) || defined(__linux__)
    pthread_setname_np(pthread_self(), name);
#else
    (void)name;
#endif
}

/* A core then shows the place of a fault, but not the address that it touched. */
void plg_send_signal_again(int signal, siginfo_t *details)
{
    (void)details;
    raise(signal);
}

/* macOS has no sigtimedwait. */
void plg_discard_signal(int signal, const sigset_t *set)
{
    sigset_t pending;
    int taken;
    if (sigpending(&pending) == 0 && sigismember(&pending, signal) == 1) {
        sigwait(set, &taken);
    }
}
#endif
