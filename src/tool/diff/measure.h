/* Measures how two tensors' elements differ. */
#ifndef PLG_TOOL_DIFF_MEASURE_H
#define PLG_TOOL_DIFF_MEASURE_H

#include "tool/diff/pieces.h"
#include "tool/diff/side.h"
#include "tool/diff/sums.h"
#include "tool/diff/tolerance.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* NaN agrees with NaN, and an infinity with its like. Against anything else, their error is
 * infinite. */
static inline double plg_distance(double good, double bad)
{
    const double distance = fabs(bad - good);
    return !isnan(distance) ? distance : good == bad || (isnan(good) && isnan(bad)) ? 0 : HUGE_VAL;
}

struct plg_error {
    uint64_t count;
    uint64_t beyond; /* elements outside their own tolerance, or unequal if they have none */
    double nmse;     /* the sum of the errors' squares, over that of the good elements */
    double heavy;    /* the root of the same for fourth powers, which weighs large errors more */
    double cosine;   /* NaN if there is none */
    double gain;     /* the factor that best turns the good tensor into the bad one */
    double largest;
    double scale;   /* the largest finite magnitude in the good tensor */
    double excess;  /* the most that an element's error is of its own tolerance */
    bool clipped;   /* at its largest error, the bad tensor is at the end of its range */
    bool too_large; /* the verdict */
};

/* That of a tensor against itself. */
#define PLG_NO_ERROR ((struct plg_error){.cosine = 1, .gain = 1})

/* Starts as zeros, but for the tolerance. */
struct plg_measurement {
    struct plg_tolerance tolerance;
    struct plg_error_sums sums;
    uint64_t count, beyond;
    double excess;
    double at_largest[PLG_SIDES]; /* the values with the largest error */
    /* The worst of the elements that are beyond. */
    double worst_error;
    uint64_t worst_position;
    char worst_values[PLG_SIDES][32];
};

/* A plg_piece_taker, whose user is the measurement. */
void plg_measure_piece(void *measurement, const struct plg_piece *piece);
struct plg_error plg_error_of(const struct plg_measurement *m);

#endif
