/* Rounding errors are spread over all elements, and grow slowly from layer to layer. So a tensor is
 * suspect if its error is far above that of every earlier one, and is of a size or a kind that
 * quantization does not make. */
#include "tool/diff/jump.h"

#include "tool/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Three measures of an error, each in the units of an NMSE. */
enum measure {
    OVERALL, /* the NMSE */
    PEAK,    /* of the worst element alone: a border or a loop's tail has few */
    GAIN,    /* the part that a wrong factor explains */
    MEASURES
};

/* A jump is at least this many times all that came before. */
static const double least_rise[MEASURES] = {8, 8, 8};
/* Any jump above this is marked. Weights of 4 bits make an NMSE of about 0.01 in one step. */
static const double above_any_noise[MEASURES] = {0.03, 1e-4, 1e-4};
/* A smaller one is marked if it is this many times the run's typical NMSE, and above what sums of
 * floats in another order differ by. */
#define ABOVE_TYPICAL 100
#define FLOAT_NOISE 1e-10
/* The error of a tensor with fewer elements has no pattern to speak of, and varies by chance. */
enum { FEW_ELEMENTS = 64 };

static double square(double x)
{
    return x * x;
}

/* An error that is larger than the values says no more than one as large. */
static double size_of(const struct plg_error *error, enum measure measure)
{
    const double size = measure == OVERALL   ? error->nmse
                        : measure == GAIN    ? square(error->gain - 1)
                        : error->largest > 0 ? square(error->largest / error->scale)
                                             : 0;
    return fmin(size, 1);
}

/* Noise has a peak near its NMSE, or lower, and hardly any gain. A range that was calibrated on
 * other inputs clips a few elements, and that is no bug either. */
static bool stands_out_from_noise(const struct plg_error *error, enum measure measure)
{
    if (measure == OVERALL) {
        return true;
    }
    const double size = size_of(error, measure), overall = size_of(error, OVERALL);
    return error->count >= FEW_ELEMENTS &&
           (measure == GAIN ? size > overall / 3 : size > 4 * overall && !error->clipped);
}

static int order_doubles(const void *left, const void *right)
{
    return PLG_ORDER(*(const double *)left, *(const double *)right);
}

static double median_nmse(const struct plg_error *errors, size_t count)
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
    const double above_this_noise = fmax(FLOAT_NOISE, ABOVE_TYPICAL * median_nmse(errors, count));
    double before[MEASURES] = {0}, largest = 1;
    size_t jump = PLG_NO_JUMP;
    for (size_t i = 0; i < count; i++) {
        const double noise = before[OVERALL];
        for (enum measure m = OVERALL; m < MEASURES; m++) {
            const double size = size_of(&errors[i], m);
            const double usual = fmax(before[m], m == GAIN ? noise / 10 : m == PEAK ? noise : 0);
            const double needed =
                fmax(least_rise[m] * usual, fmin(above_any_noise[m], above_this_noise));
            if (size / needed > largest && stands_out_from_noise(&errors[i], m)) {
                largest = size / needed;
                jump = i;
            }
            before[m] = fmax(before[m], size);
        }
    }
    return jump;
}
