/* Converts the elements that plg_read_array gives to numbers. */
#ifndef PLG_TOOL_READER_ELEMENTS_H
#define PLG_TOOL_READER_ELEMENTS_H

#include <paramlog/data_type.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns whether a float holds every value of the type. */
bool plg_fits_float(paramlog_data_type dtype);

/* Both return the values, which are in `scratch` if they needed converting. The first is only for
 * types that fit a float, and the second rounds integers of over 53 bits. */
const float *plg_as_floats(paramlog_data_type dtype, const void *elements, size_t count,
                           float *scratch);
const double *plg_as_doubles(paramlog_data_type dtype, const void *elements, size_t count,
                             double *scratch);

/* The exact value of an element of an integer type. */
struct plg_integer {
    bool negative;
    uint64_t magnitude;
};
struct plg_integer plg_integer_at(paramlog_data_type dtype, const void *elements, size_t index);

#endif
