#include "tool/diff/chart.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/label.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { DECADES = 12, CONTEXT = 3, EQUAL_ROWS_SHOWN = 6, FAILURES_SHOWN = 5 };
/* What floats differ by anyway. A rise from below this counts from here. */
#define LEAST_NMSE 1e-14
#define CLEAR_RISE 3

static void count_repeats(const struct plg_diff *diff, struct plg_chart *chart)
{
    struct plg_ids labels = {0};
    size_t *last = plg_filled(chart->rows.count, sizeof *last, 0);
    for (size_t i = 0; i < chart->rows.count; i++) {
        char *label = plg_label_tensor(diff, diff->lead, chart->rows.items[i].lines[diff->lead]);
        bool fresh;
        const uint32_t id = plg_id_of(&labels, plg_hash_text(plg_slice_of(label)), &fresh);
        if (!fresh) {
            struct plg_chart_row *earlier = &chart->rows.items[last[id]];
            earlier->repeat += !earlier->repeat;
            chart->rows.items[i].repeat = earlier->repeat + 1;
        }
        last[id] = i;
        free(label);
    }
    free(last);
    plg_free_ids(&labels);
}

/* How many times a row's NMSE is that of all before it, or `least` if that is more. */
static double rise_at(const struct plg_chart_row *row, double least)
{
    return row->error.nmse / fmax(row->before, fmax(least, LEAST_NMSE));
}

static size_t find_steepest(const struct plg_chart *chart, double least_nmse, double least_rise)
{
    size_t steepest = PLG_NO_JUMP;
    for (size_t i = 0; i < chart->rows.count; i++) {
        if (rise_at(&chart->rows.items[i], least_nmse) > least_rise) {
            least_rise = rise_at(&chart->rows.items[i], least_nmse);
            steepest = i;
        }
    }
    return steepest;
}

void plg_finish_chart(const struct plg_diff *diff, struct plg_chart *chart)
{
    count_repeats(diff, chart);
    chart->jump = chart->start = chart->steepest = PLG_NO_JUMP;
    struct plg_error *errors = plg_filled(chart->rows.count, sizeof *errors, 0);
    size_t *rows = plg_filled(chart->rows.count, sizeof *rows, 0), compared = 0;
    for (size_t i = 0; i < chart->rows.count; i++) {
        struct plg_chart_row *row = &chart->rows.items[i];
        row->before = i ? fmax(row[-1].before, row[-1].error.nmse) : 0;
        if (row->compared) {
            rows[compared] = i;
            errors[compared++] = row->error;
        }
        if (row->error.too_large && chart->start == PLG_NO_JUMP && diff->ordered) {
            chart->start = i;
        }
    }
    if (diff->ordered) {
        const size_t jump = plg_find_jump(errors, compared);
        chart->jump = jump == PLG_NO_JUMP ? jump : rows[jump];
        /* A clear rise above the run's noise says more than the place where that noise starts. */
        const size_t clear = find_steepest(chart, plg_median_nmse(errors, compared), CLEAR_RISE);
        chart->steepest = clear != PLG_NO_JUMP ? clear : find_steepest(chart, 0, 1);
    }
    free(errors);
    free(rows);
}

char *plg_label_row(const struct plg_diff *diff, const struct plg_chart_row *row)
{
    char *label = plg_label_tensor(diff, diff->lead, row->lines[diff->lead]);
    if (!row->repeat) {
        return label;
    }
    char *counted = plg_cli_format("%s #%" PRIu32, label, row->repeat);
    free(label);
    return counted;
}

const char *plg_mark_of_row(const struct plg_chart *chart, size_t row)
{
    return row == chart->jump                                  ? "<- largest jump"
           : row == chart->start && chart->jump == PLG_NO_JUMP ? "<- starts here"
                                                               : "";
}

const struct plg_chart_scale *plg_scale_of_chart(struct plg_tolerance tolerance)
{
    static const struct plg_chart_scale of_nmse = {"NMSE of each tensor",
                                                   {"1e-12", "1e-9", "1e-6", "1e-3", "1"}},
                                        of_excess = {
                                            "Each tensor's worst error, over its tolerance",
                                            {"1e-6", "1e-3", "1", "1e3", "1e6"}};
    return plg_judges_elements(tolerance) ? &of_excess : &of_nmse;
}

double plg_bar_length(struct plg_tolerance tolerance, const struct plg_error *error)
{
    const double length = plg_judges_elements(tolerance)
                              ? log10(error->excess) / (double)DECADES + 0.5
                              : log10(error->nmse) / (double)DECADES + 1;
    return error->largest > 0 ? fmin(1, fmax(0.02, length)) : 0;
}

static bool is_equal(const struct plg_chart_row *row)
{
    return row->compared && row->error.largest == 0;
}

static void show_around(const struct plg_chart *chart, bool *shown, size_t row, size_t reach)
{
    for (size_t i = row > reach ? row - reach : 0;
         row != PLG_NO_JUMP && i <= row + reach && i < chart->rows.count; i++) {
        shown[i] = true;
    }
}

/* Of each stretch of rows, the one with the largest error. */
static void show_samples(const struct plg_chart *chart, bool *shown, size_t most)
{
    const size_t stretch = chart->rows.count <= most ? 1 : 2 * chart->rows.count / most + 1;
    for (size_t start = 0; start < chart->rows.count; start += stretch) {
        size_t worst = start;
        for (size_t i = start; i < start + stretch && i < chart->rows.count; i++) {
            worst =
                chart->rows.items[i].error.nmse > chart->rows.items[worst].error.nmse ? i : worst;
        }
        shown[worst] = stretch == 1 || chart->rows.items[worst].error.nmse > 0;
    }
}

bool *plg_choose_rows(const struct plg_chart *chart, size_t most)
{
    bool *shown = plg_filled(chart->rows.count, sizeof *shown, 0);
    show_samples(chart, shown, most);
    for (size_t i = 0, equal = 0, failures = 0; i < chart->rows.count; i++) {
        equal = is_equal(&chart->rows.items[i]) ? equal + 1 : 0;
        for (size_t back = 0; equal > EQUAL_ROWS_SHOWN && back <= EQUAL_ROWS_SHOWN; back++) {
            shown[i - back] = false;
        }
        shown[i] |= rise_at(&chart->rows.items[i], 0) > CLEAR_RISE;
        shown[i] |= !chart->rows.items[i].compared && failures++ < FAILURES_SHOWN;
    }
    show_around(chart, shown, chart->jump, CONTEXT);
    show_around(chart, shown, chart->start, chart->jump == PLG_NO_JUMP ? CONTEXT : 0);
    show_around(chart, shown, chart->jump == PLG_NO_JUMP ? chart->steepest : PLG_NO_JUMP, 1);
    /* A row takes no more room than a line that stands for it. */
    for (size_t i = 0; i < chart->rows.count; i++) {
        shown[i] |= (i == 0 || shown[i - 1]) && (i + 1 == chart->rows.count || shown[i + 1]);
    }
    return shown;
}

char *plg_fold_rows(const struct plg_chart *chart, const bool *shown, size_t *row)
{
    size_t count = 0, failures = 0;
    double largest = 0;
    for (; *row < chart->rows.count && !shown[*row]; ++*row) {
        count++;
        failures += !chart->rows.items[*row].compared;
        largest = fmax(largest, chart->rows.items[*row].error.nmse);
    }
    return failures      ? plg_cli_format("... %zu tensors, %zu not compared", count, failures)
           : largest > 0 ? plg_cli_format("... %zu tensors, NMSE up to %.2g", count, largest)
                         : plg_cli_format("... %zu equal tensors", count);
}
