#include "tool/diff/picture.h"

#include "tool/base/memory.h"
#include "tool/diff/measure.h"
#include "tool/diff/pieces.h"
#include "tool/diff/shapes.h"
#include "tool/reader/elements.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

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

char *plg_draw_errors(FILE *page, struct plg_dumps *dumps)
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
