/* The kernel's clocks. */
#include "os/os.h"

#if PLG_OS_UNIX
#include <time.h>

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time = {0, 0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t plg_os_time_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

uint64_t plg_os_steady_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}
#endif
