/* Buffered fprintf of the fields alone, with no time or place in front. */
#include "contender.h"
#include "printf_formats.h"

#include <stdio.h>

static FILE *file;

static bool start(const char *path, char *const *settings)
{
    static char buffer[64 * 1024];
    file = fopen(path, "w");
    if (!file) {
        perror(path);
    }
    return file && setvbuf(file, buffer, _IOFBF, sizeof buffer) == 0 && !*settings;
}

static void flush(void)
{
    fflush(file);
}

static void log_scalars(int first, int end)
{
    for (const struct scalars_call *c = scalars_calls + first; c < scalars_calls + end; c++) {
        fprintf(file, SCALARS_FORMAT, SCALARS_VALUES(c));
    }
}

static void log_conv(int first, int end)
{
    for (const struct conv_call *c = conv_calls + first; c < conv_calls + end; c++) {
        fprintf(file, CONV_FORMAT, CONV_VALUES(c));
    }
}

const struct contender contender = {start, flush, log_scalars, log_conv, NULL, NULL};
