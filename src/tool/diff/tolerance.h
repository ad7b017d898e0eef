/* How far two numbers, or two tensors, may be apart. */
#ifndef PLG_TOOL_DIFF_TOLERANCE_H
#define PLG_TOOL_DIFF_TOLERANCE_H

#include <math.h>
#include <stdbool.h>

struct plg_tolerance {
    double absolute, relative;
    bool by_nmse; /* then `nmse` alone judges a tensor's elements */
    double nmse;
};

static inline bool plg_is_tolerant(struct plg_tolerance tolerance)
{
    return tolerance.absolute > 0 || tolerance.relative > 0;
}

/* Whether each element of a tensor has a tolerance of its own. */
static inline bool plg_judges_elements(struct plg_tolerance tolerance)
{
    return plg_is_tolerant(tolerance) && !tolerance.by_nmse;
}

static inline double plg_allowed(struct plg_tolerance tolerance, double magnitude)
{
    return tolerance.absolute + tolerance.relative * magnitude;
}

static inline bool plg_within(struct plg_tolerance tolerance, double error, double magnitude)
{
    return error == 0 || (isfinite(error) && error <= plg_allowed(tolerance, magnitude));
}

#endif
