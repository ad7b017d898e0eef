#include "tool/diff/chart.h"

#include "tool/base/buffer.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/compare.h"
#include "tool/diff/dumps.h"
#include "tool/diff/paint.h"
#include "tool/diff/runs.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The bar spans the errors from 1e-8, below a float's precision, to 1. */
enum { DECADES = 8, CELLS_PER_DECADE = 4, CELLS = DECADES * CELLS_PER_DECADE, MAX_NAME_WIDTH = 40 };

struct plg_chart_row {
    uint32_t function, name;
    uint64_t compared, failed, beyond; /* dumps */
    double absolute, relative;
    uint64_t start; /* the bad log's line, if this tensor is the first beyond the tolerance */
};

void plg_add_to_chart(struct plg_diff *diff, struct plg_chart *chart, uint32_t bad,
                      const struct plg_comparison *comparison)
{
    const uint32_t name = plg_name_id(diff, plg_tensor_name(&comparison->signatures[PLG_BAD]));
    const uint32_t function =
        diff->operations[plg_signature_at(diff, PLG_BAD, bad)->operation].function;
    bool fresh;
    const uint32_t id = plg_id_of(&chart->ids, plg_hash_more(function, name), &fresh);
    if (fresh) {
        chart->rows = plg_grow(chart->rows, id, sizeof *chart->rows);
        chart->rows[id] = (struct plg_chart_row){.name = name, .function = function};
    }
    struct plg_chart_row *row = &chart->rows[id];
    const struct plg_error *error = &comparison->error;
    if (!comparison->has_error) {
        row->failed++;
        return;
    }
    row->compared++;
    row->beyond += error->beyond > 0;
    if (error->largest > 0) {
        row->absolute = fmax(row->absolute, error->largest);
        row->relative =
            fmax(row->relative, error->scale > 0 ? error->largest / error->scale : HUGE_VAL);
    }
    if (error->beyond && !chart->has_start) {
        chart->has_start = true;
        row->start = diff->runs[PLG_BAD].lines[bad].number;
    }
}

static void print_bar(const struct plg_diff *diff, const struct plg_chart_row *row)
{
    const double decades = log10(row->relative) + (double)DECADES;
    const double reach = row->absolute > 0 ? fmax(1, round(decades * (double)CELLS_PER_DECADE)) : 0;
    printf("|%s", plg_paint(row->beyond ? PLG_RED : PLG_GREEN));
    for (int cell = 0; cell < CELLS; cell++) {
        putchar(cell >= reach ? ' ' : row->beyond ? '#' : '=');
    }
    printf("%s|", plg_paint(PLG_PLAIN));
    if (row->compared) {
        printf(" %8.2g %8.2g", row->relative, row->absolute);
    }
    if (row->failed) {
        printf(" %" PRIu64 " of %" PRIu64 " not compared", row->failed,
               row->failed + row->compared);
    }
    if (row->start) {
        printf("  %s<- starts here, %s:%" PRIu64 "%s", plg_paint(PLG_BOLD),
               diff->runs[PLG_BAD].name, row->start, plg_paint(PLG_PLAIN));
    }
    putchar('\n');
}

static int width_of(int least, const char *name)
{
    const int width = plg_column_width(name, MAX_NAME_WIDTH);
    return width > least ? width : least;
}

void plg_print_chart(const struct plg_diff *diff, const struct plg_chart *chart)
{
    int name_width = 0, function_width = 0;
    bool any = false;
    for (uint32_t i = 0; i < chart->ids.count; i++) {
        name_width = width_of(name_width, diff->names[chart->rows[i].name]);
        function_width = width_of(function_width, diff->names[chart->rows[i].function]);
        any |= chart->rows[i].compared > 0;
    }
    if (!any) {
        return;
    }
    printf("%sLargest error in each tensor%s (# beyond the tolerance, = within it)\n",
           plg_paint(PLG_BOLD), plg_paint(PLG_PLAIN));
    printf("  %*s 1e-8    1e-6    1e-4    1e-2     1 relative absolute\n",
           function_width + 1 + name_width, "");
    for (uint32_t i = 0; i < chart->ids.count; i++) {
        const struct plg_chart_row *row = &chart->rows[i];
        printf("  %-*s %-*s ", function_width, diff->names[row->function], name_width,
               diff->names[row->name]);
        print_bar(diff, row);
    }
    putchar('\n');
}

void plg_free_chart(struct plg_chart *chart)
{
    plg_free_ids(&chart->ids);
    free(chart->rows);
}
