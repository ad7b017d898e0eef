/* Where the kernel lists the processor's counter, the clock comes to use it, agrees with the
 * system's, and never steps back. */
#include "os/clock.h"
#include "os/os.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* The counter is run slow by a thousandth, over a segment of 17 ms, and may be off by as much. */
#define TOLERANCE_NS 100000
#define READINGS 200000
#define PATIENCE_NS 30000000000U

static bool kernel_lists_counter(void)
{
    bool listed = false;
    char name[64];
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/available_clocksource", "r");
    if (file) {
        while (fscanf(file, "%63s", name) == 1) {
            listed |= strcmp(name, "tsc") == 0 || strcmp(name, "arch_sys_counter") == 0;
        }
        fclose(file);
    }
    return listed;
}

static uint64_t system_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

int main(void)
{
    if (!PLG_OS_LINUX || paramlog_ticks_(true) == 0 || !kernel_lists_counter()) {
        puts("SKIP: needs the linux back end, and a counter that the kernel lists");
        return 77;
    }
    plg_start_clock();
    const uint64_t start = plg_os_steady_ns();
    uint64_t previous = 0, unused;
    for (int from_counter = 0; from_counter < READINGS;) {
        const uint64_t before = system_ns(), now = plg_now(true), after = system_ns();
        if (now < previous || now + TOLERANCE_NS < before || now > after + TOLERANCE_NS) {
            printf("%" PRIu64 " after %" PRIu64 ", between %" PRIu64 " and %" PRIu64 "\n", now,
                   previous, before, after);
            return 1;
        }
        if (plg_os_steady_ns() - start > PATIENCE_NS) {
            printf("only %d readings came from the counter\n", from_counter);
            return 1;
        }
        previous = now;
        from_counter += plg_now_from_counter(&unused, &(struct plg_tie){0}, true);
    }
    return 0;
}
