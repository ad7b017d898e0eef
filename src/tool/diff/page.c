/* Writes the findings as one HTML page, which needs no other file and runs no script. */
#include "os/tool.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/elements.h"
#include "tool/diff/findings.h"
#include "tool/diff/report.h"
#include "tool/diff/runs.h"
#include "tool/reader/elements.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- Draws where in a tensor its error lies, as SVG: a map, and bars by channel, row and column.
 */

enum role { CHANNEL, ROW, COLUMN, ROLES };
static const char *const role_names[ROLES] = {"channel", "row", "column"};

/* A longer axis has several indices to a bar, which would hide every eighth. So it is also drawn
 * by the remainder of its index. */
enum { MAX_BARS = 256, PERIOD = 64, MAX_CELLS = 128, SHADES = 8 };

/* Each sum is of squared errors. */
struct picture {
    const struct plg_shared_axis *axes[ROLES]; /* NULL if the tensor has no such axis */
    enum role down, across;                    /* of the map; ROLES if there is none */
    double bars[ROLES][MAX_BARS], by_remainder[ROLES][PERIOD];
    double cells[MAX_CELLS][MAX_CELLS];
};

/* Without a layout, the last three axes are the channel, the row and the column. */
static void choose_axes(struct picture *p, const struct plg_match *match)
{
    for (int a = 0; a < match->rank; a++) {
        const char letter = match->axes[a].letter;
        const int role = !letter                          ? a - match->rank + ROLES
                         : letter == 'c'                  ? CHANNEL
                         : letter == 'h' || letter == 't' ? ROW
                         : letter == 'w'                  ? COLUMN
                                                          : -1;
        if (role >= 0) {
            p->axes[role] = &match->axes[a];
        }
    }
    p->down = p->axes[ROW] ? ROW : CHANNEL;
    p->across = p->axes[COLUMN] ? COLUMN : CHANNEL;
    if (p->down == p->across || !p->axes[p->down] || !p->axes[p->across]) {
        p->down = p->across = ROLES;
    }
}

/* How many indices go into one of at most `most` bars or cells. */
static uint64_t bin_size(const struct plg_shared_axis *axis, uint64_t most)
{
    return (axis->extent + most - 1) / most;
}

static size_t bin_count(const struct plg_shared_axis *axis, uint64_t most)
{
    return (size_t)((axis->extent - 1) / bin_size(axis, most) + 1);
}

static void add_error(struct picture *p, uint64_t position, double square)
{
    size_t cell[ROLES] = {0};
    for (int role = 0; role < ROLES; role++) {
        const struct plg_shared_axis *axis = p->axes[role];
        if (axis) {
            const uint64_t index = plg_index_along(axis, position);
            p->bars[role][index / bin_size(axis, MAX_BARS)] += square;
            p->by_remainder[role][index % PERIOD] += square;
            cell[role] = (size_t)(index / bin_size(axis, MAX_CELLS));
        }
    }
    if (p->down != ROLES) {
        p->cells[cell[p->down]][cell[p->across]] += square;
    }
}

static void add_piece(void *picture, const struct plg_piece *piece)
{
    double room[PLG_SIDES][PLG_PIECE_MAX];
    const double *values[PLG_SIDES];
    for (int side = 0; side < PLG_SIDES; side++) {
        values[side] =
            plg_as_doubles(piece->dtypes[side], piece->elements[side], piece->count, room[side]);
    }
    for (size_t i = 0; i < piece->count; i++) {
        const double error = plg_distance(values[PLG_GOOD][i], values[PLG_BAD][i]);
        if (error > 0) {
            add_error(picture, plg_position_of(piece, i), error * error);
        }
    }
}

/* An error's share of the largest. If that is infinite, only such errors show. */
static double share_of(double square, double largest)
{
    return isinf(square) ? 1 : square > 0 ? sqrt(square / largest) : 0;
}

static void draw_bars(FILE *page, const double *squares, size_t count, uint64_t last,
                      uint64_t per_bar)
{
    size_t worst = 0;
    for (size_t i = 0; i < count; i++) {
        worst = squares[i] > squares[worst] ? i : worst;
    }
    fprintf(page, "<svg class=bars viewBox='0 0 %zu 100' preserveAspectRatio=none><path d='",
            count);
    for (size_t i = 0; i < count; i++) {
        const double height = ceil(100 * share_of(squares[i], squares[worst]));
        fprintf(page, "M%zu.1 100v-%.0fh.8V100z", i, height);
    }
    fprintf(page, "'/></svg><div class=ends><span>0</span><span>most at %" PRIu64, worst * per_bar);
    if (per_bar > 1) {
        const uint64_t end = (worst + 1) * per_bar - 1;
        fprintf(page, " to %" PRIu64, end < last ? end : last);
    }
    fprintf(page, "</span><span>%" PRIu64 "</span></div></figure>\n", last);
}

static void draw_axis(FILE *page, const struct picture *p, enum role role)
{
    const struct plg_shared_axis *axis = p->axes[role];
    fprintf(page, "<figure><figcaption>By %s <i>(dimension %d)</i></figcaption>", role_names[role],
            axis->dimension);
    draw_bars(page, p->bars[role], bin_count(axis, MAX_BARS), axis->extent - 1,
              bin_size(axis, MAX_BARS));
    if (axis->extent > MAX_BARS) {
        fprintf(page, "<figure><figcaption>By %s modulo %d</figcaption>", role_names[role], PERIOD);
        draw_bars(page, p->by_remainder[role], PERIOD, PERIOD - 1, 1);
    }
}

/* One path for each shade keeps the page small. */
static void draw_map(FILE *page, const struct picture *p)
{
    const size_t rows = bin_count(p->axes[p->down], MAX_CELLS),
                 columns = bin_count(p->axes[p->across], MAX_CELLS);
    double largest = 0;
    for (size_t i = 0; i < rows * columns; i++) {
        largest = fmax(largest, p->cells[i / columns][i % columns]);
    }
    fprintf(page,
            "<figure><figcaption>%" PRIu64 " %ss down, %" PRIu64 " %ss across</figcaption>"
            "<svg class=map viewBox='0 0 %zu %zu' preserveAspectRatio=none>",
            p->axes[p->down]->extent, role_names[p->down], p->axes[p->across]->extent,
            role_names[p->across], columns, rows);
    for (int shade = 1; shade <= SHADES; shade++) {
        fprintf(page, "<path opacity='%.3g' d='", pow(shade / (double)SHADES, 1.3));
        for (size_t i = 0; i < rows * columns; i++) {
            if ((int)ceil((double)SHADES * share_of(p->cells[i / columns][i % columns], largest)) ==
                shade) {
                fprintf(page, "M%zu %zu.5h1", i % columns, i / columns);
            }
        }
        fputs("'/>", page);
    }
    fputs("</svg></figure>\n", page);
}

/* Reads dumps that have just been opened. Returns as plg_read_dumps does. */
static char *draw_errors(FILE *page, struct plg_dumps *dumps)
{
    struct picture *p = plg_filled(1, sizeof *p, 0);
    choose_axes(p, &dumps->match);
    char *problem = plg_read_dumps(dumps, add_piece, p);
    if (!problem) {
        fputs("<div class=picture>", page);
        if (p->down != ROLES) {
            draw_map(page, p);
        }
        fputs("<div class=axes>", page);
        for (enum role role = CHANNEL; role < ROLES; role++) {
            if (p->axes[role]) {
                draw_axis(page, p, role);
            }
        }
        fputs("</div></div>\n", page);
    }
    free(p);
    return problem;
}

/* --- The page. */

enum { MAX_ROWS = 400, MAX_NAMES = 12, MAX_CALLS = 50, MAX_PICTURES = 4 };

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
    ".grid{display:flex;height:16px;gap:1px;background:Canvas}.grid "
    "b{flex:1;background:var(--bad)}\n"
    ".grid .exact{background:var(--tint)}.grid "
    "i{flex:1;white-space:nowrap;width:0}.wide{width:36%}\n"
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
    struct plg_summary_text summary = plg_sum_up(diff, found, MAX_NAMES);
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
    size_t next = chart->jump != PLG_NO_ROW ? chart->jump : chart->start;
    do {
        if (next != PLG_NO_ROW) {
            worst.rows[worst.count++] = next;
        }
        next = PLG_NO_ROW;
        double largest = 0;
        for (size_t i = 0; i < chart->rows.count; i++) {
            if (chart->rows.items[i].error.nmse > largest && !is_among_worst(&worst, i)) {
                largest = chart->rows.items[i].error.nmse;
                next = i;
            }
        }
    } while (next != PLG_NO_ROW && worst.count < MAX_PICTURES);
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

static void put_layers(FILE *page, const struct plg_diff *diff, const struct plg_findings *found)
{
    const struct plg_chart *layers = &found->layers;
    const struct plg_cells first = plg_cells_of(found, layers->rows.items);
    const size_t count = strlen(first.text);
    fputs("<h2>NMSE by layer and position <i>(grey is float rounding, and full red 0.1 or "
          "more)</i></h2>\n<table><tr><th>Layer<th class=wide><div class=grid>",
          page);
    for (size_t cell = 0; cell < count; cell++) {
        fputs("<i>", page);
        if (cell % (count / 16 + 1) == 0) {
            fprintf(page, "%zu", cell * first.each);
        }
        fputs("</i>", page);
    }
    fputs("</div><th class=number>Mean<th>\n", page);
    bool *shown = plg_choose_rows(layers, MAX_ROWS);
    for (size_t i = 0; i < layers->rows.count;) {
        if (!shown[i]) {
            put_and_free(page, "<tr><td class=fold colspan=4>", plg_fold_rows(layers, shown, &i),
                         "\n");
            continue;
        }
        const struct plg_chart_row *layer = &layers->rows.items[i];
        const struct plg_cells cells = plg_cells_of(found, layer);
        const char *mark = plg_mark_of_row(layers, i++);
        put_and_free(page, *mark ? "<tr class=marked><td>" : "<tr><td>",
                     plg_label_layer(diff, layer), "<td><div class=grid>");
        for (const char *cell = cells.text; *cell; cell++) {
            if (plg_is_digit(*cell)) {
                fprintf(page, "<b style='opacity:%.2f' title='from 1e%d'></b>",
                        0.12 + 0.88 * pow((*cell - '0') / 9.0, 4), *cell - '0' - 10);
            } else {
                fputs(*cell == '.' ? "<b class=exact></b>" : "<i></i>", page);
            }
        }
        fprintf(page, "</div><td class=number>%.2g", layer->error.nmse);
        put_between(page, "<td class=number>", mark, "\n");
    }
    fputs("</table>\n", page);
    free(shown);
}

static void put_picture(FILE *page, const struct plg_diff *diff, const struct plg_chart *chart,
                        size_t index)
{
    const struct plg_chart_row *row = &chart->rows.items[index];
    struct plg_comparison c = {0};
    plg_compare(diff, &row->pair, &c);
    fprintf(page, "<h3 id=row%zu>", index);
    put_and_free(page, "", plg_label_row(diff, row), "</h3>\n");
    struct plg_dumps dumps;
    char *problem = plg_open_dumps(&dumps, diff, &row->pair);
    if (!problem) {
        put_and_free(page, "<p>", plg_shape_text(&dumps.readers[PLG_BAD].format), ", ");
        put_and_free(page, "<code>", plg_label_place(diff, diff->lead, row->pair.lines[diff->lead]),
                     "</code>. ");
        if (c.dumps.worst) {
            fprintf(page, "Elements that differ: %" PRIu64 " of %" PRIu64, row->error.beyond,
                    row->error.count);
            put_between(page, ", most at ", c.dumps.worst, "");
        }
        fputs("</p>\n", page);
        problem = draw_errors(page, &dumps);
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
    const int side = d->pair.lines[diff->lead] != PLG_NO_ID ? diff->lead : !diff->lead;
    const bool changed = d->pair.lines[!side] != PLG_NO_ID;
    struct plg_comparison c = {0};
    if (changed) {
        plg_compare(diff, &d->pair, &c);
    }
    put_between(page, "<tr class=call><td colspan=3><i>",
                changed           ? "changed"
                : side == PLG_BAD ? "added"
                                  : "missing",
                "</i> ");
    put_and_free(page, "", plg_label_call(diff, side, d->pair.lines[side], &c.changes), " ");
    put_and_free(page, "<i>", plg_label_place(diff, side, d->pair.lines[side]), "</i>\n");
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
    if (found->positions > 1) {
        put_layers(page, diff, found);
    } else if (found->chart.rows.count) {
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
    return plg_close_written(page, path);
}
