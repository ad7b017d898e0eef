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
