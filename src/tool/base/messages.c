#include "tool/base/messages.h"

#include "os/tool.h"
#include "render/pretty.h"

#include <errno.h>
#include <stdarg.h>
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

/* Messages quote users' files, which must not get to drive the terminal. */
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
