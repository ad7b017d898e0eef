/* What all float formats share: the choice of the shortest decimal, and its layout.
 *
 * The method is Raffaello Giulietti's Schubfach. A number c * 2^q owns the interval of reals that
 * round to it. Divided by the right power of ten, that interval holds at least one integer and at
 * most one multiple of ten. The multiple of ten is the shortest decimal; failing that, the nearest
 * integer is. The number and its two ends are computed in quarters, rounded to odd, which keeps
 * every comparison with a half or a whole exact. */
#ifndef PLG_DECIMAL_H
#define PLG_DECIMAL_H

#include "text/digits.h"

#include <stdbool.h>

/* The power of ten to divide by. An interval is `lopsided` at a power of two, where the number
 * below is half as far as the number above. The constants are log10(2) and log10(4/3) in 2^-41. */
static inline int plg_decimal_scale(int q, bool lopsided)
{
    return (int)((q * INT64_C(661971961083) - (lopsided ? INT64_C(274743187321) : 0)) >> 41);
}

/* Chooses the last digit, 0 to 10. In quarters, the number lies `rest` above a multiple of ten, and
 * its interval reaches `below` and `above` it. `has_tens` is false if that multiple is zero. */
static inline unsigned plg_last_digit(unsigned rest, unsigned below, unsigned above, bool has_tens)
{
    if (has_tens && rest <= below) {
        return 0;
    }
    if (has_tens && 40 - rest <= above) {
        return 10;
    }
    const unsigned digit = rest / 4;
    const unsigned fraction = rest % 4;
    const bool down_fits = fraction <= below;
    const bool up_fits = 4 - fraction <= above;
    const bool up_is_nearer = fraction + digit % 2 > 2;
    return digit + (down_fits == up_fits ? up_is_nearer : up_fits);
}

static inline char *plg_put_sign(char *out, bool negative)
{
    *out = '-';
    return out + negative;
}

static inline char *plg_put_not_finite(char *out, bool negative, bool is_nan)
{
    out = plg_put_sign(out, negative && !is_nan);
    memcpy(out, is_nan ? "nan" : "inf", 4);
    return out + 3;
}

static inline char *plg_put_significand(char *out, uint64_t low, uint64_t high)
{
    return high ? plg_put_u128(out, low, high) : plg_put_u64(out, low);
}

/* Writes (high * 2^64 + low) * 10^exponent. The integer has `count` digits, the last not 0. */
static inline char *plg_put_decimal(char *out, uint64_t low, uint64_t high, int count, int exponent)
{
    const int point = count + exponent;
    if (point < -3 || point > 16) {
        char *end = plg_put_significand(out + 1, low, high) - (count == 1);
        out[0] = out[1];
        out[1] = '.';
        const int power = point > 0 ? point - 1 : 1 - point;
        memcpy(end, point > 0 ? "e+0" : "e-0", 4);
        return plg_put_u64(end + 2 + (power < 10), (uint64_t)power);
    }
    if (point <= 0) {
        memcpy(out, "0.00000", 8);
        return plg_put_significand(out + 2 - point, low, high);
    }
    if (exponent >= 0) {
        memset(plg_put_significand(out, low, high), '0', 16);
        return out + point;
    }
    char *end = plg_put_significand(out + 1, low, high);
    char carried = '.';
    for (int i = point; i >= 0; i--) {
        const char displaced = out[i];
        out[i] = carried;
        carried = displaced;
    }
    return end;
}

#endif
