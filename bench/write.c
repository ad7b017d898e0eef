/* One snprintf and one write for each line, which is the line that paramlog's sync mode writes. */
#include "contender.h"
#include "printf_formats.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int file;

/* What a careful author would not work out for every line. */
static _Thread_local struct {
    time_t second;
    char date[32];
    int pid, tid;
} cached;

static bool start(const char *path, char *const *settings)
{
    file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (file < 0) {
        perror(path);
    }
    return file >= 0 && !*settings;
}

static void flush(void) {}

/* Brings `cached` up to date, and returns the nanoseconds. */
static long read_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != cached.second) {
        struct tm parts;
        strftime(cached.date, sizeof cached.date, "%FT%T", gmtime_r(&now.tv_sec, &parts));
        cached.second = now.tv_sec;
        cached.pid = getpid();
        cached.tid = gettid();
    }
    return now.tv_nsec;
}

static void write_line(const char *line, int length)
{
    if (write(file, line, (size_t)length) != length) {
        perror("write");
        exit(EXIT_FAILURE);
    }
}

#define HEAD_FORMAT "ts=%s.%09ldZ level=info pid=%d tid=%d func=%s caller=write.c:%d "
#define HEAD_VALUES(nanoseconds)                                                                   \
    cached.date, nanoseconds, cached.pid, cached.tid, __func__, __LINE__

static void log_scalars(int first, int end)
{
    for (const struct scalars_call *c = scalars_calls + first; c < scalars_calls + end; c++) {
        char line[256];
        const long nanoseconds = read_clock();
        write_line(line, snprintf(line, sizeof line, HEAD_FORMAT SCALARS_FORMAT,
                                  HEAD_VALUES(nanoseconds), SCALARS_VALUES(c)));
    }
}

static void log_conv(int first, int end)
{
    for (const struct conv_call *c = conv_calls + first; c < conv_calls + end; c++) {
        char line[2048];
        const long nanoseconds = read_clock();
        write_line(line, snprintf(line, sizeof line, HEAD_FORMAT CONV_FORMAT,
                                  HEAD_VALUES(nanoseconds), CONV_VALUES(c)));
    }
}

const struct contender contender = {start, flush, log_scalars, log_conv, NULL, NULL};
