/* The kernel's clocks, and its opinion of the processor's counter. */
#include "os/os.h"

#if PLG_OS_UNIX
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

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

/* The kernel takes a counter off this list if it stops, changes rate or differs between cores. */
bool plg_os_trusts_counter(void)
{
    char names[256] = " ";
    const int fd = open("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                        O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    const bool readable = read(fd, names + 1, sizeof names - 2) > 0;
    close(fd);
    return readable && (strstr(names, " tsc ") || strstr(names, " arch_sys_counter "));
}
#endif
