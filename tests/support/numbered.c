/* Writes the numbered lines, in the test programs and in their plug-ins. */
#include "scenario.h"

#include <sys/syscall.h>

void log_padded(int source, const char *padding)
{
    const long n = shared->begun[source]++;
    if (n == 0) {
        shared->pid[source] = getpid();
        shared->tid[source] = (int)syscall(SYS_gettid);
    }
    const bool whole = true;
    PARAMLOG(source, n, padding, whole);
    shared->returned[source]++;
}

void log_lines(int source, long count)
{
    for (long i = 0; i < count; i++) {
        log_padded(source, "");
    }
}
