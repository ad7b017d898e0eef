/* paramlog show */
#include "tool/cli.h"
#include "tool/log/print.h"

#include <stdlib.h>

static const char help[] =
    "Usage: paramlog show [OPTION]... [FILE]...\n"
    "Prints the records of logfmt or JSON logs as trees, or converts them.\n"
    "Several files are merged by time. With no FILE, or for -, it reads stdin.\n"
    "\n"
    "      --format=FORMAT  pretty (the default), logfmt or json\n"
    "  -f, --follow         wait for more at the end of a file, as tail -F does\n"
    "      --help           show this help\n"
    "\n"
    "Examples:\n"
    "  ./app 2>&1 | paramlog show\n"
    "  paramlog show --follow rank*.log\n"
    "  paramlog show --format=json app.log | jq .args\n";

int plg_show_main(int argc, char **argv)
{
    enum { FORMAT = PLG_LONG_ONLY };
    static const struct option options[] = {
        {"format", required_argument, NULL, FORMAT}, {"follow", no_argument, NULL, 'f'}, {0}};
    enum plg_output_format format = PLG_AS_PRETTY;
    unsigned flags = PLG_LOG_MERGE;
    for (int option; (option = plg_cli_option(argc, argv, options, help)) != -1;) {
        if (option == FORMAT) {
            format = plg_output_format_of(optarg);
        } else {
            flags |= PLG_LOG_FOLLOW;
        }
    }
    struct plg_log *log = plg_log_open(argv + optind, argc - optind, flags);
    for (const struct plg_entry *entry; (entry = plg_log_next(log));) {
        plg_print_entry(entry, format);
    }
    return plg_log_close(log) ? EXIT_SUCCESS : PLG_TROUBLE;
}
