/* What 32 bits cannot hold: a line goes to the end of a 5 GiB log, in the year 2040. */
#include <paramlog.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LOG_SIZE ((off_t)5 << 30)

/* Takes the place of the C library's, for paramlog too. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = (struct timespec){.tv_sec = 2208988800};
    return 0;
}

int main(void)
{
    char path[] = "sparse-XXXXXX", line[256] = "";
    const int fd = mkstemp(path);
    const bool ready = fd >= 0 && ftruncate(fd, LOG_SIZE - 1) == 0 &&
                       pwrite(fd, "\n", 1, LOG_SIZE - 1) == 1 &&
                       paramlog_set("mode", "sync") == 0 && paramlog_set("output", path) == 0;
    PARAMLOG(ready);
    unlink(path);
    if (!ready || pread(fd, line, sizeof line - 1, LOG_SIZE) < 0) {
        perror(path);
        return 1;
    }
    puts(line);
    return strstr(line, "ts=2040-01-01T00:00:00.000000000Z ") != line ||
           !strstr(line, " ready=true\n");
}
