/* Integers as decimal text. Each function may write anywhere in the PLG_DIGITS_ROOM bytes at `out`,
 * and returns the end of the number. */
#ifndef PLG_DIGITS_H
#define PLG_DIGITS_H

#include <stdint.h>

#define PLG_DIGITS_ROOM 48

char *plg_put_u64(char *out, uint64_t value);
char *plg_put_i64(char *out, int64_t value);
char *plg_put_u128(char *out, uint64_t low, uint64_t high);

/* Exactly `width` digits, 1 to 9, with zeros in front. The value must fit. */
char *plg_put_padded(char *out, uint32_t value, unsigned width);

#endif
