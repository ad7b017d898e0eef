#include "os/lock.h"

/* Relaxed: the numbers only have to differ. */
unsigned plg_thread_number(void)
{
    static atomic_uint numbers_taken;
    static _Thread_local unsigned number;
    while (number == 0) {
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
    const unsigned self = plg_thread_number();
    uint64_t start = 0;
    for (;;) {
        unsigned holder = 0;
        struct plg_os_blocked blocked;
        plg_os_block_signals(&blocked);
        if (atomic_compare_exchange_strong_explicit(&lock->holder, &holder, self,
                                                    memory_order_seq_cst, memory_order_seq_cst)) {
            lock->blocked = blocked;
            return true;
        }
        plg_os_unblock_signals(&blocked);
        const uint64_t now = plg_os_steady_ns();
        start = start ? start : now;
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
    const struct plg_os_blocked blocked = lock->blocked;
    atomic_store_explicit(&lock->holder, 0, memory_order_seq_cst);
    if (atomic_load_explicit(&lock->waiters, memory_order_seq_cst)) {
        plg_os_wake(&lock->holder);
    }
    plg_os_unblock_signals(&blocked);
}

/* Relaxed: only this thread stores its own number. */
bool plg_holds(struct plg_lock *lock)
{
    return atomic_load_explicit(&lock->holder, memory_order_relaxed) == plg_thread_number();
}

/* Relaxed: a forked child has one thread. */
void plg_reset_lock(struct plg_lock *lock)
{
    atomic_store_explicit(&lock->holder, 0, memory_order_relaxed);
    atomic_store_explicit(&lock->waiters, 0, memory_order_relaxed);
}
