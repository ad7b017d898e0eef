#include "tool/diff/measure.h"

#include "tensor/dtype.h"
#include "tool/reader/elements.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

/* Unlike fmax, this needs no call. */
static double most(double a, double b)
{
    return a > b ? a : b;
}

static inline void add_sums(struct plg_error_sums *all, const struct plg_error_sums *part)
{
    all->good_squares += part->good_squares;
    all->bad_squares += part->bad_squares;
    all->error_squares += part->error_squares;
    all->products += part->products;
    all->good_fourths += part->good_fourths;
    all->error_fourths += part->error_fourths;
    all->largest_good = most(all->largest_good, part->largest_good);
    all->lowest_bad = -most(-all->lowest_bad, -part->lowest_bad);
    all->highest_bad = most(all->highest_bad, part->highest_bad);
}

static inline void add_element(struct plg_error_sums *sums, double good, double bad, double error)
{
    add_sums(sums, &(struct plg_error_sums){.good_squares = good * good,
                                            .bad_squares = bad * bad,
                                            .error_squares = error * error,
                                            .products = good * bad,
                                            .good_fourths = (good * good) * (good * good),
                                            .error_fourths = (error * error) * (error * error),
                                            .largest_good = fabs(good),
                                            .lowest_bad = bad,
                                            .highest_bad = bad});
}

/* Takes the piece unless it needs a look at single elements: it has the largest error so far, or
 * errors to hold against their tolerances. */
static bool measure_quickly(struct plg_measurement *m, const struct plg_piece *piece)
{
    _Alignas(64) float room[PLG_SIDES][PLG_PIECE_MAX];
    const float *values[PLG_SIDES];
    for (int side = 0; side < PLG_SIDES; side++) {
        if (!plg_fits_float(piece->dtypes[side])) {
            return false;
        }
        values[side] =
            plg_as_floats(piece->dtypes[side], piece->elements[side], piece->count, room[side]);
    }
    struct plg_error_sums sums;
    if (!plg_sum_quickly(&sums, values[PLG_GOOD], values[PLG_BAD], piece->count) ||
        sums.largest_error > m->sums.largest_error ||
        (sums.unequal && plg_judges_elements(m->tolerance))) {
        return false;
    }
    add_sums(&m->sums, &sums);
    m->beyond += sums.unequal;
    return true;
}

static bool is_integer(const struct plg_piece *piece, int side)
{
    return !plg_is_float(plg_dtype_of(piece->dtypes[side]));
}

static struct plg_integer integer_at(const struct plg_piece *piece, int side, size_t index)
{
    return plg_integer_at(piece->dtypes[side], piece->elements[side], index);
}

/* Integers may have more digits than a double. */
static double integer_distance(const struct plg_piece *piece, size_t index)
{
    const struct plg_integer a = integer_at(piece, PLG_GOOD, index),
                             b = integer_at(piece, PLG_BAD, index);
    return a.negative != b.negative    ? (double)a.magnitude + (double)b.magnitude
           : a.magnitude > b.magnitude ? (double)(a.magnitude - b.magnitude)
                                       : (double)(b.magnitude - a.magnitude);
}

static void note_worst(struct plg_measurement *m, const struct plg_piece *piece,
                       const double *const values[PLG_SIDES], size_t index)
{
    m->worst_position = plg_position_of(piece, index);
    for (int side = 0; side < PLG_SIDES; side++) {
        char *text = m->worst_values[side];
        if (is_integer(piece, side)) {
            const struct plg_integer integer = integer_at(piece, side, index);
            snprintf(text, sizeof *m->worst_values, "%s%" PRIu64, integer.negative ? "-" : "",
                     integer.magnitude);
        } else {
            snprintf(text, sizeof *m->worst_values, "%.*g",
                     piece->dtypes[side] == PARAMLOG_F64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG,
                     values[side][index]);
        }
    }
}

static void measure_each(struct plg_measurement *m, const struct plg_piece *piece)
{
    double room[PLG_SIDES][PLG_PIECE_MAX];
    const double *values[PLG_SIDES];
    for (int side = 0; side < PLG_SIDES; side++) {
        values[side] =
            plg_as_doubles(piece->dtypes[side], piece->elements[side], piece->count, room[side]);
    }
    const bool integers = is_integer(piece, PLG_GOOD) && is_integer(piece, PLG_BAD);
    const bool tolerant = plg_judges_elements(m->tolerance);
    struct plg_error_sums sums = {0};
    size_t worst = SIZE_MAX;
    for (size_t i = 0; i < piece->count; i++) {
        const double good = values[PLG_GOOD][i], bad = values[PLG_BAD][i];
        const double error = integers ? integer_distance(piece, i) : plg_distance(good, bad);
        if (isfinite(good) && isfinite(bad)) {
            add_element(&sums, good, bad, error);
        }
        if (error > m->sums.largest_error) {
            m->sums.largest_error = error;
            m->at_largest[PLG_GOOD] = good;
            m->at_largest[PLG_BAD] = bad;
        }
        if (tolerant && error > 0) {
            m->excess = most(
                m->excess, isinf(error) ? HUGE_VAL : error / plg_allowed(m->tolerance, fabs(good)));
        }
        if (tolerant ? !plg_within(m->tolerance, error, fabs(good)) : error > 0) {
            m->beyond++;
            if (error > m->worst_error) {
                m->worst_error = error;
                worst = i;
            }
        }
    }
    add_sums(&m->sums, &sums);
    if (worst != SIZE_MAX) {
        note_worst(m, piece, values, worst);
    }
}

void plg_measure_piece(void *measurement, const struct plg_piece *piece)
{
    struct plg_measurement *m = measurement;
    if (!measure_quickly(m, piece)) {
        measure_each(m, piece);
    }
    m->count += piece->count;
}

struct plg_error plg_error_of(const struct plg_measurement *m)
{
    const struct plg_error_sums *sums = &m->sums;
    struct plg_error error = PLG_NO_ERROR;
    error.count = m->count;
    error.scale = sums->largest_good;
    if (sums->largest_error == 0) {
        return error;
    }
    const double good = m->at_largest[PLG_GOOD], bad = m->at_largest[PLG_BAD];
    const double nmse = sums->error_squares / sums->good_squares;
    const double cosine = sums->products / (sqrt(sums->good_squares) * sqrt(sums->bad_squares));
    /* Doubles too large or too small to square must not pass for a small error. */
    const bool measured = isfinite(sums->largest_error) && isfinite(sums->good_squares);
    error.nmse = measured && !isnan(nmse) ? most(nmse, DBL_MIN) : HUGE_VAL;
    error.cosine = measured && isfinite(cosine) ? fmin(1, fmax(-1, cosine)) : (double)NAN;
    error.gain = isfinite(error.nmse) ? sums->products / sums->good_squares : 1;
    const double heavy = sqrt(sums->error_fourths / sums->good_fourths);
    error.heavy = measured && isfinite(heavy) ? heavy : error.nmse;
    error.largest = sums->largest_error;
    error.beyond = m->beyond;
    error.excess = m->excess;
    error.clipped =
        measured && bad != 0 && bad == (good > bad ? sums->highest_bad : sums->lowest_bad);
    error.too_large = m->tolerance.by_nmse ? error.nmse > m->tolerance.nmse : m->beyond > 0;
    return error;
}
