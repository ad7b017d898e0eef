/* The clock of PARAMLOG_EVERY_MS. */
#include "os/os.h"

#include <paramlog.h>

/* Of the threads that find a period over, one starts the next. Relaxed: it publishes nothing. */
int paramlog_is_due_(struct paramlog_period_ *period, int64_t ms)
{
    if (ms <= 0) {
        return 1;
    }
    uint64_t start = __atomic_load_n(&period->start, __ATOMIC_RELAXED);
    const uint64_t now = plg_os_steady_ns() + 1; /* never 0 */
    return (!start || (now > start && (now - start) / 1000000 >= (uint64_t)ms)) &&
           __atomic_compare_exchange_n(&period->start, &start, now, 0, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}
