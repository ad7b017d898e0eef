/* A lock that a signal handler may use. It knows its holder, so a handler can tell when it has
 * interrupted that thread. These functions may change errno. */
#ifndef PLG_LOCK_H
#define PLG_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define PLG_FOREVER (-1)

/* All zero is unlocked. */
struct plg_lock {
    atomic_uint holder;
    atomic_uint waiters;
    _Atomic uint64_t free_at; /* see plg_unlock_after */
};

/* False if the time runs out, or if this thread is the holder. */
bool plg_lock_within(struct plg_lock *lock, int milliseconds);
void plg_unlock(struct plg_lock *lock);
/* Gives the lock up, but lets no one take it for the time given. */
void plg_unlock_after(struct plg_lock *lock, int milliseconds);
bool plg_holds(struct plg_lock *lock);
/* For a forked child, in which the holder may not exist. */
void plg_reset_lock(struct plg_lock *lock);

static inline bool plg_lock(struct plg_lock *lock)
{
    return plg_lock_within(lock, PLG_FOREVER);
}

/* Sleeps for about this long. */
void plg_pause(long microseconds);

#endif
