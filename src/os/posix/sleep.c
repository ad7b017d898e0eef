/* Sleeping and waking, by naps. No standard way to wake a thread will do: a condition variable is
 * not safe in a signal handler, macOS has no unnamed semaphores, and the host may close a pipe. */
#include "os/os.h"

#if PLG_OS_POSIX
#include <time.h>

enum { SHORTEST_LOOK_US = 50, LONGEST_LOOK_US = 10000 };

/* Each nap is an eighth of the time so far, so a short wait ends promptly and a long one is cheap.
 * Relaxed: the caller reads the word again. */
void plg_os_sleep_on(atomic_uint *word, unsigned value, long microseconds)
{
    const int cancellation = plg_os_hold_cancellation();
    const uint64_t start = plg_os_steady_ns();
    for (long slept = 0;
         slept < microseconds && atomic_load_explicit(word, memory_order_relaxed) == value;
         slept = (long)((plg_os_steady_ns() - start) / 1000)) {
        long nap = slept / 8 + SHORTEST_LOOK_US;
        nap = nap < LONGEST_LOOK_US ? nap : LONGEST_LOOK_US;
        nap = nap < microseconds - slept ? nap : microseconds - slept;
        nanosleep(&(const struct timespec){0, nap * 1000}, NULL);
    }
    plg_os_resume_cancellation(cancellation);
}

/* The caller has changed the word, and the sleeper will see that. */
void plg_os_wake(atomic_uint *word)
{
    (void)word;
}
#endif
