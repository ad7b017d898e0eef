/* How far two numbers may be apart. */
#ifndef PLG_TOOL_DIFF_TOLERANCE_H
#define PLG_TOOL_DIFF_TOLERANCE_H

#include <math.h>
#include <stdbool.h>

struct plg_tolerance {
    double absolute, relative;
};

static inline bool plg_within(struct plg_tolerance tolerance, double error, double magnitude)
{
    return error == 0 ||
           (isfinite(error) && error <= tolerance.absolute + tolerance.relative * magnitude);
}

#endif
