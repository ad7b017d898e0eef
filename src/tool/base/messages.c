#include "tool/base/messages.h"

#include "os/tool.h"
#include "render/pretty.h"

#include <errno.h>
#include <inttypes.h>
#include <paramlog/detail/printf_like.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char program[64] = "paramlog";

void plg_cli_set_command(const char *name)
{
    snprintf(program, sizeof program, "paramlog %s", name);
}

char *plg_cli_program(void)
{
    return program;
}

void plg_cli_exit_misused(void)
{
    fprintf(stderr, "Try '%s --help'.\n", program);
    exit(PLG_TROUBLE);
}

/* Messages quote users' files, so control characters are escaped before a terminal sees them. */
PARAMLOG_PRINTF_LIKE_(1, 0) static void report(const char *format, va_list values)
{
    char text[4096];
    const int length = vsnprintf(text, sizeof text, format, values);
    fprintf(stderr, "%s: ", program);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        fprintf(stderr, (*c < ' ' && *c != '\n') || *c == 0x7f ? "\\x%02x" : "%c", *c);
    }
    fputs(length >= (int)sizeof text ? "...\n" : "\n", stderr);
}

void plg_cli_warn(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(format, values);
    va_end(values);
}

void plg_cli_die(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(format, values);
    va_end(values);
    exit(PLG_TROUBLE);
}

void plg_cli_misuse(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    report(format, values);
    va_end(values);
    plg_cli_exit_misused();
}

void plg_cli_exit(int status)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        plg_cli_die("cannot write the output: %s", strerror(errno));
    }
    exit(status);
}

bool plg_cli_colour(void)
{
    static int answer = -1;
    if (answer < 0) {
        answer =
            plg_tool_output_is_terminal() && plg_colour_allowed(getenv("NO_COLOR"), getenv("TERM"));
    }
    return answer;
}

/* --- The progress display. */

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

void plg_count_bytes(uint64_t count)
{
    static int64_t due;
    const int64_t now = plg_tool_milliseconds();
    due = done ? due : now + FIRST_MS;
    done += count;
    if (now < due) {
        return;
    }
    due = now + EVERY_MS;
    if (plg_tool_owns_terminal()) {
        fprintf(stderr, "\r\033[Kread %" PRIu64 " MB", done / 1000000);
        if (expected >= done) {
            fprintf(stderr, " of %" PRIu64 " (%" PRIu64 "%%)", expected / 1000000,
                    done * 100 / expected);
        }
        fputc('\r', stderr);
        shown = true;
    }
}
