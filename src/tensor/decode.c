/* From stored codes to real values. */
#include "tensor/reader.h"

static void widen_floats(const struct plg_reader *r, float *out, const void *codes, size_t count)
{
    plg_u32 *bits = (plg_u32 *)out;
    if (r->code_size == 1) {
        const paramlog_data_type dtype = r->tensor->info.dtype;
        const bool is_e4m3fn = dtype == PARAMLOG_F8_E4M3FN;
        size_t i = r->vector && (is_e4m3fn || dtype == PARAMLOG_F8_E5M2)
                       ? r->vector->widen_f8(out, codes, count, is_e4m3fn)
                       : 0;
        for (; i < count; i++) {
            bits[i] = r->widened[((const uint8_t *)codes)[i]];
        }
        return;
    }
    size_t i = !r->vector                              ? 0
               : r->tensor->info.dtype == PARAMLOG_F16 ? r->vector->widen_f16(out, codes, count)
                                                       : r->vector->widen_bf16(out, codes, count);
    for (; i < count; i++) {
        bits[i] = plg_widen_float(r->type, ((const plg_u16 *)codes)[i]);
    }
}

static void widen_short_integers(const struct plg_reader *r, float *out, const void *codes,
                                 size_t count)
{
    const bool is_signed = r->type->encoding == PLG_CODE_SIGNED, bytes = r->code_size == 1;
    const int sign = !is_signed ? 0 : bytes ? 0x80 : 0x8000;
    size_t i = r->vector && bytes ? r->vector->widen_bytes(out, codes, count, is_signed) : 0;
    for (; i < count; i++) {
        const int code = bytes ? ((const uint8_t *)codes)[i] : ((const plg_u16 *)codes)[i];
        out[i] = (float)((code ^ sign) - sign);
    }
}

static void widen_long_integers(struct plg_reader *r, const void *codes, size_t count)
{
    const bool is_signed = r->type->encoding == PLG_CODE_SIGNED;
    for (size_t i = 0; i < count; i++) {
        union plg_number *value = r->values + i;
        if (r->code_size == 8) {
            value->u64 = ((const plg_u64 *)codes)[i];
        } else if (is_signed) {
            value->s64 = ((const plg_s32 *)codes)[i];
        } else {
            value->u64 = ((const plg_u32 *)codes)[i];
        }
        if (r->domain == PLG_AS_F64) {
            value->f64 = is_signed ? (double)value->s64 : (double)value->u64;
        }
    }
}

static void rescale_run(struct plg_reader *r, size_t at, size_t end, int32_t offset, float scale)
{
    if (r->domain == PLG_AS_F64) {
        for (; at < end; at++) {
            r->values[at].f64 = (r->values[at].f64 - offset) * (double)scale;
        }
        return;
    }
    float *values = (float *)r->values;
    if (r->vector && end - at >= 8) {
        at += r->vector->rescale(values + at, end - at, (float)offset, scale);
    }
    for (; at < end; at++) {
        values[at] = (values[at] - (float)offset) * scale;
    }
}

static void dequantize(struct plg_reader *r, int64_t first, size_t count)
{
    const paramlog_quantization_info *q = &r->tensor->info.quantization;
    int64_t channel = first / r->channel_run % r->channels;
    int64_t left = r->channel_run - first % r->channel_run;
    for (size_t at = 0, end; at < count; at = end, left = r->channel_run) {
        end = left < (int64_t)(count - at) ? at + (size_t)left : count;
        rescale_run(r, at, end, q->offset_count ? q->offset[q->offset_count > 1 ? channel : 0] : 0,
                    q->scale_count ? q->scale[q->scale_count > 1 ? channel : 0] : 1);
        channel = channel + 1 < r->channels ? channel + 1 : 0;
    }
}

const void *plg_decode(struct plg_reader *r, const void *codes, int64_t first, size_t count)
{
    const bool is_float = plg_is_float(r->type);
    if (!r->quantized && r->code_size >= (is_float ? 4 : 8)) {
        return codes;
    }
    if (is_float && r->code_size >= 4) {
        memcpy(r->values, codes, count * r->code_size);
    } else if (is_float) {
        widen_floats(r, (float *)r->values, codes, count);
    } else if (r->domain == PLG_AS_F32) {
        widen_short_integers(r, (float *)r->values, codes, count);
    } else {
        widen_long_integers(r, codes, count);
    }
    if (r->quantized) {
        dequantize(r, first, count);
    }
    return r->values;
}
