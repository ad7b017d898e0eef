/* Sleeping and waking, by naps. No standard way to wake a thread will do: a condition variable is
 * not safe in a signal handler, macOS has no unnamed semaphores, and the host may close a pipe. */
#include "os/os.h"

#if PLG_OS_POSIX
#include <time.h>

enum { SHORTEST_LOOK_US = 50, LONGEST_LOOK_US = 10000 };

/* The threads in plg_os_sleep_on. Relaxed: a count that is wrong, as in a forked child, only makes
 * naps longer. */
static atomic_uint sleepers;

/* A nap grows with the time so far, so a short wait ends promptly and a long one is cheap. It grows
 * with the sleepers too, or a crowd of them would starve the thread that they wait for. */
static long next_nap(long slept)
{
    const long crowd = (long)atomic_load_explicit(&sleepers, memory_order_relaxed);
    const long nap = slept / 8 + crowd * SHORTEST_LOOK_US;
    return nap < LONGEST_LOOK_US ? nap : LONGEST_LOOK_US;
}

/* Relaxed: the caller reads the word again. */
void plg_os_sleep_on(atomic_uint *word, unsigned value, long microseconds)
{
    const int cancellation = plg_os_hold_cancellation();
    const uint64_t start = plg_os_steady_ns();
    atomic_fetch_add_explicit(&sleepers, 1, memory_order_relaxed);
    for (long slept = 0;
         slept < microseconds && atomic_load_explicit(word, memory_order_relaxed) == value;
         slept = (long)((plg_os_steady_ns() - start) / 1000)) {
        const long nap = next_nap(slept), left = microseconds - slept;
        nanosleep(&(const struct timespec){0, (nap < left ? nap : left) * 1000}, NULL);
    }
    atomic_fetch_sub_explicit(&sleepers, 1, memory_order_relaxed);
    plg_os_resume_cancellation(cancellation);
}

/* The caller has changed the word, and the sleeper will see that. */
void plg_os_wake(atomic_uint *word)
{
    (void)word;
}
#endif
