/* The paramlog tool: picks a command and runs it. */
#include "os/choice.h"
#include "os/tool.h"
#include "tool/base/messages.h"
#include "tool/commands.h"
#include "tool/diff/command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct command {
    const char *name;
    const char *summary;
    const char *example;
    int (*run)(struct plg_arguments *arguments);
    const char *missing; /* in place of `run`: the package that configure did not find */
};

#define ALWAYS(run) run, NULL
#ifdef HAVE_LIBDW
#define WITH_LIBDW ALWAYS
#else
#define WITH_LIBDW(run) NULL, "elfutils' libdw (Debian: libdw-dev)"
#endif

#ifdef HAVE_LIBCLANG
#define WITH_LIBCLANG exec_clang_program, NULL
/* Executes the program in clang_main.c, which is apart since libclang is optional and slow to load.
 * It is in this program's folder, whether installed, moved or in the build tree. Its path replaces
 * this program's name in argv. */
static int exec_clang_program(struct plg_arguments *arguments)
{
    char **words = arguments->words - 1;
    words[0] = plg_tool_beside_program("paramlog-clang");
    if (words[0]) {
        plg_tool_exec(words);
    }
    plg_cli_die("cannot run %s, which must be in the folder of paramlog: %s",
                words[0] ? words[0] : "paramlog-clang", strerror(errno));
}
#else
#define WITH_LIBCLANG NULL, "libclang on Linux (Debian: libclang-dev)"
#endif

/* clang-format off */
static const struct command commands[] = {
    {"show", "print logs as trees, merge them by time, or convert them", "--follow app.log", ALWAYS(plg_show_main)},
    {"grep", "select records by their fields", "'func=conv*' 'conv_info.stride_x>1' app.log", ALWAYS(plg_grep_main)},
    {"trace", "write a timeline for Perfetto", "app.log > trace.json", ALWAYS(plg_trace_main)},
    {"stats", "count the configurations of each function, and time them", "--sort worst app.log", ALWAYS(plg_stats_main)},
    {"diff", "find the first call where two runs part", "--rtol 1e-4 good.log bad.log", ALWAYS(plg_diff_main)},
    {"recover", "print the records in a flight recorder's file", "app.rec", ALWAYS(plg_recover_main)},
    {"describe", "write type descriptions from debug information", "conv.o conv_params -o conv_log.h", WITH_LIBDW(plg_describe_main)},
    {"instrument", "put logging calls into the functions of a code base", "-p build -f '*::configure'", WITH_LIBCLANG},
    {"run", "log the calls that an unmodified program makes to a library", "-H CL/cl.h -f 'clGet*' -- clinfo", WITH_LIBCLANG},
};
/* clang-format on */
static const struct command *const commands_end = commands + sizeof commands / sizeof *commands;

static void print_help(FILE *out)
{
    fputs("Usage: paramlog COMMAND [ARGUMENT]...\n"
          "       paramlog --help | --version\n\nCommands:\n",
          out);
    for (const struct command *c = commands; c < commands_end; c++) {
        fprintf(out, "  %-12s%s%s\n", c->name, c->summary, c->run ? "" : " (not in this build)");
    }
    fputs("\nExamples:\n", out);
    for (const struct command *c = commands; c < commands_end; c++) {
        fprintf(out, "  paramlog %s %s\n", c->name, c->example);
    }
    fputs("\n'paramlog COMMAND --help' gives a command's options. Exit status 2 means trouble.\n",
          out);
}

static int run_command(int argc, char **argv)
{
    for (const struct command *c = commands; c < commands_end; c++) {
        if (strcmp(c->name, argv[0]) != 0) {
            continue;
        }
        plg_cli_set_command(c->name);
        if (!c->run && PLG_OS_WINDOWS) {
            plg_cli_die("not available on Windows; paramlog on Linux has it");
        } else if (!c->run) {
            plg_cli_die("not in this build: install %s, then configure and build paramlog again",
                        c->missing);
        }
        return c->run(&(struct plg_arguments){.words = argv, .count = argc});
    }
    plg_cli_misuse("unknown %s '%s'", argv[0][0] == '-' ? "option" : "command", argv[0]);
}

int main(int argc, char **argv)
{
    int status = EXIT_SUCCESS;
    if (!plg_tool_start(&argc, &argv)) {
        plg_cli_die("out of memory");
    }
    if (argc < 2) {
        print_help(stderr);
        status = PLG_TROUBLE;
    } else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts("paramlog " PACKAGE_VERSION);
    } else {
        status = run_command(argc - 1, argv + 1);
    }
    plg_cli_exit(status);
}
