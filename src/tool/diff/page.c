#include "tool/diff/page.h"

#include "os/tool.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/chart.h"
#include "tool/diff/compare.h"
#include "tool/diff/dumps.h"
#include "tool/diff/label.h"
#include "tool/diff/picture.h"
#include "tool/diff/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 400, MAX_CALLS = 50, MAX_PICTURES = 4 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=viewport content='width=device-width'><title>paramlog diff</title>\n<style>\n"
    ":root{color-scheme:light dark;--bad:#d6402f;--good:#2f9e63;--line:#8884;--tint:#8881}\n"
    "body{font:14px/1.4 system-ui,sans-serif;max-width:62em;margin:1.2em auto;padding:0 1em}\n"
    "h1{font-size:1.4em;margin:0}h2{font-size:1.1em;margin:1.2em 0 .3em}\n"
    "h3{font-size:1em;margin:1em 0 .1em}p{margin:.2em 0}a{color:inherit}\n"
    "code,td,h3{font-family:ui-monospace,monospace;overflow-wrap:anywhere}\n"
    "table{border-collapse:collapse;width:100%;font-size:13px}\n"
    "td,th{padding:1px 8px;text-align:left;vertical-align:top}\n"
    "th{font-weight:400;opacity:.7;border-bottom:1px solid var(--line)}\n"
    ".number{text-align:right;white-space:nowrap}i,.fold{opacity:.65;font-style:normal}\n"
    ".marked{background:#d6402f22;font-weight:700}.call td{border-top:1px solid var(--line)}\n"
    ".track{width:36%;vertical-align:middle}.ends{display:flex;justify-content:space-between}\n"
    "th span{width:0;display:flex;justify-content:center;white-space:nowrap}\n"
    ".track b{display:block;height:11px;background:var(--good)}\n"
    ".track .beyond{background:var(--bad)}\n"
    ".picture{display:flex;flex-wrap:wrap;gap:0 1.5em}.axes{flex:1;min-width:18em}\n"
    "figure{margin:.2em 0;font-size:12px}svg{display:block;background:var(--tint)}\n"
    ".map{width:230px;height:230px;stroke:var(--bad);shape-rendering:crispEdges}\n"
    ".bars{width:100%;height:46px;fill:var(--bad)}\n</style>\n";

/* Everything that came from the user goes through this. */
static void put_text(FILE *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text)) {
            fprintf(page, "&#%d;", *text);
        } else {
            putc(*text, page);
        }
    }
}

static void put_between(FILE *page, const char *before, const char *text, const char *after)
{
    fputs(before, page);
    put_text(page, text);
    fputs(after, page);
}

static void put_and_free(FILE *page, const char *before, char *text, const char *after)
{
    put_between(page, before, text, after);
    free(text);
}

static void put_summary(FILE *page, const struct plg_diff *diff, const struct plg_findings *found)
{
    struct plg_summary_text summary = plg_sum_up(diff, found, MAX_ROWS);
    put_between(page, "<h1>", summary.verdict, "</h1>\n");
    put_between(page, "<p>Good: <code>", diff->runs[PLG_GOOD].name, "</code>. ");
    put_between(page, "Bad: <code>", diff->runs[PLG_BAD].name, "</code>. ");
    put_between(page, "", summary.counts, "</p>\n");
    for (size_t i = 0; i < summary.notes.count; i++) {
        put_between(page, "<p>", summary.notes.items[i], "</p>\n");
    }
    plg_free_summary(&summary);
}

/* The rows that get a picture: the marked one, and then those with the largest NMSE. */
struct worst {
    size_t rows[MAX_PICTURES];
    size_t count;
};

static bool is_among_worst(const struct worst *worst, size_t row)
{
    for (size_t i = 0; i < worst->count; i++) {
        if (worst->rows[i] == row) {
            return true;
        }
    }
    return false;
}

static struct worst find_worst(const struct plg_chart *chart)
{
    struct worst worst = {0};
    size_t next = chart->jump != PLG_NO_JUMP ? chart->jump : chart->start;
    do {
        if (next != PLG_NO_JUMP) {
            worst.rows[worst.count++] = next;
        }
        next = PLG_NO_JUMP;
        double largest = 0;
        for (size_t i = 0; i < chart->rows.count; i++) {
            if (chart->rows.items[i].error.nmse > largest && !is_among_worst(&worst, i)) {
                largest = chart->rows.items[i].error.nmse;
                next = i;
            }
        }
    } while (next != PLG_NO_JUMP && worst.count < MAX_PICTURES);
    return worst;
}

static void put_row(FILE *page, const struct plg_diff *diff, const struct plg_chart *chart,
                    size_t index, bool has_picture)
{
    const struct plg_chart_row *row = &chart->rows.items[index];
    const struct plg_error *error = &row->error;
    const char *mark = plg_mark_of_row(chart, index);
    fputs(*mark ? "<tr class=marked><td>" : "<tr><td>", page);
    if (has_picture) {
        fprintf(page, "<a href='#row%zu'>", index);
    }
    put_and_free(page, "", plg_label_row(diff, row), has_picture ? "</a>" : "");
    if (!row->compared) {
        fputs("<td colspan=5>not compared\n", page);
        return;
    }
    fprintf(page,
            "<td class=track><b%s style='width:%.1f%%'></b>"
            "<td class=number>%.2g<td class=number>%.6f<td class=number>%.2g",
            error->too_large ? " class=beyond" : "", 100 * plg_bar_length(diff->tolerance, error),
            error->nmse, error->cosine, error->largest);
    put_between(page, "<td class=number>", mark, "\n");
}

static void put_chart(FILE *page, const struct plg_diff *diff, const struct plg_chart *chart,
                      const struct worst *worst)
{
    const struct plg_chart_scale *scale = plg_scale_of_chart(diff->tolerance);
    put_between(page, "<h2>", scale->title, " <i>(red is beyond the tolerance)</i></h2>\n");
    fputs("<table><tr><th>Tensor<th><div class=ends>", page);
    for (int tick = 0; tick < PLG_TICKS; tick++) {
        put_between(page, "<span>", scale->ticks[tick], "</span>");
    }
    fputs("</div><th class=number>NMSE<th class=number>Cosine<th class=number>Largest<th>\n", page);
    bool *shown = plg_choose_rows(chart, MAX_ROWS);
    for (size_t i = 0; i < chart->rows.count;) {
        if (shown[i]) {
            put_row(page, diff, chart, i, is_among_worst(worst, i));
            i++;
        } else {
            put_and_free(page, "<tr><td class=fold colspan=6>", plg_fold_rows(chart, shown, &i),
                         "\n");
        }
    }
    fputs("</table>\n", page);
    free(shown);
}

static void put_picture(FILE *page, const struct plg_diff *diff, const struct plg_chart *chart,
                        size_t index)
{
    const struct plg_chart_row *row = &chart->rows.items[index];
    struct plg_comparison c = {0};
    plg_compare(diff, row->lines, &c);
    fprintf(page, "<h3 id=row%zu>", index);
    put_and_free(page, "", plg_label_row(diff, row), "</h3>\n");
    struct plg_dumps dumps;
    char *problem = plg_open_dumps(&dumps, diff, row->lines, c.tensors);
    if (!problem) {
        put_and_free(page, "<p>", plg_shape_text(&dumps.readers[PLG_BAD].format), ", ");
        put_and_free(page, "<code>", plg_label_place(diff, diff->lead, row->lines[diff->lead]),
                     "</code>. ");
        if (c.dumps.worst) {
            fprintf(page, "Elements that differ: %" PRIu64 " of %" PRIu64, row->error.beyond,
                    row->error.count);
            put_between(page, ", most at ", c.dumps.worst, "");
        }
        fputs("</p>\n", page);
        problem = plg_draw_errors(page, &dumps);
    }
    if (problem) {
        put_and_free(page, "<p>", plg_printable(problem), "</p>\n");
    }
    free(problem);
    plg_close_dumps(&dumps);
    plg_free_comparison(&c);
}

static void put_call(FILE *page, const struct plg_diff *diff, const struct plg_difference *d)
{
    const int side = d->lines[diff->lead] != PLG_NO_ID ? diff->lead : !diff->lead;
    const bool changed = d->lines[!side] != PLG_NO_ID;
    struct plg_comparison c = {0};
    if (changed) {
        plg_compare(diff, d->lines, &c);
    }
    put_between(page, "<tr class=call><td colspan=3><i>",
                changed           ? "changed"
                : side == PLG_BAD ? "added"
                                  : "missing",
                "</i> ");
    put_and_free(page, "", plg_label_call(diff, side, d->lines[side], &c), " ");
    put_and_free(page, "<i>", plg_label_place(diff, side, d->lines[side]), "</i>\n");
    for (size_t i = 0; i < c.changes.count; i++) {
        put_between(page, "<tr><td>&emsp;", c.changes.items[i].key, "");
        for (int s = 0; s < PLG_SIDES; s++) {
            put_between(page, "<td>",
                        c.changes.items[i].values[s] ? c.changes.items[i].values[s] : "(absent)",
                        "\n");
        }
    }
    plg_free_comparison(&c);
}

/* Where only a tensor's values differ, the chart has said so. */
static void put_calls(FILE *page, const struct plg_diff *diff, const struct plg_findings *found)
{
    size_t count = 0;
    for (size_t i = 0; i < found->differences.count; i++) {
        if (found->differences.items[i].only_values && !found->differences.items[i].restated) {
            continue;
        }
        if (!count) {
            fputs("<h2>Arguments that differ</h2>\n<table><tr><th>Call<th>Good<th>Bad\n", page);
        }
        if (count++ < MAX_CALLS) {
            put_call(page, diff, &found->differences.items[i]);
        }
    }
    if (count > MAX_CALLS) {
        fprintf(page, "<tr><td class=fold colspan=3>... %zu more calls\n", count - MAX_CALLS);
    }
    fputs(count ? "</table>\n" : "", page);
}

bool plg_write_page(const struct plg_diff *diff, const struct plg_findings *found, const char *path)
{
    FILE *page = plg_tool_open_file(path, true);
    if (!page) {
        plg_cli_warn("%s: %s", path, strerror(errno));
        return false;
    }
    const struct worst worst = find_worst(&found->chart);
    fputs(head, page);
    put_summary(page, diff, found);
    if (found->chart.rows.count) {
        put_chart(page, diff, &found->chart, &worst);
    }
    if (worst.count) {
        fputs(
            "<h2>Where the error lies <i>(root mean square, as a share of the largest)</i></h2>\n",
            page);
    }
    for (size_t i = 0; i < worst.count; i++) {
        put_picture(page, diff, &found->chart, worst.rows[i]);
    }
    put_calls(page, diff, found);
    fputs("</html>\n", page);
    const bool failed = fflush(page) != 0 || ferror(page);
    if (fclose(page) != 0 || failed) {
        plg_cli_warn("%s: %s", path, strerror(errno));
        return false;
    }
    return true;
}
