/* A lock that a signal handler may use. Its holder has signals blocked, so no handler can jump out
 * and leave it locked. It knows its holder, so where signals are admitted for a wait, or the host's
 * code runs, a nested call is refused and does not hang. Locks are given up in the reverse order of
 * their taking. These functions may change errno. */
#ifndef PLG_LOCK_H
#define PLG_LOCK_H

#include "os/os.h"

#define PLG_FOREVER (-1)

/* All zero is unlocked. */
struct plg_lock {
    atomic_uint holder;
    atomic_uint waiters;
    struct plg_os_blocked blocked; /* the holder's */
};

/* False if the time runs out, or if this thread is the holder. Signals come while it waits. */
bool plg_lock_within(struct plg_lock *lock, int milliseconds);
void plg_unlock(struct plg_lock *lock);
bool plg_holds(struct plg_lock *lock);
/* For a process in which the holder no longer exists. */
void plg_reset_lock(struct plg_lock *lock);

static inline bool plg_lock(struct plg_lock *lock)
{
    return plg_lock_within(lock, PLG_FOREVER);
}

/* A number for the calling thread that is never 0. The system's id may not fit a lock's word. */
unsigned plg_thread_number(void);

/* Sleeps for about this long. */
void plg_pause(long microseconds);

#endif
