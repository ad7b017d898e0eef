/* paramlog show: prints the records of logs as trees, or converts them. */
#include "tool/commands.h"

#include "os/tool.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/output/print.h"
#include "tool/reader/log.h"
#include "tool/reader/record.h"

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

int plg_show_main(struct plg_arguments *arguments)
{
    enum { FORMAT = PLG_LONG_ONLY };
    static const struct plg_option options[] = {
        {"format", true, FORMAT}, {"follow", false, 'f'}, {0}};
    enum plg_output_format format = PLG_AS_PRETTY;
    unsigned flags = PLG_LOG_MERGE;
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        if (option == FORMAT) {
            format = plg_parse_output_format(arguments->value);
        } else {
            flags |= PLG_LOG_FOLLOW;
        }
    }
    struct plg_log *log = plg_log_open(arguments->words, arguments->count, flags);
    for (const struct plg_log_record *record; (record = plg_log_next(log));) {
        plg_print_record(record, format);
    }
    return plg_log_close(log) ? EXIT_SUCCESS : PLG_TROUBLE;
}
