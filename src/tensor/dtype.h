/* How each type of element is stored. */
#ifndef PLG_DTYPE_H
#define PLG_DTYPE_H

#include <paramlog/data_type.h>
#include <stdbool.h>
#include <stdint.h>

enum plg_encoding {
    PLG_CODE_UNSIGNED,
    PLG_CODE_SIGNED,
    PLG_CODE_BOOL,
    PLG_CODE_IEEE,   /* the top exponent is for infinity and NaN */
    PLG_CODE_FN,     /* no infinity; all ones is NaN */
    PLG_CODE_FNUZ,   /* no infinity; what would be -0 is NaN */
    PLG_CODE_FINITE, /* neither infinity nor NaN */
    PLG_CODE_POWER   /* an exponent alone; all ones is NaN */
};

struct plg_dtype {
    uint8_t bits;
    uint8_t encoding;
    uint8_t mantissa_bits;
    bool needs_scale;
    uint16_t bias;
};

/* NULL for a type whose values cannot be read. */
const struct plg_dtype *plg_dtype_of(paramlog_data_type dtype);

/* The bits of the f32 that equals a float of up to 16 bits. */
uint32_t plg_widen_float(const struct plg_dtype *type, uint32_t code);

static inline bool plg_is_float(const struct plg_dtype *type)
{
    return type->encoding >= PLG_CODE_IEEE;
}

#endif
