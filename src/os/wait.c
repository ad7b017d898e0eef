#include "os/wait.h"

#include "os/clock.h"

#include <sys/syscall.h>
#include <unistd.h>

/* From the kernel's ABI; not every libc comes with <linux/futex.h>. */
enum { FUTEX_SLEEP = 128, FUTEX_ROUSE = 129 };

/* The holder of a lock that frees itself. No thread has this id. */
#define LAPSING_HOLDER UINT32_MAX

static _Thread_local uint32_t cached_tid;

void plg_sleep_on(atomic_uint *word, unsigned value, long microseconds)
{
    /* This system call takes two longs, whatever the width of time_t. */
    const long timeout[2] = {microseconds / 1000000, microseconds % 1000000 * 1000};
    syscall(SYS_futex, word, FUTEX_SLEEP, value, timeout);
}

void plg_wake(atomic_uint *word, int sleepers)
{
    syscall(SYS_futex, word, FUTEX_ROUSE, sleepers);
}

void plg_pause(long microseconds)
{
    atomic_uint unchanging = 0;
    plg_sleep_on(&unchanging, 0, microseconds);
}

uint32_t plg_tid(void)
{
    if (!cached_tid) {
        cached_tid = (uint32_t)syscall(SYS_gettid);
    }
    return cached_tid;
}

void plg_forget_tid(void)
{
    cached_tid = 0;
}

/* Sequentially consistent, as in plg_unlock: either the holder sees a waiter, or the waiter sees
 * the lock free. */
bool plg_lock_within(struct plg_lock *lock, int milliseconds)
{
    uint64_t start = 0;
    for (;;) {
        unsigned holder = 0;
        if (atomic_compare_exchange_strong_explicit(&lock->holder, &holder, plg_tid(),
                                                    memory_order_seq_cst, memory_order_seq_cst)) {
            return true;
        }
        const uint64_t now = plg_steady_ns();
        start = start ? start : now;
        if (holder == LAPSING_HOLDER &&
            now >= atomic_load_explicit(&lock->free_at, memory_order_relaxed) &&
            atomic_compare_exchange_strong_explicit(&lock->holder, &holder, plg_tid(),
                                                    memory_order_seq_cst, memory_order_seq_cst)) {
            return true;
        }
        if (holder == plg_tid() ||
            (milliseconds >= 0 && now - start >= (uint64_t)milliseconds * 1000000)) {
            return false;
        }
        atomic_fetch_add_explicit(&lock->waiters, 1, memory_order_seq_cst);
        plg_sleep_on(&lock->holder, holder, 50000);
        atomic_fetch_sub_explicit(&lock->waiters, 1, memory_order_seq_cst);
    }
}

void plg_unlock(struct plg_lock *lock)
{
    atomic_store_explicit(&lock->holder, 0, memory_order_seq_cst);
    if (atomic_load_explicit(&lock->waiters, memory_order_seq_cst)) {
        plg_wake(&lock->holder, 1);
    }
}

/* The second store publishes the first. */
void plg_unlock_after(struct plg_lock *lock, int milliseconds)
{
    atomic_store_explicit(&lock->free_at, plg_steady_ns() + (uint64_t)milliseconds * 1000000,
                          memory_order_relaxed);
    atomic_store_explicit(&lock->holder, LAPSING_HOLDER, memory_order_seq_cst);
}

/* Relaxed: only this thread stores its own id. */
bool plg_holds(struct plg_lock *lock)
{
    return atomic_load_explicit(&lock->holder, memory_order_relaxed) == plg_tid();
}

/* Relaxed: a forked child has one thread. */
void plg_reset_lock(struct plg_lock *lock)
{
    atomic_store_explicit(&lock->holder, 0, memory_order_relaxed);
    atomic_store_explicit(&lock->waiters, 0, memory_order_relaxed);
}
