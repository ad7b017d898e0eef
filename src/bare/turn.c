#include "bare/turn.h"

#include "os/os.h"

#if PLG_OS_NONE
#include <errno.h>
#include <stdatomic.h>

/* Acquire and release pass the state from one call to the next. The count publishes nothing. */
static atomic_uint turn_is_taken;
static _Atomic uint32_t lines_dropped;
static int errno_of_host;

bool plg_take_turn(void)
{
    if (atomic_exchange_explicit(&turn_is_taken, 1, memory_order_acquire)) {
        return false;
    }
    errno_of_host = errno;
    return true;
}

void plg_end_turn(void)
{
    errno = errno_of_host;
    atomic_store_explicit(&turn_is_taken, 0, memory_order_release);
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
