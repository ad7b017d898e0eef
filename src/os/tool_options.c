/* Options, for the tool on every system. */
#include "os/tool.h"

#include "os/choice.h"

#include <getopt.h>
#include <stdlib.h>

int plg_tool_next_option(struct plg_arguments *arguments, const struct plg_option *options,
                         char *program)
{
    struct option long_options[PLG_OPTIONS_MAX + 1] = {{0}};
    char letters[2 * PLG_OPTIONS_MAX + 2] = "";
    char *end = letters + sprintf(letters, "%s", arguments->options_come_first ? "+" : "");
    for (size_t i = 0; i < PLG_OPTIONS_MAX && options[i].name; i++) {
        long_options[i] = (struct option){options[i].name,
                                          options[i].takes_value ? required_argument : no_argument,
                                          NULL, options[i].id};
        if (options[i].id < PLG_LONG_ONLY) {
            end += sprintf(end, "%c%s", options[i].id, options[i].takes_value ? ":" : "");
        }
    }
    arguments->words[0] = program; /* getopt_long signs its complaint with this */
#if PLG_OS_WINDOWS
    __argv[0] = program; /* and MinGW's with this */
#endif
    const int id = getopt_long(arguments->count, arguments->words, letters, long_options, NULL);
    arguments->value = optarg;
    if (id == PLG_OPTIONS_END) {
        arguments->words += optind;
        arguments->count -= optind;
    }
    return id;
}
