/* Floating-point numbers as the shortest text that reads back as the same number: 0.1, 6, 1e-05,
 * 1e+16, -0, nan, -inf. The exponent form is used below 1e-04 and from 1e+16.
 *
 * Only integer arithmetic is used, so no locale, rounding mode or floating-point flag plays a part.
 * Each function writes at `out`, which has room for PLG_FLOAT_ROOM bytes, and returns the end. */
#ifndef PLG_FLOAT_H
#define PLG_FLOAT_H

#include "os/sizes.h"

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

/* 0 on a microcontroller that has no type wider than a double. */
#if !PLG_SMALL || LDBL_MAX_EXP > 1024 || defined(__FLT128_MAX__) || defined(__SIZEOF_FLOAT128__)
#define PLG_HAS_WIDE_FLOATS 1
#else
#define PLG_HAS_WIDE_FLOATS 0
#endif

#define PLG_FLOAT_ROOM 64

char *plg_put_f16(char *out, uint16_t bits);
char *plg_put_bf16(char *out, uint16_t bits);
char *plg_put_f32(char *out, uint32_t bits);
char *plg_put_f64(char *out, uint64_t bits);

/* `low` and `high` are the two halves of the number. x87's format uses 16 bits of `high`. */
char *plg_put_f80(char *out, uint64_t low, uint64_t high);
char *plg_put_f128(char *out, uint64_t low, uint64_t high);

/* Writes c * 2^q, where 0 < c < 2^53, in the slow way of those two, which needs no table. For
 * `lopsided`, see float.c. */
char *plg_put_without_table(char *out, uint64_t c, int q, bool lopsided);

#endif
