/* paramlog diff: finds where two runs part. */
#include "tool/diff/command.h"

#include "os/tool.h"
#include "tool/base/ids.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/diff/pool.h"
#include "tool/diff/print.h"
#include "tool/diff/report.h"
#include "tool/diff/runs.h"
#include "tool/diff/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: paramlog diff [OPTION]... GOOD BAD\n"
    "Shows the first call where two runs part, the error in each dumped tensor, and a summary.\n"
    "Times, ids, durations, addresses, source lines and the interleaving of threads do not count.\n"
    "One of the logs may be -, for standard input.\n\n"
    "  -a, --atol=X          numbers may differ by X\n"
    "  -r, --rtol=X          and by X times the good one\n"
    "  -i, --ignore=KEY,...  leave out these keys and their members; * is a wildcard\n"
    "  -m, --max-count=N     show the first N differences, or 'all' (1)\n"
    "  -q, --quiet           give only the exit status\n"
    "      --good-dumps=DIR  where GOOD's dumps are, if not near it or where it says\n"
    "      --bad-dumps=DIR   the same for BAD\n\n"
    "Exit status: 0 if the runs are the same, 1 if they differ, 2 for trouble.\n\n"
    "Examples:\n"
    "  paramlog diff good.log bad.log\n"
    "  paramlog diff --rtol 1e-4 --atol 1e-6 cpu/app.log gpu/app.log\n"
    "  ./app 2>&1 | paramlog diff --ignore 'seed,*.strides' good.log -\n";

enum { GOOD_DUMPS = PLG_LONG_ONLY, BAD_DUMPS };

static const struct plg_option options[] = {{"atol", true, 'a'},
                                            {"rtol", true, 'r'},
                                            {"ignore", true, 'i'},
                                            {"max-count", true, 'm'},
                                            {"quiet", false, 'q'},
                                            {"good-dumps", true, GOOD_DUMPS},
                                            {"bad-dumps", true, BAD_DUMPS},
                                            {0}};

static double parse_tolerance(const char *text)
{
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value) || value < 0) {
        plg_cli_misuse("a tolerance is a number from 0 up, such as 1e-5, not '%s'", text);
    }
    return value;
}

static const char *parse_directory(const char *path)
{
    struct plg_file_facts facts;
    if (!plg_tool_look_up(path, &facts) || !facts.directory) {
        plg_cli_die("%s is no directory", path);
    }
    return path;
}

int plg_diff_main(struct plg_arguments *arguments)
{
    struct plg_diff diff = {0};
    size_t shown = 1;
    bool quiet = false;
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        switch (option) {
        case 'a':
            diff.tolerance.absolute = parse_tolerance(arguments->value);
            break;
        case 'r':
            diff.tolerance.relative = parse_tolerance(arguments->value);
            break;
        case 'i':
            plg_parse_key_patterns(&diff.ignored, "ignore", arguments->value);
            break;
        case 'm':
            shown = plg_parse_max_count(arguments->value);
            break;
        case 'q':
            quiet = true;
            break;
        default:
            diff.runs[option == GOOD_DUMPS ? PLG_GOOD : PLG_BAD].dumps =
                parse_directory(arguments->value);
        }
    }
    if (arguments->count != PLG_SIDES) {
        plg_cli_misuse("it takes two logs, the good run's and then the bad run's");
    }
    if (!strcmp(arguments->words[0], "-") && !strcmp(arguments->words[1], "-")) {
        plg_cli_misuse("only one log can be standard input");
    }
    bool loaded = true;
    for (int side = 0; side < PLG_SIDES && loaded; side++) {
        struct plg_diff_run *run = &diff.runs[side];
        run->path = arguments->words[side];
        run->name = plg_printable(strcmp(run->path, "-") ? run->path : "(standard input)");
        loaded = plg_load_run(&diff, side);
    }
    int status = PLG_TROUBLE;
    if (loaded) {
        plg_free_ids(&diff.signature_ids);
        plg_make_teams(&diff);
        plg_pair_lines(&diff);
        status = plg_report_runs(&diff, shown, quiet);
    }
    plg_free_diff(&diff);
    return status;
}
