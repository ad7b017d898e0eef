/* Integers as decimal text. Each function may write anywhere in the PLG_DIGITS_ROOM bytes at `out`,
 * and returns the end of the number. */
#ifndef PLG_DIGITS_H
#define PLG_DIGITS_H

#include "os/hidden.h"
#include "os/sizes.h"

#include <stdint.h>
#include <string.h>

#define PLG_DIGITS_ROOM 48

/* Most numbers in a line are small. They are copied from here, with no branch on their length. */
#define PLG_SMALL_NUMBERS PLG_FULL_OR_SMALL(1000, 10)
struct plg_small_number {
    char text[3];
    uint8_t length;
};
extern const struct plg_small_number plg_small_numbers[PLG_SMALL_NUMBERS] PLG_HIDDEN;

#define PLG_EIGHT_DIGITS 100000000U
#define PLG_ZEROS UINT64_C(0x3030303030303030) /* the character 0, eight times */

/* The digits of a value below 10^8, one to a byte, the first in the lowest. Each step halves all
 * the groups at once; the multiplications and shifts divide by 100 and by 10. */
static inline uint64_t plg_spread_digits(uint32_t value)
{
    const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

/* The value must not be 0. */
char *plg_put_large(char *out, uint64_t value);

static inline char *plg_put_u64(char *out, uint64_t value)
{
    if (__builtin_expect(value >= PLG_SMALL_NUMBERS, 0)) {
        return plg_put_large(out, value);
    }
    const struct plg_small_number *number = &plg_small_numbers[value];
    memcpy(out, number, sizeof *number);
    return out + number->length;
}

static inline char *plg_put_i64(char *out, int64_t value)
{
    uint64_t magnitude = (uint64_t)value;
    if (value < 0) {
        *out++ = '-';
        magnitude = 0 - magnitude;
    }
    return plg_put_u64(out, magnitude);
}

char *plg_put_u128(char *out, uint64_t low, uint64_t high);

/* Exactly `width` digits, 1 to 9, with zeros in front. The value must fit. */
char *plg_put_padded(char *out, uint32_t value, unsigned width);

#endif
