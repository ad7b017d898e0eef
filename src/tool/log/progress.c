/* How much of the input has been read, on a terminal, once the work has taken a while. */
#include "tool/log/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FIRST_MS 500
#define EVERY_MS 200

static uint64_t expected, done;
static bool shown;

void plg_expect_bytes(uint64_t count)
{
    expected += count;
}

void plg_hide_progress(void)
{
    if (shown) {
        fputs("\r\033[K", stderr);
        shown = false;
    }
}

/* A pipe may lead to a pager, which owns the terminal, and a job in the background has none. */
static bool may_draw(void)
{
    struct stat output;
    return isatty(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp() &&
           fstat(STDOUT_FILENO, &output) == 0 && !S_ISFIFO(output.st_mode);
}

void plg_count_bytes(uint64_t count)
{
    static int64_t due;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const int64_t now = (int64_t)clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
    due = done ? due : now + FIRST_MS;
    done += count;
    if (now < due) {
        return;
    }
    due = now + EVERY_MS;
    if (may_draw()) {
        fprintf(stderr, "\r\033[Kread %" PRIu64 " MB", done / 1000000);
        if (expected >= done) {
            fprintf(stderr, " of %" PRIu64 " (%" PRIu64 "%%)", expected / 1000000,
                    done * 100 / expected);
        }
        fputc('\r', stderr);
        shown = true;
    }
}
