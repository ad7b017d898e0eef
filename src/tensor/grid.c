#include "tensor/grid.h"

#include "text/digits.h"

#define GRID_BATCHES 4
#define GRID_CHANNELS 8
#define GRID_GAP 2
/* From here on a number is shorter in its exponent form. */
#define FIXED_POINT_LIMIT 1e16

/* As printf's %.*f, for a magnitude below the limit. The fraction is held exactly, in two words of
 * 60 bits, down to where it rounds to zero anyway. */
static char *put_fixed_point(char *out, double magnitude, unsigned precision)
{
    const uint64_t unit = (uint64_t)1 << 60;
    uint64_t whole = (uint64_t)magnitude;
    const double fraction = plg_settled(plg_settled(magnitude - (double)whole) * 0x1p60);
    uint64_t high = (uint64_t)fraction;
    uint64_t low = (uint64_t)(plg_settled(fraction - (double)high) * 0x1p60);
    uint32_t digits = 0, limit = 1;
    for (unsigned i = 0; i < precision; i++, limit *= 10) {
        high = high * 10 + low * 10 / unit;
        low = low * 10 % unit;
        digits = digits * 10 + (uint32_t)(high / unit);
        high %= unit;
    }
    const bool odd = (precision ? digits : whole) % 2;
    digits += high > unit / 2 || (high == unit / 2 && (low || odd));
    whole += digits / limit;
    out = plg_put_u64(out, whole);
    return precision ? plg_put_padded(plg_put(out, "."), digits % limit, precision) : out;
}

static char *put_cell(const struct plg_grid *g, char *out)
{
    const struct plg_reader *reader = g->planes.reader;
    const union plg_number number = plg_value_at(&g->planes, g->at);
    if (!plg_is_float(reader->type) && !reader->quantized) {
        return plg_put_number(out, number, reader->domain);
    }
    const uint64_t bits =
        reader->domain == PLG_AS_F32 ? plg_bits_of((double)number.f32) : number.u64;
    const union plg_number magnitude = {.u64 = bits & ~PLG_F64_SIGN};
    if (magnitude.u64 >= plg_bits_of(FIXED_POINT_LIMIT)) {
        return plg_put_number(out, number, reader->domain);
    }
    return put_fixed_point(plg_put(out, bits & PLG_F64_SIGN ? "-" : ""), magnitude.f64,
                           (unsigned)g->settings.precision);
}

/* How many entries are left out from the current one on. They are those in the middle. */
static int64_t elided_here(const struct plg_grid *g, int axis)
{
    const int64_t most = axis == PLG_BATCH     ? GRID_BATCHES
                         : axis == PLG_CHANNEL ? GRID_CHANNELS
                                               : g->settings.size;
    const int64_t count = g->planes.end[axis] - g->planes.first[axis];
    return count > most && g->at[axis] == (most + 1) / 2 ? count - most : 0;
}

static void log_grid_row(struct plg_grid *g, char *end)
{
    const struct plg_grid_row row = {g->at[PLG_BATCH], g->at[PLG_CHANNEL], g->at[PLG_Y], g->row};
    *end = '\0';
    if (g->call && !g->planes.reader->error) {
        plg_log_report(g->call, (struct plg_report){.grid = &row});
    }
}

static char *put_elision(char *out, int64_t count)
{
    return plg_put_i64(plg_put(out, "  ...+"), count);
}

static void walk_grid_row(struct plg_grid *g)
{
    char *out = g->row;
    for (g->at[PLG_X] = 0; g->at[PLG_X] < g->planes.end[PLG_X]; g->at[PLG_X]++) {
        const int64_t elided = elided_here(g, PLG_X);
        out = elided ? put_elision(out, elided) : out;
        g->at[PLG_X] += elided;
        char cell[2 * PLG_FLOAT_ROOM];
        const size_t length = (size_t)(put_cell(g, cell) - cell);
        g->width = length > g->width ? length : g->width;
        memset(out, ' ', GRID_GAP + g->width - length);
        out = plg_put_slice(out + GRID_GAP + g->width - length, (struct plg_slice){cell, length});
    }
    log_grid_row(g, out);
}

static void walk_grid(struct plg_grid *g, int axis)
{
    static const char *const nouns[] = {" batches", " channels", " rows"};
    if (axis == PLG_X) {
        walk_grid_row(g);
        return;
    }
    for (; g->at[axis] < g->planes.end[axis]; g->at[axis]++) {
        const int64_t elided = elided_here(g, axis);
        if (elided) {
            log_grid_row(g, plg_put(put_elision(g->row, elided), nouns[axis]));
            g->at[axis] += elided;
        }
        walk_grid(g, axis + 1);
    }
    g->at[axis] = g->planes.first[axis];
}

const char *plg_log_grid(struct plg_grid *g, struct plg_reader *reader, struct plg_call *call)
{
    const char *wrong =
        plg_choose_planes(&g->planes, reader, g->settings.batch, g->settings.channel);
    if (wrong) {
        return wrong;
    }
    memcpy(g->at, g->planes.first, sizeof g->at);
    g->width = 0;
    g->call = NULL;
    walk_grid(g, PLG_BATCH);
    if (!reader->error) {
        plg_log_report(call, (struct plg_report){.tensor = reader->tensor});
        g->call = call;
        walk_grid(g, PLG_BATCH);
    }
    return reader->error;
}
