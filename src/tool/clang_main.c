/* paramlog-clang holds the commands that need libclang, which is large and slow to load. The
 * paramlog tool executes this program, which is installed in the same folder. */
#include "os/tool.h"
#include "tool/base/messages.h"
#include "tool/instrument/command.h"
#include "tool/run/command.h"

#include <string.h>

static const struct {
    const char *name;
    int (*run)(struct plg_arguments *arguments);
} commands[] = {
    {"instrument", plg_instrument_main},
    {"run", plg_run_main},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(commands[i].name, argv[1]) == 0) {
            plg_cli_set_command(commands[i].name);
            plg_cli_exit(
                commands[i].run(&(struct plg_arguments){.words = argv + 1, .count = argc - 1}));
        }
    }
    plg_cli_misuse("paramlog-clang is a part of paramlog, which runs it when it needs to");
}
