/* Formats of up to 64 bits, for which 128 bits of a power of ten are enough. See decimal.h. */
#include "text/float.h"

#include "text/decimal.h"
#include "text/powers.h"
#include "text/product.h"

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

/* Writes c * 2^q, where 0 < c < 2^53. */
static char *put_shortest(char *out, uint64_t c, int q, bool lopsided)
{
    int exponent = plg_decimal_scale(q, lopsided);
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
    if (last == 0 || last == 10) {
        digits += last == 10;
        exponent++;
        if (digits % 10 == 0) {
            exponent += remove_zeros(&digits, 100000000, 8);
            exponent += remove_zeros(&digits, 10000, 4);
            exponent += remove_zeros(&digits, 100, 2);
            exponent += remove_zeros(&digits, 10, 1);
        }
    } else {
        digits = 10 * digits + last;
    }
    return plg_put_decimal(out, digits, 0, count_digits(digits), exponent);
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
