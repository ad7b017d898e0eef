/* paramlog stats: lists each function's configurations. */
#include "tool/stats/command.h"

#include "os/tool.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/reader/log.h"
#include "tool/stats/count.h"
#include "tool/stats/print.h"

#include <stdlib.h>
#include <string.h>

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

static const struct plg_option options[] = {{"sort", true, 's'},   {"max-count", true, 'm'},
                                            {"ignore", true, 'i'}, {"full", false, FULL},
                                            {"csv", false, CSV},   {0}};

enum column { TOTAL, MEDIAN, WORST, CALLS, FUNCTION, COLUMNS };

/* qsort passes its comparison no context. */
static enum column sorted_column = TOTAL;

static int order_rows(const void *left, const void *right)
{
    const struct plg_configuration *a = left, *b = right;
    const int orders[COLUMNS] = {[TOTAL] = PLG_ORDER(b->total, a->total),
                                 [MEDIAN] = PLG_ORDER(b->median, a->median),
                                 [WORST] = PLG_ORDER(b->worst, a->worst),
                                 [CALLS] = PLG_ORDER(b->calls, a->calls),
                                 [FUNCTION] = strcmp(a->function, b->function)};
    const int order = orders[sorted_column];
    return order ? order : orders[CALLS] ? orders[CALLS] : PLG_ORDER(a->first, b->first);
}

int plg_stats_main(struct plg_arguments *arguments)
{
    struct plg_key_patterns ignored = {0};

    size_t most = SIZE_MAX;
    bool full = false, csv = false;
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        if (option == 's') {
            sorted_column = (enum column)plg_parse_choice("column", arguments->value,
                                                          "total median worst calls function");
        } else if (option == 'm') {
            most = plg_parse_max_count(arguments->value);
        } else if (option == 'i') {
            plg_parse_key_patterns(&ignored, "ignore", arguments->value);
        }
        full |= option == FULL;
        csv |= option == CSV;
    }
    struct plg_census census = {0};
    struct plg_log *log = plg_log_open(arguments->words, arguments->count, 0);
    plg_take_census(&census, log, &ignored);
    const bool read = plg_log_close(log);
    if (census.rows.count) {
        qsort(census.rows.items, census.rows.count, sizeof *census.rows.items, order_rows);
        most = most < census.rows.count ? most : census.rows.count;
        if (csv) {
            plg_print_census_csv(&census, most);
        } else {
            plg_print_census_table(&census, most, full);
        }
    }
    plg_free_census(&census);
    free(ignored.items);
    return read ? EXIT_SUCCESS : PLG_TROUBLE;
}
