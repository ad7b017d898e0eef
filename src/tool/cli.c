/* Messages, options and memory for the tool's commands. */
#include "tool/cli.h"

#include "render/pretty.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char program[64] = "paramlog";

void plg_cli_set_command(const char *name)
{
    snprintf(program, sizeof program, "paramlog %s", name);
}

/* Messages quote users' files, which must not get to drive the terminal. */
__attribute__((__format__(__printf__, 1, 0))) static void report(const char *format, va_list values)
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
    fprintf(stderr, "Try '%s --help'.\n", program);
    exit(PLG_TROUBLE);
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
        answer = isatty(STDOUT_FILENO) && plg_colour_allowed(getenv("NO_COLOR"), getenv("TERM"));
    }
    return answer;
}

int plg_cli_option(int argc, char **argv, const struct option *options, const char *help)
{
    enum { MAX_OPTIONS = 62 };
    struct option all[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[3 * MAX_OPTIONS + 2] = "h";
    size_t length = 1;
    for (size_t i = 0; i < MAX_OPTIONS && options[i].name; i++) {
        all[i + 1] = options[i];
        if (options[i].val < PLG_LONG_ONLY) {
            length += (size_t)sprintf(letters + length, "%c%.*s", options[i].val,
                                      options[i].has_arg, "::");
        }
    }

    /* getopt_long words the complaint, and signs it with argv[0]. */
    char *const name = argv[0];
    argv[0] = program;
    const int option = getopt_long(argc, argv, letters, all, NULL);
    argv[0] = name;
    if (option == '?') {
        fprintf(stderr, "Try '%s --help'.\n", program);
        exit(PLG_TROUBLE);
    }
    if (option == 'h') {
        fputs(help, stdout);
        plg_cli_exit(EXIT_SUCCESS);
    }
    return option;
}

void *plg_cli_resize(void *items, size_t count, size_t size)
{
    size_t bytes;
    void *resized =
        __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(items, bytes ? bytes : 1);
    if (!resized) {
        plg_cli_die("out of memory");
    }
    return resized;
}

void *plg_grow(void *items, size_t count, size_t size)
{
    if (count >= INT32_MAX) {
        plg_cli_die("the limit is %d lines", INT32_MAX);
    }
    const bool full = !items || (count & (count - 1)) == 0;
    return full ? plg_cli_resize(items, count ? 2 * count : 1, size) : items;
}

char *plg_cli_format(const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0) {
        plg_cli_die("out of memory");
    }
    return text;
}
