/* The clock of PARAMLOG_EVERY_MS. A microcontroller has no atomics of 64 bits, so all periods
 * have one guard. The turn would not do: a call that is not due must not count as a dropped line.
 */
#include "os/os.h"

#if PLG_OS_NONE
#include "bare/turn.h"

#include <paramlog.h>

int paramlog_is_due_(struct paramlog_period_ *period, int64_t ms)
{
    static struct plg_guard guard;
    if (ms <= 0) {
        return true;
    }
    const uint64_t now = plg_os_time_ns() + 1; /* never 0 */
    const uint64_t length = ms < INT64_MAX / 1000000 ? (uint64_t)ms * 1000000 : INT64_MAX;
    if (!plg_take_guard(&guard)) {
        plg_count_drops(1);
        return false;
    }
    const bool is_due = !period->start || (now > period->start && now - period->start >= length);
    period->start = is_due ? now : period->start;
    plg_free_guard(&guard);
    return is_due;
}
#endif
