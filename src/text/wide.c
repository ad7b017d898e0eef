/* The formats of long double. They are rare and their range is vast, so they are scaled exactly, in
 * one big number of 1.5 KiB on the stack, instead of from a table. See decimal.h. */
#include "text/decimal.h"
#include "text/float.h"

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
    int exponent = plg_decimal_scale(x.q, lopsided);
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
