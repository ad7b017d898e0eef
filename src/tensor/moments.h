/* The mean and the standard deviation of many numbers, from the sums of their parts. */
#ifndef PLG_MOMENTS_H
#define PLG_MOMENTS_H

#include <stdint.h>

/* Doubles whose squares would leave the range are scaled by a power of PLG_SCALE_UNIT. */
#define PLG_SCALE_UNIT 0x1p600

/* Sums about a shift near the numbers keep their precision when the mean dwarfs the spread. */
struct plg_part {
    int64_t count;
    int scale; /* -1, 0 or 1: the members below are in units of PLG_SCALE_UNIT to this power */
    double shift;
    double sum;    /* of each number less `shift` */
    double spread; /* the sum of squared distances from the part's mean */
};

/* Starts as all zeros. */
struct plg_moments {
    struct plg_part all;
    double total, total_error; /* the plain sum, which an outlying shift does not blur */
};

void plg_add_part(struct plg_moments *moments, struct plg_part part);

/* These need a count above 0. The deviation is the population's. */
double plg_mean(const struct plg_moments *moments);
double plg_deviation(const struct plg_moments *moments);

#endif
