#include "bare/turn.h"

#include "os/os.h"

#if PLG_OS_NONE
#include <errno.h>

static struct plg_guard turn;
static _Atomic uint32_t lines_dropped; /* relaxed: it publishes nothing */
static int errno_of_host;

/* Relaxed: a task needs to recognise only what it has stored itself. */
static bool is_held_by(struct plg_guard *guard, unsigned task)
{
    return atomic_load_explicit(&guard->task, memory_order_relaxed) == task;
}

/* Acquire pairs with the release in plg_free_guard. A task that has the turn waits for nothing,
 * since the holder of another guard may be waiting for the turn. */
bool plg_take_guard(struct plg_guard *guard)
{
    const unsigned task = (unsigned)plg_os_thread_id();
    while (atomic_exchange_explicit(&guard->is_taken, 1, memory_order_acquire)) {
        if (is_held_by(guard, task) || is_held_by(&turn, task) || !plg_os_let_others_run()) {
            return false;
        }
    }
    atomic_store_explicit(&guard->task, task, memory_order_relaxed);
    return true;
}

void plg_free_guard(struct plg_guard *guard)
{
    atomic_store_explicit(&guard->task, 0, memory_order_relaxed);
    atomic_store_explicit(&guard->is_taken, 0, memory_order_release);
}

bool plg_take_turn(void)
{
    if (!plg_take_guard(&turn)) {
        return false;
    }
    errno_of_host = errno;
    return true;
}

void plg_end_turn(void)
{
    errno = errno_of_host;
    plg_free_guard(&turn);
}

void plg_count_drops(uint32_t lines)
{
    atomic_fetch_add_explicit(&lines_dropped, lines, memory_order_relaxed);
}

uint32_t plg_take_drops(void)
{
    return atomic_exchange_explicit(&lines_dropped, 0, memory_order_relaxed);
}
#endif
