/* The shortest decimal text of a floating-point number, in every format. */
#include "text/float.h"

#include "text/digits.h"
#include "text/powers.h"
#include "text/product.h"

#include <stdbool.h>

/* What all float formats share: the choice of the shortest decimal, and its layout.
 *
 * The method is Raffaello Giulietti's Schubfach. A number c * 2^q owns the interval of reals that
 * round to it. Divided by the right power of ten, that interval holds at least one integer and at
 * most one multiple of ten. The multiple of ten is the shortest decimal; failing that, the nearest
 * integer is. The number and its two ends are computed in quarters, rounded to odd, which keeps
 * every comparison with a half or a whole exact. */

/* The power of ten to divide by. An interval is `lopsided` at a power of two, where the number
 * below is half as far as the number above. The constants are log10(2) and log10(4/3) in 2^-41. */
static inline int decimal_scale(int q, bool lopsided)
{
    return (int)((q * INT64_C(661971961083) - (lopsided ? INT64_C(274743187321) : 0)) >> 41);
}

/* In quarters, the number lies `rest` above a multiple of ten, and its interval reaches `below` and
 * `above` it. This is the last digit, 0 to 10, of the nearest integer in the interval. */
static inline unsigned nearest_digit(unsigned rest, unsigned below, unsigned above)
{
    const unsigned digit = rest / 4;
    const unsigned fraction = rest % 4;
    const bool down_fits = fraction <= below;
    const bool up_fits = 4 - fraction <= above;
    const bool up_is_nearer = fraction + digit % 2 > 2;
    return digit + (down_fits == up_fits ? up_is_nearer : up_fits);
}

/* The same, but it takes a multiple of ten if one fits. `has_tens` is false if the one below is
 * zero. Which of the two fits is a matter of chance, so no branch asks. */
static inline unsigned plg_last_digit(unsigned rest, unsigned below, unsigned above, bool has_tens)
{
    const bool down_fits = rest <= below, up_fits = 40 - rest <= above;
    return has_tens && down_fits + up_fits > 0 ? 10U * !down_fits
                                               : nearest_digit(rest, below, above);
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

/* Formats of up to 64 bits, for which 128 bits of a power of ten are enough. */

/* value * power / 2^128, rounded to odd. The power's own excess adds less than the last bit kept of
 * the fraction, so an exact quotient stays exact. */
static inline uint64_t scale_to_odd(uint64_t value, const uint64_t power[2])
{
    const struct plg_product upper = plg_multiply_in_full(value, power[0]);
    const uint64_t fraction = upper.low + plg_multiply_in_full(value, power[1]).high;
    return (upper.high + (fraction < upper.low)) | (fraction > 1);
}

static inline int count_digits(uint64_t value)
{
    static const uint64_t limits[] = {1,
                                      10,
                                      100,
                                      1000,
                                      10000,
                                      100000,
                                      1000000,
                                      10000000,
                                      100000000,
                                      1000000000,
                                      10000000000,
                                      100000000000,
                                      1000000000000,
                                      10000000000000,
                                      100000000000000,
                                      1000000000000000,
                                      10000000000000000,
                                      100000000000000000};
    /* 1233 / 4096 is log10(2). */
    const int fewest = (64 - __builtin_clzll(value)) * 1233 >> 12;
    return fewest + (value >= limits[fewest]);
}

/* Divides by 10^zeros, which is `power`, if that is exact. Returns the zeros removed. */
static inline int remove_zeros(uint64_t *value, uint64_t power, int zeros)
{
    const uint64_t quotient = *value / power;
    const bool exact = quotient * power == *value;
    *value = exact ? quotient : *value;
    return exact ? zeros : 0;
}

/* Writes digits * 10^exponent, where the integer may end in zeros. */
static char *put_long_decimal(char *out, uint64_t digits, int exponent)
{
    if (digits % 10 == 0) {
        exponent += remove_zeros(&digits, 10000, 4);
        exponent += remove_zeros(&digits, 100, 2);
        exponent += remove_zeros(&digits, 10, 1);
    }
    return plg_put_decimal(out, digits, 0, count_digits(digits), exponent);
}

/* The same for up to eight digits. They fit a word, in which the zeros at each end are quickly
 * found, and the point is quickly put among them. */
static inline char *put_short_decimal(char *out, uint32_t digits, int exponent)
{
    const uint64_t spread = plg_spread_digits(digits);
    const int leading = __builtin_ctzll(spread) / 8;
    const int count = 8 - leading - __builtin_clzll(spread) / 8, point = 8 - leading + exponent;
    const uint64_t text = (spread | PLG_ZEROS) >> 8 * leading;
    if (point < -3 || point >= count) {
        return put_long_decimal(out, digits, exponent);
    }
    if (point <= 0) {
        memcpy(out, "0.00000", 8);
        memcpy(out + 2 - point, &text, sizeof text);
        return out + 2 - point + count;
    }
    const uint64_t fraction = text >> 8 * point;
    memcpy(out, &text, sizeof text);
    out[point] = '.';
    memcpy(out + point + 1, &fraction, sizeof fraction);
    return out + count + 1;
}

/* Writes c * 2^q, where 0 < c < 2^53. */
static char *put_shortest(char *out, uint64_t c, int q, bool lopsided)
{
    int exponent = decimal_scale(q, lopsided);
    const uint64_t *power = powers_of_ten[-exponent - PLG_LOWEST_POWER];
    /* 1 to 4. The constant is log2(10) in 2^-19. */
    const int shift = q + (-exponent * 1741647 >> 19) + 1;
    const uint64_t lower = scale_to_odd((4 * c - 2 + lopsided) << shift, power);
    const uint64_t middle = scale_to_odd(4 * c << shift, power);
    const uint64_t upper = scale_to_odd((4 * c + 2) << shift, power);

    /* A reader rounds ties to even, so an odd number does not own the ends of its interval. */
    const uint64_t odd = c % 2;
    uint64_t digits = middle / 40;
    const unsigned last = plg_last_digit((unsigned)(middle % 40), (unsigned)(middle - lower - odd),
                                         (unsigned)(upper - middle - odd), digits != 0);
    const bool ends_in_zero = last % 10 == 0;
    digits = ends_in_zero ? digits + (last != 0) : 10 * digits + last;
    exponent += ends_in_zero;
    if (digits >= PLG_EIGHT_DIGITS) {
        exponent += remove_zeros(&digits, PLG_EIGHT_DIGITS, 8);
    }
    return digits < PLG_EIGHT_DIGITS ? put_short_decimal(out, (uint32_t)digits, exponent)
                                     : put_long_decimal(out, digits, exponent);
}

static inline char *put_binary(char *out, uint64_t bits, int exponent_bits, int fraction_bits)
{
    const int all_ones = (1 << exponent_bits) - 1;
    const uint64_t leading_bit = UINT64_C(1) << fraction_bits;
    const uint64_t fraction = bits & (leading_bit - 1);
    const int biased = (int)(bits >> fraction_bits) & all_ones;
    const bool negative = bits >> (exponent_bits + fraction_bits);
    if (biased == all_ones) {
        return plg_put_not_finite(out, negative, fraction != 0);
    }
    out = plg_put_sign(out, negative);
    const uint64_t c = biased ? leading_bit | fraction : fraction;
    const int q = (biased ? biased : 1) - all_ones / 2 - fraction_bits;
    if (c == 0) {
        return plg_put_u64(out, 0);
    }
    /* Where every integer is a number of the format, an integer is its own shortest text. */
    if (q <= 0 && __builtin_ctzll(c) >= -q) {
        return plg_put_u64(out, c >> -q);
    }
    /* The table of powers has 10 KB. */
    return (PLG_SMALL ? plg_put_without_table : put_shortest)(out, c, q,
                                                              fraction == 0 && biased > 1);
}

char *plg_put_f16(char *out, uint16_t bits)
{
    return put_binary(out, bits, 5, 10);
}

char *plg_put_bf16(char *out, uint16_t bits)
{
    return put_binary(out, bits, 8, 7);
}

char *plg_put_f32(char *out, uint32_t bits)
{
    return put_binary(out, bits, 8, 23);
}

char *plg_put_f64(char *out, uint64_t bits)
{
    return put_binary(out, bits, 11, 52);
}

/* The formats of long double. They are rare and their range is vast, so they are scaled exactly, in
 * one big number of 1.5 KiB on the stack, instead of from a table. */

#define WIDE_ALL_ONES 0x7fff
#define WIDE_BIAS 16383

/* The largest product is 2^115 * 5^4966, which has 11,646 bits. For a double it is 2^55 * 5^325,
 * which has 810. */
#define BIG_LIMBS (PLG_HAS_WIDE_FLOATS ? 366 : 32)

/* Least significant limb first. The limbs from `count` on have no meaning. */
struct big_number {
    int count;
    uint32_t limbs[BIG_LIMBS];
};

static void big_multiply_add(struct big_number *n, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (int i = 0; i < n->count; i++) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry) {
        n->limbs[n->count++] = (uint32_t)carry;
    }
}

/* Returns the remainder. */
static uint32_t big_divide(struct big_number *n, uint32_t divisor)
{
    uint64_t rest = 0;
    for (int i = n->count - 1; i >= 0; i--) {
        rest = rest << 32 | n->limbs[i];
        n->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    while (n->count > 0 && n->limbs[n->count - 1] == 0) {
        n->count--;
    }
    return (uint32_t)rest;
}

/* Takes from `*exponent` the largest power of `base` that fits a limb. */
static uint32_t take_limb_power(uint32_t base, int *exponent)
{
    uint32_t power = 1;
    for (; *exponent > 0 && (uint64_t)power * base <= UINT32_MAX; --*exponent) {
        power *= base;
    }
    return power;
}

static void big_multiply_by_power(struct big_number *n, uint32_t base, int exponent)
{
    while (exponent > 0) {
        big_multiply_add(n, take_limb_power(base, &exponent), 0);
    }
}

/* Returns whether anything was left over. */
static bool big_divide_by_power(struct big_number *n, uint32_t base, int exponent)
{
    bool inexact = false;
    while (exponent > 0) {
        inexact |= big_divide(n, take_limb_power(base, &exponent)) != 0;
    }
    return inexact;
}

/* Bits 0 to 63 of the number, or 64 to 127. */
static uint64_t big_half(const struct big_number *n, int half)
{
    const int i = 2 * half;
    return (i < n->count ? n->limbs[i] : 0) | (uint64_t)(i + 1 < n->count ? n->limbs[i + 1] : 0)
                                                  << 32;
}

/* (high * 2^64 + low) * 2^q */
struct wide_float {
    uint64_t low, high;
    int q;
};

/* Sets n to x, moved by `quarters` of its last place, over 10^exponent: in quarters, rounded to
 * odd. Returns the lowest limb, which is enough to tell the distance between two such results. */
static uint32_t big_scale_to_odd(struct big_number *n, struct wide_float x, int quarters,
                                 int exponent)
{
    if (quarters < 0) {
        x.high -= x.low == 0;
        x.low--;
        quarters += 4;
    }
    n->count = 4;
    n->limbs[0] = (uint32_t)x.low;
    n->limbs[1] = (uint32_t)(x.low >> 32);
    n->limbs[2] = (uint32_t)x.high;
    n->limbs[3] = (uint32_t)(x.high >> 32);
    big_multiply_add(n, 4, (uint32_t)quarters);
    big_multiply_by_power(n, 5, -exponent);
    big_multiply_by_power(n, 2, x.q - exponent);
    bool inexact = big_divide_by_power(n, 5, exponent);
    inexact |= big_divide_by_power(n, 2, exponent - x.q);
    n->limbs[0] |= inexact;
    return n->limbs[0];
}

static char *put_wide(char *out, struct wide_float x, bool lopsided)
{
    if (x.low == 0 && x.high == 0) {
        return plg_put_u64(out, 0);
    }
    struct big_number n;
    int exponent = decimal_scale(x.q, lopsided);
    const uint32_t lower = big_scale_to_odd(&n, x, lopsided ? -1 : -2, exponent);
    const uint32_t upper = big_scale_to_odd(&n, x, 2, exponent);
    const uint32_t middle = big_scale_to_odd(&n, x, 0, exponent);
    const uint32_t odd = (uint32_t)(x.low % 2);
    const uint32_t rest = big_divide(&n, 40);
    big_multiply_add(&n, 10,
                     plg_last_digit(rest, middle - lower - odd, upper - middle - odd, n.count > 0));

    uint32_t last;
    while ((last = big_divide(&n, 10)) == 0) {
        exponent++;
    }
    big_multiply_add(&n, 10, last);
    const uint64_t low = big_half(&n, 0);
    const uint64_t high = big_half(&n, 1);
    const int count = (int)(plg_put_u128(out, low, high) - out);
    return plg_put_decimal(out, low, high, count, exponent);
}

char *plg_put_without_table(char *out, uint64_t c, int q, bool lopsided)
{
    return put_wide(out, (struct wide_float){c, 0, q}, lopsided);
}

char *plg_put_f80(char *out, uint64_t low, uint64_t high)
{
    const uint64_t leading_bit = UINT64_C(1) << 63;
    const int biased = (int)(high & WIDE_ALL_ONES);
    const bool negative = high >> 15 & 1;
    /* The leading bit is stored. Where it is missing, the processor takes the number for a NaN. */
    const bool invalid = biased != 0 && low < leading_bit;
    if (biased == WIDE_ALL_ONES || invalid) {
        return plg_put_not_finite(out, negative, low != leading_bit);
    }
    const struct wide_float x = {low, 0, (biased ? biased : 1) - WIDE_BIAS - 63};
    return put_wide(plg_put_sign(out, negative), x, low == leading_bit && biased > 1);
}

char *plg_put_f128(char *out, uint64_t low, uint64_t high)
{
    const uint64_t leading_bit = UINT64_C(1) << 48;
    const uint64_t fraction = high & (leading_bit - 1);
    const bool has_fraction = fraction != 0 || low != 0;
    const int biased = (int)(high >> 48 & WIDE_ALL_ONES);
    const bool negative = high >> 63;
    if (biased == WIDE_ALL_ONES) {
        return plg_put_not_finite(out, negative, has_fraction);
    }
    const struct wide_float x = {low, biased ? leading_bit | fraction : fraction,
                                 (biased ? biased : 1) - WIDE_BIAS - 112};
    return put_wide(plg_put_sign(out, negative), x, !has_fraction && biased > 1);
}
