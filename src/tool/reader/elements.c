#include "tool/reader/elements.h"

#include "tensor/dtype.h"
#include "tensor/number.h"
#include "tensor/vector.h"

bool plg_fits_float(paramlog_data_type dtype)
{
    return dtype == PARAMLOG_F32 || plg_dtype_of(dtype)->bits <= 16;
}

static uint64_t code_at(const struct plg_dtype *type, const void *elements, size_t index)
{
    return type->bits == 8    ? ((const uint8_t *)elements)[index]
           : type->bits == 16 ? ((const plg_u16 *)elements)[index]
           : type->bits == 32 ? ((const plg_u32 *)elements)[index]
                              : ((const plg_u64 *)elements)[index];
}

static struct plg_integer integer_of(const struct plg_dtype *type, uint64_t code)
{
    const uint64_t sign = type->encoding == PLG_CODE_SIGNED ? (uint64_t)1 << (type->bits - 1) : 0;
    return code & sign                       ? (struct plg_integer){true, 2 * sign - code}
           : type->encoding == PLG_CODE_BOOL ? (struct plg_integer){false, code != 0}
                                             : (struct plg_integer){false, code};
}

struct plg_integer plg_integer_at(paramlog_data_type dtype, const void *elements, size_t index)
{
    const struct plg_dtype *type = plg_dtype_of(dtype);
    return integer_of(type, code_at(type, elements, index));
}

/* This handles integers, and floats of up to 16 bits. */
static double value_at(const struct plg_dtype *type, const void *elements, size_t index)
{
    const uint64_t code = code_at(type, elements, index);
    if (plg_is_float(type)) {
        const union {
            uint32_t bits;
            float value;
        } widened = {plg_widen_float(type, (uint32_t)code)};
        return (double)widened.value;
    }
    const struct plg_integer integer = integer_of(type, code);
    return integer.negative ? -(double)integer.magnitude : (double)integer.magnitude;
}

/* Converts as many elements as vector instructions can, and returns their number. */
static size_t widen_in_vectors(paramlog_data_type dtype, const void *elements, size_t count,
                               float *out)
{
    const struct plg_vector_loops *loops = plg_vector_loops();
    if (!loops) {
        return 0;
    }
    if (dtype == PARAMLOG_F16 || dtype == PARAMLOG_BF16) {
        return (dtype == PARAMLOG_F16 ? loops->widen_f16 : loops->widen_bf16)(out, elements, count);
    }
    if (dtype == PARAMLOG_F8_E4M3FN || dtype == PARAMLOG_F8_E5M2) {
        return loops->widen_f8(out, elements, count, dtype == PARAMLOG_F8_E4M3FN);
    }
    if (dtype == PARAMLOG_S8 || dtype == PARAMLOG_U8) {
        return loops->widen_bytes(out, elements, count, dtype == PARAMLOG_S8);
    }
    return 0;
}

const float *plg_as_floats(paramlog_data_type dtype, const void *elements, size_t count,
                           float *scratch)
{
    if (dtype == PARAMLOG_F32) {
        return elements;
    }
    const struct plg_dtype *type = plg_dtype_of(dtype);
    for (size_t i = widen_in_vectors(dtype, elements, count, scratch); i < count; i++) {
        scratch[i] = (float)value_at(type, elements, i);
    }
    return scratch;
}

const double *plg_as_doubles(paramlog_data_type dtype, const void *elements, size_t count,
                             double *scratch)
{
    if (dtype == PARAMLOG_F64) {
        return elements;
    }
    const struct plg_dtype *type = plg_dtype_of(dtype);
    for (size_t i = 0; i < count; i++) {
        scratch[i] = dtype == PARAMLOG_F32 ? (double)((const plg_f32 *)elements)[i]
                                           : value_at(type, elements, i);
    }
    return scratch;
}
