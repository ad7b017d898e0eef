/* The system's clocks. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/win32.h"

uint64_t plg_os_time_ns(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return plg_ns_since_1970(now);
}

uint64_t plg_os_steady_ns(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)count.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * 1000000000 + ticks % rate * 1000000000 / rate;
}

/* Windows keeps its opinion to itself. */
bool plg_os_trusts_counter(void)
{
    return false;
}
#endif
