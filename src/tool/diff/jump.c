/* Rounding errors are spread over all elements, and grow slowly from layer to layer. So a tensor is
 * suspect if its error is far above that of every earlier one, and is of a size or a kind that
 * quantization does not make. tests/tool/diff/planted.py measures how well these numbers serve. */
#include "tool/diff/jump.h"

#include "tool/base/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* Measures of an error, each in the units of an NMSE. */
enum measure {
    OVERALL, /* the NMSE */
    HEAVY,   /* mostly of the larger errors, as along a border */
    PEAK,    /* of the worst element alone, as in a short tail of a long loop */
    GAIN,    /* the part that a wrong factor explains */
    MEASURES
};

static const struct rule {
    double rise;       /* a jump is this many times all that came before */
    double pattern;    /* and this many times the tensor's NMSE, which noise does not reach */
    double in_noise;   /* what noise gives for this measure, as a share of its NMSE */
    double noticeable; /* a jump above this is marked whatever the rest of the run */
} rules[MEASURES] = {
    /* Weights of 4 bits make an NMSE of about 0.01 in one step. */
    [OVERALL] = {5, 0, 1, 0.03},
    [HEAVY] = {6, 2, 1, 1e-4},
    [PEAK] = {8, 10, 1, 1e-4},
    [GAIN] = {8, 0.33, 0.033, 1e-4},
};

/* A smaller jump is marked if it is this many times the run's median NMSE, and above what sums of
 * floats in another order differ by. */
#define ABOVE_MEDIAN 100
#define FLOAT_NOISE 1e-10
/* The error of a tensor with fewer elements has no pattern to speak of. */
enum { FEW_ELEMENTS = 64 };

static double square(double x)
{
    return x * x;
}

static double size_of(const struct plg_error *error, enum measure measure)
{
    const double sizes[MEASURES] = {
        [OVERALL] = error->nmse,
        [HEAVY] = error->heavy,
        [PEAK] = error->largest > 0 ? square(error->largest / error->scale) : 0,
        [GAIN] = square(error->gain - 1)};
    return sizes[measure];
}

/* A range that was calibrated on other inputs clips a few elements, and that is no bug. */
static bool has_pattern(const struct plg_error *error, enum measure measure)
{
    return error->count >= FEW_ELEMENTS && (measure == GAIN || !error->clipped) &&
           size_of(error, measure) > rules[measure].pattern * size_of(error, OVERALL);
}

/* How many times its usual NMSE a tensor may have because all its values happen to be small. */
static double chance_of(const struct plg_error *error)
{
    return error->count ? pow(1000, 1 / (double)error->count) : 1;
}

static int order_doubles(const void *left, const void *right)
{
    return PLG_ORDER(*(const double *)left, *(const double *)right);
}

double plg_median_nmse(const struct plg_error *errors, size_t count)
{
    double *sizes = plg_filled(count, sizeof *sizes, 0);
    for (size_t i = 0; i < count; i++) {
        sizes[i] = errors[i].nmse;
    }
    qsort(sizes, count, sizeof *sizes, order_doubles);
    const double median = count ? sizes[count / 2] : 0;
    free(sizes);
    return median;
}

size_t plg_find_jump(const struct plg_error *errors, size_t count)
{
    const double noticeable_here = fmax(FLOAT_NOISE, ABOVE_MEDIAN * plg_median_nmse(errors, count));
    double before[MEASURES] = {0}, largest = 0;
    size_t jump = PLG_NO_JUMP;
    for (size_t i = 0; i < count; i++) {
        const double noise = before[OVERALL];
        for (enum measure m = OVERALL; m < MEASURES; m++) {
            /* An error that is larger than the values says no more than one as large. */
            const double size = fmin(size_of(&errors[i], m), 1);
            const double usual = fmax(before[m], rules[m].in_noise * noise) * chance_of(&errors[i]);
            const double needed =
                fmax(rules[m].rise * usual, fmin(rules[m].noticeable, noticeable_here));
            const double rise = size / fmax(usual, FLOAT_NOISE);
            if (size > needed && rise > largest && (m == OVERALL || has_pattern(&errors[i], m))) {
                largest = rise;
                jump = i;
            }
            before[m] = fmax(before[m], size);
        }
    }
    return jump;
}
