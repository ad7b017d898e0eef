/* Says what went wrong in a tensor, where its values prove it. Each possible cause is tried as a
 * model of the bad values, and is proved if no more than the run's noise is left over, and the
 * error is far above that. */
#include "tool/base/memory.h"
#include "tool/diff/elements.h"
#include "tool/diff/findings.h"
#include "tool/reader/elements.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ELEMENTS = 1 << 21, MAX_AXES = 6, MAX_SHIFT = 2, MAX_BORDER = 3 };

struct axis {
    size_t extent, step;
    const char *name;
    bool spatial;
};

/* A layer's values, with its positions as the slowest axis. Errors are sums of squares. */
struct sample {
    float *good, *bad;
    size_t count;
    struct axis axes[MAX_AXES];
    int rank;
    bool has_nan, has_infinity;
    double error, allowed; /* the second is what a cause may leave over */
    double noise;          /* the most that a proved cause may leave over */
    double left_over;      /* by the best cause so far */
    double floor;          /* what the run's noise leaves over anyway */
    double bad_spread;     /* about the mean of the bad values */
    struct plg_cause cause;
};

static double error_at(const struct sample *s, size_t i)
{
    return (double)s->bad[i] - (double)s->good[i];
}

static void take_values(void *user, const struct plg_piece *piece)
{
    struct sample *s = user;
    double room[PLG_SIDES][PLG_PIECE_MAX];
    const double *good = plg_as_doubles(piece->dtypes[PLG_GOOD], piece->elements[PLG_GOOD],
                                        piece->count, room[PLG_GOOD]);
    const double *bad = plg_as_doubles(piece->dtypes[PLG_BAD], piece->elements[PLG_BAD],
                                       piece->count, room[PLG_BAD]);
    for (size_t i = 0; i < piece->count;) {
        size_t at = s->count + (size_t)plg_position_of(piece, i);
        for (const size_t end = i + plg_run_at(piece, i); i < end; i++, at++) {
            const bool masked = good[i] < PLG_MASK_LEVEL && bad[i] < PLG_MASK_LEVEL;
            const bool usable = fabs(good[i]) < 1e38 && fabs(bad[i]) < 1e38 && !masked;
            s->has_nan |= isnan(bad[i]) && !isnan(good[i]);
            s->has_infinity |= isinf(bad[i]) && isfinite(good[i]) && !masked;
            s->good[at] = usable ? (float)good[i] : 0;
            s->bad[at] = usable ? (float)bad[i] : 0;
        }
    }
}

/* Without a layout, the channels of a picture are the axis that is not one of two equal ones. */
static void name_axes(struct sample *s, const struct plg_match *match, size_t positions)
{
    const int rank = match->rank;
    const bool channels_last =
        rank < 3 || (match->axes[rank - 3].extent == match->axes[rank - 2].extent &&
                     match->axes[rank - 2].extent != match->axes[rank - 1].extent);
    const char *const letters = rank < 3 ? "ntc" : channels_last ? "hwc" : "chw";
    if (positions > 1) {
        s->axes[s->rank++] = (struct axis){positions, (size_t)match->count, "position", false};
    }
    for (int a = 0; a < rank && s->rank < MAX_AXES; a++) {
        const struct plg_shared_axis *axis = &match->axes[a];
        const int letter = axis->letter ? axis->letter : a + 3 < rank ? 'n' : letters[a + 3 - rank];
        const char *name = letter == 'c'                     ? "channel"
                           : letter == 'w'                   ? "column"
                           : letter == 't' && positions == 1 ? "position"
                           : letter == 'h' || letter == 't'  ? "row"
                                                             : "slice";
        s->axes[s->rank++] = (struct axis){(size_t)axis->extent, (size_t)axis->dense_step, name,
                                           letter == 'h' || letter == 'w'};
    }
}

/* Returns whether all pairs were loaded. */
static bool load(struct sample *s, const struct plg_diff *diff, const struct plg_pair *pairs,
                 size_t count)
{
    struct plg_match first = {0};
    size_t loaded = 0;
    for (size_t i = 0; i < count; i++) {
        struct plg_dumps dumps;
        char *problem = plg_open_dumps(&dumps, diff, &pairs[i]);
        if (!problem && (!loaded || dumps.match.count == first.count) &&
            dumps.match.count <= MAX_ELEMENTS - s->count) {
            first = dumps.match;
            s->good = plg_cli_resize(s->good, s->count + (size_t)first.count, sizeof *s->good);
            s->bad = plg_cli_resize(s->bad, s->count + (size_t)first.count, sizeof *s->bad);
            problem = plg_read_dumps(&dumps, take_values, s);
            s->count += problem ? 0 : (size_t)first.count;
            loaded += !problem;
        }
        free(problem);
        plg_close_dumps(&dumps);
    }
    name_axes(s, &first, loaded);
    return loaded == count;
}

/* Simple causes are tried first, and a later one must explain much more to take their place. */
static bool explains(struct sample *s, double left_over)
{
    if (!(left_over <= s->allowed)) {
        return false;
    }
    s->left_over = left_over;
    s->allowed = left_over <= s->floor ? -1 : left_over / 10;
    return true;
}

static void name_cause(struct sample *s, char *text)
{
    free(s->cause.text);
    s->cause = (struct plg_cause){.text = text, .pattern = true};
}

static size_t index_along(const struct axis *axis, size_t i)
{
    return i / axis->step % axis->extent;
}

/* bad = factor * good + offset, for each index of an axis, or as a whole if it has only one. The
 * indices may be reversed too, as when a picture in BGR is normalised as RGB. */
static void try_linear(struct sample *s, const struct axis *axis, bool reversed)
{
    const size_t each = s->count / axis->extent;
    if (each < 8 || s->allowed < 0) {
        return;
    }
    struct sums {
        double g, e, gg, ge, ee;
    } *all = plg_filled(axis->extent, sizeof *all, 0);
    for (size_t i = 0; i < s->count; i++) {
        const size_t index = index_along(axis, i);
        const size_t from =
            reversed ? i - index * axis->step + (axis->extent - 1 - index) * axis->step : i;
        struct sums *to = &all[index];
        const double g = (double)s->good[from], e = (double)s->bad[i] - g;
        *to = (struct sums){to->g + g, to->e + e, to->gg + g * g, to->ge + g * e, to->ee + e * e};
    }
    const double n = (double)each;
    double by_factor = 0, by_offset = 0, by_both = 0, slope = 0;
    for (const struct sums *t = all; t < all + axis->extent; t++) {
        const double spread = t->gg - t->g * t->g / n, together = t->ge - t->g * t->e / n;
        slope = spread > 0 ? together / spread : 0;
        by_factor += t->ee - (t->gg > 0 ? t->ge * t->ge / t->gg : 0);
        by_offset += t->ee - t->e * t->e / n;
        by_both += t->ee - t->e * t->e / n - slope * together;
    }
    /* A factor near 0 would turn any values into any that are much smaller. */
    if (!(by_both < s->bad_spread / 10) || s->bad_spread <= 0) {
        free(all);
        return;
    }
    const bool whole = axis->extent == 1;
    if (reversed) {
        if (explains(s, by_both)) {
            name_cause(s, plg_cli_format("%ss reversed, with a factor and an offset for each",
                                         axis->name));
        }
        free(all);
        return;
    }
    if (explains(s, by_factor)) {
        name_cause(s, whole ? plg_cli_format("a factor of %.6g", 1 + all->ge / all->gg)
                            : plg_cli_format("a factor for each %s", axis->name));
    }
    if (explains(s, by_offset)) {
        name_cause(s, whole ? plg_cli_format("an offset of %.4g", all->e / n)
                            : plg_cli_format("an offset for each %s", axis->name));
    }
    if (explains(s, by_both)) {
        name_cause(s, whole ? plg_cli_format("a factor of %.6g and an offset of %.4g", 1 + slope,
                                             (all->e - slope * all->g) / n)
                            : plg_cli_format("a factor for each %s, and an offset", axis->name));
    }
    free(all);
}

/* What is left over if `held` is `unbounded` within its own range, whose ends are given. */
static double error_if_clamped(const struct sample *s, const float *held, const float *unbounded,
                               float ends[2])
{
    double left_over = 0;
    ends[0] = ends[1] = held[0];
    for (size_t i = 0; i < s->count; i++) {
        ends[0] = held[i] < ends[0] ? held[i] : ends[0];
        ends[1] = held[i] > ends[1] ? held[i] : ends[1];
    }
    for (size_t i = 0; i < s->count; i++) {
        const float clamped = unbounded[i] < ends[0]   ? ends[0]
                              : unbounded[i] > ends[1] ? ends[1]
                                                       : unbounded[i];
        left_over += plg_square((double)held[i] - (double)clamped);
    }
    return left_over;
}

/* Names only the ends that `unbounded` passes, since the values prove no other. */
static char *describe_range(const struct sample *s, const char *verb, const float *unbounded,
                            const float ends[2])
{
    /* Noise alone moves the value at an end by less than this. */
    const double slack = ((double)ends[1] - (double)ends[0]) / 100;
    bool below = false, above = false;
    for (size_t i = 0; i < s->count; i++) {
        below |= (double)unbounded[i] < (double)ends[0] - slack;
        above |= (double)unbounded[i] > (double)ends[1] + slack;
    }
    return below == above
               ? plg_cli_format("%s to [%.4g, %.4g]", verb, (double)ends[0], (double)ends[1])
               : plg_cli_format("%s to at %s %.4g", verb, below ? "least" : "most",
                                (double)ends[above]);
}

static void try_ranges(struct sample *s)
{
    float ends[2];
    if (explains(s, error_if_clamped(s, s->bad, s->good, ends))) {
        name_cause(s, ends[0] == ends[1] ? plg_cli_format("every value is %.4g", (double)ends[0])
                                         : describe_range(s, "clamped", s->good, ends));
        s->cause.clamped = true;
    }
    const double range = (double)ends[1] - (double)ends[0];
    if (explains(s, error_if_clamped(s, s->good, s->bad, ends)) && ends[0] < ends[1]) {
        name_cause(s, describe_range(s, "not clamped", s->bad, ends));
    }
    /* Values that wrap around are off by the width of their range, and no others are. */
    double wrapped = 0, sum = 0, left_over = 0;
    for (size_t i = 0; i < s->count; i++) {
        const double size = fabs(error_at(s, i));
        wrapped += size > range / 2;
        sum += size > range / 2 ? size : 0;
    }
    for (size_t i = 0; wrapped > 2 && i < s->count; i++) {
        left_over += plg_square(remainder(error_at(s, i), sum / wrapped));
    }
    if (wrapped > 2 && sum / wrapped >= range && explains(s, left_over)) {
        name_cause(s, plg_cli_format("overflow that wraps around by %.4g", sum / wrapped));
    }
}

/* Whether the error outside a part of the elements is noise, and that inside it is not. */
static bool is_confined(struct sample *s, double outside, double share_outside)
{
    return share_outside > 0 && explains(s, outside / share_outside);
}

static void try_stretches(struct sample *s, const struct axis *axis)
{
    double *errors = plg_filled(axis->extent, sizeof *errors, 0);
    const double extent = (double)axis->extent;
    size_t worst = 0, first = 0;
    for (size_t i = 0; i < s->count; i++) {
        errors[index_along(axis, i)] += plg_square(error_at(s, i));
    }
    for (size_t i = 0; i < axis->extent; i++) {
        worst = errors[i] > errors[worst] ? i : worst;
    }
    const bool in_time = !strcmp(axis->name, "position");
    const double right = in_time ? fmin(s->noise, 4 * s->allowed) : 4 * s->allowed;
    double before = 0;
    while (first < worst && errors[first] * extent <= right) {
        before += errors[first++];
    }
    size_t wrong = 0;
    for (size_t i = first; i < axis->extent; i++) {
        wrong += errors[i] * extent > s->allowed;
    }
    if (is_confined(s, s->error - errors[worst], 1 - 1 / extent)) {
        name_cause(s, plg_cli_format("one %s (%zu)", axis->name, worst));
    } else if (2 * wrong > axis->extent - first && (in_time || 2 * first >= axis->extent) &&
               is_confined(s, before, (double)first / extent)) {
        name_cause(s, in_time ? plg_cli_format("from position %zu", first)
                              : plg_cli_format("a tail: the last %zu of %zu %ss",
                                               axis->extent - first, axis->extent, axis->name));
        /* An error that grows out of the noise, or that spares a later index, has no known start.
         */
        for (size_t i = first; i < axis->extent; i++) {
            s->left_over = errors[i] > PLG_RISE * errors[first - 1] ? s->left_over : s->error;
        }
    }
    free(errors);
}

static void try_border(struct sample *s)
{
    double inner[MAX_BORDER + 1] = {0}, counts[MAX_BORDER + 1] = {0};
    for (size_t i = 0; s->rank > 1 && s->allowed >= 0 && i < s->count; i++) {
        size_t depth = MAX_BORDER;
        for (const struct axis *axis = s->axes; axis < s->axes + s->rank; axis++) {
            const size_t index = axis->spatial ? index_along(axis, i) : 0,
                         back = axis->extent - 1 - index;
            const size_t inside = index < back ? index : back;
            depth = axis->spatial && inside < depth ? inside : depth;
        }
        for (size_t width = 1; width <= depth; width++) {
            inner[width] += plg_square(error_at(s, i));
            counts[width]++;
        }
    }
    for (size_t width = 1; width <= MAX_BORDER; width++) {
        if (is_confined(s, inner[width], counts[width] / (double)s->count)) {
            name_cause(s, plg_cli_format("a border of %zu", width));
        }
    }
}

enum move { REVERSED, SHIFTED, SWAPPED, TRANSPOSED };

/* Whether bad is good with the indices of axis `a` reversed, shifted `by` some, swapped with those
 * of axis `by`, or with all the axes from there on moved to the front. */
static bool is_moved(struct sample *s, enum move move, const struct axis *a, ptrdiff_t by)
{
    double left_over = 0, seen = 0;
    for (size_t i = 0; i < s->count && left_over <= s->allowed; i++) {
        const size_t index = index_along(a, i), rest = i - index * a->step;
        size_t from = move == REVERSED ? a->extent - 1 - index : index - (size_t)by;
        if (move == SWAPPED) {
            const struct axis *b = &s->axes[by];
            from =
                rest + index_along(b, i) * a->step - index_along(b, i) * b->step + index * b->step;
        } else if (move == TRANSPOSED) {
            const size_t rows = s->count / a->step;
            from = by ? i % rows * a->step + i / rows : i % a->step * rows + i / a->step;
        } else if (from < a->extent) {
            from = rest + from * a->step;
        } else {
            continue;
        }
        left_over += plg_square((double)s->bad[i] - (double)s->good[from]);
        seen++;
    }
    return 2 * seen > (double)s->count && explains(s, left_over);
}

static void try_moves(struct sample *s, const struct axis *axis)
{
    if (is_moved(s, REVERSED, axis, 0)) {
        name_cause(s, plg_cli_format("%ss reversed", axis->name));
    }
    for (ptrdiff_t by = -MAX_SHIFT; by <= MAX_SHIFT; by++) {
        if (by && is_moved(s, SHIFTED, axis, by)) {
            name_cause(s, plg_cli_format("%ss shifted by %d", axis->name, (int)by));
        }
    }
    for (int b = 0; s->axes + b < axis; b++) {
        if (s->axes[b].extent == axis->extent && is_moved(s, SWAPPED, axis, b)) {
            name_cause(s, plg_cli_format("%ss and %ss transposed", s->axes[b].name, axis->name));
        }
    }
    if (is_moved(s, TRANSPOSED, axis, 0) || is_moved(s, TRANSPOSED, axis, 1)) {
        name_cause(s, plg_cli_format("the same values transposed"));
    }
}

static int order_floats(const void *left, const void *right)
{
    return PLG_ORDER(*(const float *)left, *(const float *)right);
}

static double error_when_sorted(float *a, float *b, size_t count)
{
    double error = 0;
    qsort(a, count, sizeof *a, order_floats);
    qsort(b, count, sizeof *b, order_floats);
    for (size_t i = 0; i < count; i++) {
        error += plg_square((double)a[i] - (double)b[i]);
    }
    return error;
}

/* Any two samples of one distribution are close once they are sorted. So these must be far closer
 * than two random halves of the good one are. This leaves the values in another order. */
static void try_any_order(struct sample *s)
{
    const size_t half = s->count / 2;
    for (size_t i = s->count; i > 1; i--) {
        const size_t other = (size_t)(plg_hash_more(i, s->count) % i);
        const float kept = s->good[i - 1];
        s->good[i - 1] = s->good[other];
        s->good[other] = kept;
    }
    const double by_chance = error_when_sorted(s->good, s->good + half, half);
    const double left_over = error_when_sorted(s->good, s->bad, s->count);
    if (30 * left_over <= by_chance && explains(s, left_over)) {
        name_cause(s, plg_cli_format("the same values in another order"));
    }
}

struct plg_cause plg_find_cause(const struct plg_diff *diff, const struct plg_pair *pairs,
                                size_t count, double noise)
{
    struct sample s = {0};
    const bool whole = load(&s, diff, pairs, count);
    double energy = 0, bad_mean = 0;
    size_t exact = 0, nonzero = 0;
    for (size_t i = 0; i < s.count; i++) {
        energy += plg_square((double)s.good[i]);
        s.error += plg_square(error_at(&s, i));
        const double deviation = (double)s.bad[i] - bad_mean;
        bad_mean += deviation / (double)(i + 1);
        s.bad_spread += deviation * ((double)s.bad[i] - bad_mean);
        nonzero += s.good[i] != 0;
        exact += s.good[i] != 0 &&
                 plg_square(error_at(&s, i)) <= PLG_FLOAT_ROUNDING * plg_square((double)s.good[i]);
    }
    /* A layer's own noise is a few times that before it. Where the noise is not known yet, a
     * pattern has to explain 99% of the error. */
    s.floor = fmin(s.error / 4, 2 * fmax(noise, PLG_FLOAT_ROUNDING / 100) * energy);
    s.noise = PLG_RISE * fmax(noise, PLG_FLOAT_ROUNDING) * energy;
    s.allowed = fmin(s.error / 4, fmax(s.error / 100, 3 * noise * energy));
    if (s.has_nan || s.has_infinity) {
        name_cause(&s, plg_cli_format("%s", s.has_infinity ? "overflow to infinity" : "NaN"));
    } else if (s.error > 0 && s.count >= 4) {
        try_linear(&s, &(struct axis){1, 1, "", false}, false);
        try_ranges(&s);
        for (int a = 0; a < s.rank && s.allowed >= 0; a++) {
            try_stretches(&s, &s.axes[a]);
        }
        try_border(&s);
        for (int a = 0; a < s.rank; a++) {
            try_moves(&s, &s.axes[a]);
            try_linear(&s, &s.axes[a], false);
            try_linear(&s, &s.axes[a], true);
        }
        if (!s.cause.text && s.error > PLG_FOUR_BIT_NOISE * energy) {
            try_any_order(&s);
        }
    }
    if (!whole || PLG_RISE * PLG_RISE * s.left_over > s.error || s.left_over > s.noise) {
        free(s.cause.text);
        s.cause.text = NULL;
    }
    s.cause.uneven = nonzero >= PLG_MANY_ELEMENTS && 2 * exact > nonzero;
    free(s.good);
    free(s.bad);
    return s.cause;
}
