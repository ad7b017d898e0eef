#include "tensor/dtype.h"

#include "tensor/number.h"

static const struct plg_dtype element_types[] = {
    [PARAMLOG_BIN] = {1, PLG_CODE_UNSIGNED, 0, false, 0},
    [PARAMLOG_BOOL] = {8, PLG_CODE_BOOL, 0, false, 0},
    [PARAMLOG_U4] = {4, PLG_CODE_UNSIGNED, 0, false, 0},
    [PARAMLOG_S4] = {4, PLG_CODE_SIGNED, 0, false, 0},
    [PARAMLOG_U8] = {8, PLG_CODE_UNSIGNED, 0, false, 0},
    [PARAMLOG_S8] = {8, PLG_CODE_SIGNED, 0, false, 0},
    [PARAMLOG_U16] = {16, PLG_CODE_UNSIGNED, 0, false, 0},
    [PARAMLOG_S16] = {16, PLG_CODE_SIGNED, 0, false, 0},
    [PARAMLOG_U32] = {32, PLG_CODE_UNSIGNED, 0, false, 0},
    [PARAMLOG_S32] = {32, PLG_CODE_SIGNED, 0, false, 0},
    [PARAMLOG_U64] = {64, PLG_CODE_UNSIGNED, 0, false, 0},
    [PARAMLOG_S64] = {64, PLG_CODE_SIGNED, 0, false, 0},
    [PARAMLOG_SIZET] = {8 * sizeof(size_t), PLG_CODE_UNSIGNED, 0, false, 0},
    [PARAMLOG_QSYMM8] = {8, PLG_CODE_SIGNED, 0, true, 0},
    [PARAMLOG_QASYMM8] = {8, PLG_CODE_UNSIGNED, 0, true, 0},
    [PARAMLOG_QASYMM8_SIGNED] = {8, PLG_CODE_SIGNED, 0, true, 0},
    [PARAMLOG_QSYMM8_PER_CHANNEL] = {8, PLG_CODE_SIGNED, 0, true, 0},
    [PARAMLOG_QSYMM16] = {16, PLG_CODE_SIGNED, 0, true, 0},
    [PARAMLOG_QASYMM16] = {16, PLG_CODE_UNSIGNED, 0, true, 0},
    [PARAMLOG_F64] = {64, PLG_CODE_IEEE, 52, false, 1023},
    [PARAMLOG_F32] = {32, PLG_CODE_IEEE, 23, false, 127},
    [PARAMLOG_F16] = {16, PLG_CODE_IEEE, 10, false, 15},
    [PARAMLOG_BF16] = {16, PLG_CODE_IEEE, 7, false, 127},
    [PARAMLOG_F8_E3M4] = {8, PLG_CODE_IEEE, 4, false, 3},
    [PARAMLOG_F8_E4M3] = {8, PLG_CODE_IEEE, 3, false, 7},
    [PARAMLOG_F8_E4M3B11FNUZ] = {8, PLG_CODE_FNUZ, 3, false, 11},
    [PARAMLOG_F8_E4M3FN] = {8, PLG_CODE_FN, 3, false, 7},
    [PARAMLOG_F8_E4M3FNUZ] = {8, PLG_CODE_FNUZ, 3, false, 8},
    [PARAMLOG_F8_E5M2] = {8, PLG_CODE_IEEE, 2, false, 15},
    [PARAMLOG_F8_E5M2FNUZ] = {8, PLG_CODE_FNUZ, 2, false, 16},
    [PARAMLOG_F8_E8M0FNU] = {8, PLG_CODE_POWER, 0, false, 127},
    [PARAMLOG_F6_E2M3FN] = {6, PLG_CODE_FINITE, 3, false, 1},
    [PARAMLOG_F6_E3M2FN] = {6, PLG_CODE_FINITE, 2, false, 3},
    [PARAMLOG_F4_E2M1FN] = {4, PLG_CODE_FINITE, 1, false, 1},
};

const struct plg_dtype *plg_dtype_of(paramlog_data_type dtype)
{
    const size_t row = (size_t)dtype;
    return row < sizeof element_types / sizeof *element_types && element_types[row].bits
               ? element_types + row
               : NULL;
}

uint32_t plg_widen_float(const struct plg_dtype *type, uint32_t code)
{
    const uint32_t quiet_nan = PLG_F32_INFINITY | 1U << 22;
    if (type->encoding == PLG_CODE_POWER) {
        return code == 0xff ? quiet_nan : code ? code << 23 : 1U << 22;
    }
    const unsigned places = type->mantissa_bits;
    const uint32_t top = 1U << (type->bits - 1), one = 1U << places;
    const uint32_t sign = code & top ? 1U << 31 : 0, magnitude = code & (top - 1);
    if ((type->encoding == PLG_CODE_FN && magnitude == top - 1) ||
        (type->encoding == PLG_CODE_FNUZ && code == top)) {
        return quiet_nan;
    }
    if (type->encoding == PLG_CODE_IEEE && magnitude >= top - one) {
        return sign | PLG_F32_INFINITY | magnitude << (23 - places);
    }
    /* A subnormal becomes normal, unless the exponent already has the range of an f32. */
    uint32_t moved = magnitude, rebias = 127U - type->bias;
    for (; moved && moved < one && rebias; moved <<= 1) {
        rebias--;
    }
    return moved ? sign | ((moved << (23 - places)) + (rebias << 23)) : sign;
}
