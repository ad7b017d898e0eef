/* The sums and extremes from which a tensor's error follows, and a quick way to them for floats. */
#ifndef PLG_TOOL_DIFF_SUMS_H
#define PLG_TOOL_DIFF_SUMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Over the elements that are finite on both sides. The error is bad less good. */
struct plg_error_sums {
    double good_squares, bad_squares, error_squares, products;
    double good_fourths, error_fourths; /* fourth powers */
    double largest_good, largest_error; /* magnitudes */
    double lowest_bad, highest_bad;     /* or 0, if that is further out */
    uint64_t unequal;
};

/* Uses vector instructions, in single precision, so `count` should be about a thousand. False if
 * the processor or the numbers do not suit that. */
bool plg_sum_quickly(struct plg_error_sums *sums, const float *good, const float *bad,
                     size_t count);

#endif
