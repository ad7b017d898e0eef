/* Logs the summary of a tensor, and its grid. */
#include "tensor/report.h"

#include "settings/settings.h"
#include "text/digits.h"
#include "text/slice.h"

#define EXTREME_FIELDS(key, member)                                                                \
    PARAMLOG_WHEN(domain, PLG_AS_F32, PARAMLOG_NAMED(key, member.f32)),                            \
        PARAMLOG_WHEN(domain, PLG_AS_F64, PARAMLOG_NAMED(key, member.f64)),                        \
        PARAMLOG_WHEN(domain, PLG_AS_S64, PARAMLOG_NAMED(key, member.s64)),                        \
        PARAMLOG_WHEN(domain, PLG_AS_U64, PARAMLOG_NAMED(key, member.u64))

#define PARAMLOG_STRUCT                                                                            \
    struct plg_summary, EXTREME_FIELDS("min", min), EXTREME_FIELDS("max", max),                    \
        PARAMLOG_WHEN(has_moments, 1, mean), PARAMLOG_WHEN(has_moments, 1, std), nan, inf, zero,   \
        PARAMLOG_WHEN(has_nan, 1, PARAMLOG_ARRAY(first_nan, rank)), hash
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT struct plg_grid_row, batch, channel, y, row
#include <paramlog/describe.h>

#define PARAMLOG_STRUCT                                                                            \
    struct plg_report, PARAMLOG_OPTIONAL(PARAMLOG_NAMED("", tensor)),                              \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("", summary)),                                            \
        PARAMLOG_OPTIONAL(PARAMLOG_NAMED("", grid)), PARAMLOG_OPTIONAL(file),                      \
        PARAMLOG_OPTIONAL(error)
#include <paramlog/describe.h>

void plg_summarize(struct plg_summary *summary, struct plg_reader *reader)
{
    const paramlog_tensor_info *info = &reader->tensor->info;
    struct plg_stats stats;
    plg_take_stats(&stats, reader);
    *summary = (struct plg_summary){.domain = stats.finite ? (int)reader->domain : -1,
                                    .has_moments = stats.finite > 0,
                                    .has_nan = stats.nan > 0,
                                    .min = stats.min,
                                    .max = stats.max,
                                    .mean = stats.mean,
                                    .std = stats.deviation,
                                    .nan = stats.nan,
                                    .inf = stats.inf,
                                    .zero = stats.zero,
                                    .rank = info->rank};
    for (int d = info->rank; stats.nan && d-- > 0;) {
        summary->first_nan[d] = stats.first_nan % info->shape[d];
        stats.first_nan /= info->shape[d];
    }
    /* The prefix keeps a reader from taking a hash of only digits for a number. */
    plg_put_hex(plg_put(summary->hash, "xxh3:"), stats.hash, 16);
}

struct paramlog_ref_ plg_report_ref(void)
{
    PARAMLOG_DECLARE_TYPES_(1, (struct plg_report){0})
    return paramlog_refs_[0];
}

void plg_log_report(struct plg_call *call, struct plg_report report)
{
    call->values[0] = &report;
    paramlog_write_(call->site, call->level, call->refs, call->values);
    call->values[0] = NULL;
}

/* Batches and channels of rows. */

const char *plg_choose_planes(struct plg_planes *p, struct plg_reader *reader, int64_t batch,
                              int64_t channel)
{
    static const char letters[] = "bfyx";
    const paramlog_tensor_info *info = &reader->tensor->info;
    const char *axes = plg_axes_of(info);
    *p = (struct plg_planes){.reader = reader, .extents = {1, 1, 1, 1}};
    if (!reader->geometry.count) {
        return NULL;
    }
    for (int d = 0; d < info->rank; d++) {
        p->axis_of[d] = (int)(strchr(letters, axes[d]) - letters);
        p->extents[p->axis_of[d]] *= info->shape[d];
    }
    const int64_t chosen[PLG_AXES] = {batch, channel, PLG_ALL, PLG_ALL};
    for (int axis = 0; axis < PLG_AXES; axis++) {
        p->first[axis] = chosen[axis] == PLG_ALL ? 0 : chosen[axis];
        p->end[axis] = chosen[axis] == PLG_ALL ? p->extents[axis] : chosen[axis] + 1;
    }
    return batch >= p->extents[PLG_BATCH]       ? "the tensor does not have the chosen batch"
           : channel >= p->extents[PLG_CHANNEL] ? "the tensor does not have the chosen channel"
                                                : NULL;
}

union plg_number plg_value_at(const struct plg_planes *p, const int64_t at[PLG_AXES])
{
    const paramlog_tensor_info *info = &p->reader->tensor->info;
    int64_t rest[PLG_AXES], position = 0, step = 1;
    memcpy(rest, at, sizeof rest);
    for (int d = info->rank; d-- > 0;) {
        position += rest[p->axis_of[d]] % info->shape[d] * step;
        rest[p->axis_of[d]] /= info->shape[d];
        step *= info->shape[d];
    }
    union plg_number number = {.u64 = 0};
    memcpy(&number, plg_decode(p->reader, plg_read_codes(p->reader, position, 1), position, 1),
           p->reader->domain == PLG_AS_F32 ? sizeof(float) : sizeof number);
    return number;
}

char *plg_put_number(char *out, union plg_number number, enum plg_domain domain)
{
    return domain == PLG_AS_F32   ? plg_put_f32(out, *(const plg_u32 *)&number)
           : domain == PLG_AS_F64 ? plg_put_f64(out, number.u64)
           : domain == PLG_AS_S64 ? plg_put_i64(out, number.s64)
                                  : plg_put_u64(out, number.u64);
}

/* The grid. */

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
    const double fraction = plg_opaque_copy(plg_opaque_copy(magnitude - (double)whole) * 0x1p60);
    uint64_t high = (uint64_t)fraction;
    uint64_t low = (uint64_t)(plg_opaque_copy(fraction - (double)high) * 0x1p60);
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
