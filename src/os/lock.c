#include "os/lock.h"

#include "os/os.h"

/* The holder of a lock that frees itself. No thread has this number. */
#define LAPSING_HOLDER UINT32_MAX

/* A number for the calling thread that is never 0. The system's id may not fit the lock's word.
 * Relaxed: the numbers only have to differ. */
static unsigned holder_number(void)
{
    static atomic_uint numbers_taken;
    static _Thread_local unsigned number;
    while (number == 0 || number == LAPSING_HOLDER) {
        number = atomic_fetch_add_explicit(&numbers_taken, 1, memory_order_relaxed) + 1;
    }
    return number;
}

void plg_pause(long microseconds)
{
    atomic_uint unchanging = 0;
    plg_os_sleep_on(&unchanging, 0, microseconds);
}

/* Sequentially consistent, as in plg_unlock: either the holder sees a waiter, or the waiter sees
 * the lock free. */
bool plg_lock_within(struct plg_lock *lock, int milliseconds)
{
    const unsigned self = holder_number();
    uint64_t start = 0;
    for (;;) {
        unsigned holder = 0;
        if (atomic_compare_exchange_strong_explicit(&lock->holder, &holder, self,
                                                    memory_order_seq_cst, memory_order_seq_cst)) {
            return true;
        }
        const uint64_t now = plg_os_steady_ns();
        start = start ? start : now;
        if (holder == LAPSING_HOLDER &&
            now >= atomic_load_explicit(&lock->free_at, memory_order_relaxed) &&
            atomic_compare_exchange_strong_explicit(&lock->holder, &holder, self,
                                                    memory_order_seq_cst, memory_order_seq_cst)) {
            return true;
        }
        if (holder == self ||
            (milliseconds >= 0 && now - start >= (uint64_t)milliseconds * 1000000)) {
            return false;
        }
        atomic_fetch_add_explicit(&lock->waiters, 1, memory_order_seq_cst);
        plg_os_sleep_on(&lock->holder, holder, 50000);
        atomic_fetch_sub_explicit(&lock->waiters, 1, memory_order_seq_cst);
    }
}

void plg_unlock(struct plg_lock *lock)
{
    atomic_store_explicit(&lock->holder, 0, memory_order_seq_cst);
    if (atomic_load_explicit(&lock->waiters, memory_order_seq_cst)) {
        plg_os_wake(&lock->holder);
    }
}

/* The second store publishes the first. */
void plg_unlock_after(struct plg_lock *lock, int milliseconds)
{
    atomic_store_explicit(&lock->free_at, plg_os_steady_ns() + (uint64_t)milliseconds * 1000000,
                          memory_order_relaxed);
    atomic_store_explicit(&lock->holder, LAPSING_HOLDER, memory_order_seq_cst);
}

/* Relaxed: only this thread stores its own number. */
bool plg_holds(struct plg_lock *lock)
{
    return atomic_load_explicit(&lock->holder, memory_order_relaxed) == holder_number();
}

/* Relaxed: a forked child has one thread. */
void plg_reset_lock(struct plg_lock *lock)
{
    atomic_store_explicit(&lock->holder, 0, memory_order_relaxed);
    atomic_store_explicit(&lock->waiters, 0, memory_order_relaxed);
}
