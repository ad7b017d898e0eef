/* paramlog stats: lists each function's configurations. */
#include "tool/cli.h"
#include "tool/stats/stats.h"

#include <stdlib.h>

static const char help[] =
    "Usage: paramlog stats [OPTION]... [FILE]...\n"
    "Counts the calls of each function with each distinct set of arguments. For scopes, it gives\n"
    "the total, median and worst duration too. With no FILE, or with -, it reads standard "
    "input.\n\n"
    "  -s, --sort=COLUMN     total (the default), median, worst, calls or function\n"
    "  -m, --max-count=N     list only the first N\n"
    "  -i, --ignore=KEY,...  leave out these keys and their members; * is a wildcard\n"
    "      --full            also show fields that a function's configurations all share\n"
    "      --csv             write CSV, with all fields and with times in nanoseconds\n\n"
    "Examples:\n"
    "  paramlog stats -m 10 app.log\n"
    "  paramlog stats --ignore '*' app.log       one row for each function\n"
    "  paramlog stats --ignore frame --csv app.log >app.csv\n";

enum { FULL = PLG_LONG_ONLY, CSV };

static const struct option options[] = {
    {"sort", required_argument, NULL, 's'},   {"max-count", required_argument, NULL, 'm'},
    {"ignore", required_argument, NULL, 'i'}, {"full", no_argument, NULL, FULL},
    {"csv", no_argument, NULL, CSV},          {0}};

enum column { TOTAL, MEDIAN, WORST, CALLS, FUNCTION, COLUMNS };
static const char *const column_names[COLUMNS] = {"total", "median", "worst", "calls", "function"};

static enum column parse_column(const char *name)
{
    for (int column = 0; column < COLUMNS; column++) {
        if (!strcmp(name, column_names[column])) {
            return (enum column)column;
        }
    }
    plg_cli_misuse("--sort takes total, median, worst, calls or function, not '%s'", name);
}

static int order_rows(const void *left, const void *right, void *column)
{
    const struct plg_configuration *a = left, *b = right;
    const int orders[COLUMNS] = {[TOTAL] = PLG_ORDER(b->total, a->total),
                                 [MEDIAN] = PLG_ORDER(b->median, a->median),
                                 [WORST] = PLG_ORDER(b->worst, a->worst),
                                 [CALLS] = PLG_ORDER(b->calls, a->calls),
                                 [FUNCTION] = strcmp(a->function, b->function)};
    const int order = orders[*(const enum column *)column];
    return order ? order : orders[CALLS] ? orders[CALLS] : PLG_ORDER(a->first, b->first);
}

int plg_stats_main(int argc, char **argv)
{
    struct plg_ignored ignored = {0};
    enum column column = TOTAL;
    size_t most = SIZE_MAX;
    bool full = false, csv = false;
    for (int option; (option = plg_cli_option(argc, argv, options, help)) != -1;) {
        if (option == 's') {
            column = parse_column(optarg);
        } else if (option == 'm') {
            most = plg_parse_max_count(optarg);
        } else if (option == 'i') {
            plg_ignore(&ignored, optarg);
        }
        full |= option == FULL;
        csv |= option == CSV;
    }
    struct plg_census census = {0};
    struct plg_log *log = plg_log_open(argv + optind, argc - optind, 0);
    plg_take_census(&census, log, &ignored);
    const bool read = plg_log_close(log);
    if (census.count) {
        qsort_r(census.rows, census.count, sizeof *census.rows, order_rows, &column);
        most = most < census.count ? most : census.count;
        if (csv) {
            plg_print_census_csv(&census, most);
        } else {
            plg_print_census_table(&census, most, full);
        }
    }
    plg_free_census(&census);
    free(ignored.patterns);
    return read ? EXIT_SUCCESS : PLG_TROUBLE;
}
