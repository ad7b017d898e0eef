#include "text/digits.h"

/* The numbers of each length, as the digits so far followed by every next digit. */
/* clang-format off */
#define SMALL_UNITS(length, ...)                                                                   \
    {{__VA_ARGS__ '0'}, length}, {{__VA_ARGS__ '1'}, length}, {{__VA_ARGS__ '2'}, length},         \
    {{__VA_ARGS__ '3'}, length}, {{__VA_ARGS__ '4'}, length}, {{__VA_ARGS__ '5'}, length},         \
    {{__VA_ARGS__ '6'}, length}, {{__VA_ARGS__ '7'}, length}, {{__VA_ARGS__ '8'}, length},         \
    {{__VA_ARGS__ '9'}, length}
#define SMALL_TEN(a) SMALL_UNITS(2, a,)
#define SMALL_HUNDRED(a)                                                                           \
    SMALL_UNITS(3, a, '0',), SMALL_UNITS(3, a, '1',), SMALL_UNITS(3, a, '2',),                     \
    SMALL_UNITS(3, a, '3',), SMALL_UNITS(3, a, '4',), SMALL_UNITS(3, a, '5',),                     \
    SMALL_UNITS(3, a, '6',), SMALL_UNITS(3, a, '7',), SMALL_UNITS(3, a, '8',),                     \
    SMALL_UNITS(3, a, '9',)
#define SMALL_FROM_1(f) f('1'), f('2'), f('3'), f('4'), f('5'), f('6'), f('7'), f('8'), f('9')

const struct plg_small_number plg_small_numbers[PLG_SMALL_NUMBERS] = {
    SMALL_UNITS(1,),
#if PLG_SMALL_NUMBERS == 1000
    SMALL_FROM_1(SMALL_TEN), SMALL_FROM_1(SMALL_HUNDRED)
#endif
};
/* clang-format on */

#define NINE_DIGITS 1000000000U

/* Writes the last `count` of eight spread digits. */
static inline char *put_spread(char *out, uint64_t digits, unsigned count)
{
    const uint64_t text = (digits | PLG_ZEROS) >> (64 - 8 * count);
    memcpy(out, &text, sizeof text);
    return out + count;
}

/* The value is 1 to 10^8 - 1. */
static inline char *put_leading_digits(char *out, uint32_t value)
{
    const uint64_t digits = plg_spread_digits(value);
    return put_spread(out, digits, 8 - (unsigned)__builtin_ctzll(digits) / 8);
}

char *plg_put_large(char *out, uint64_t value)
{
    if (value < PLG_EIGHT_DIGITS) {
        return put_leading_digits(out, (uint32_t)value);
    }
    const uint64_t upper = value / PLG_EIGHT_DIGITS;
    if (upper < PLG_EIGHT_DIGITS) {
        out = put_leading_digits(out, (uint32_t)upper);
    } else {
        out = put_leading_digits(out, (uint32_t)(upper / PLG_EIGHT_DIGITS));
        out = put_spread(out, plg_spread_digits((uint32_t)(upper % PLG_EIGHT_DIGITS)), 8);
    }
    return put_spread(out, plg_spread_digits((uint32_t)(value % PLG_EIGHT_DIGITS)), 8);
}

char *plg_put_padded(char *out, uint32_t value, unsigned width)
{
    if (width == 9) {
        *out++ = (char)('0' + value / PLG_EIGHT_DIGITS);
        value %= PLG_EIGHT_DIGITS;
        width = 8;
    }
    return put_spread(out, plg_spread_digits(value), width);
}

char *plg_put_u128(char *out, uint64_t low, uint64_t high)
{
    /* Three divisions by 10^9 bring any value under 2^64. */
    uint32_t groups[3];
    unsigned count = 0;
    while (high) {
        const uint64_t middle = (high % NINE_DIGITS) << 32 | low >> 32;
        const uint64_t bottom = (middle % NINE_DIGITS) << 32 | (low & UINT32_MAX);
        high /= NINE_DIGITS;
        low = (middle / NINE_DIGITS) << 32 | bottom / NINE_DIGITS;
        groups[count++] = (uint32_t)(bottom % NINE_DIGITS);
    }
    out = plg_put_u64(out, low);
    while (count) {
        out = plg_put_padded(out, groups[--count], 9);
    }
    return out;
}
