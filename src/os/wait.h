/* Sleeping, waking and locking, in ways that a signal handler may use. They may change errno. */
#ifndef PLG_WAIT_H
#define PLG_WAIT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define PLG_FOREVER (-1)

/* Sleeps while `word` holds `value`, for at most the time given. It may return early. */
void plg_sleep_on(atomic_uint *word, unsigned value, long microseconds);
void plg_wake(atomic_uint *word, int sleepers);
void plg_pause(long microseconds);

/* The kernel's id of the calling thread. A forked child calls plg_forget_tid first. */
uint32_t plg_tid(void);
void plg_forget_tid(void);

/* A lock that knows its holder, so that a handler can tell when it has interrupted that thread.
 * All zero is unlocked. */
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
void plg_reset_lock(struct plg_lock *lock);

static inline bool plg_lock(struct plg_lock *lock)
{
    return plg_lock_within(lock, PLG_FOREVER);
}

#endif
