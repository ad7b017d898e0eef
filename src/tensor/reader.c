/* Reads a tensor's stored codes, and turns them into real values. */
#include "tensor/reader.h"

#if !defined(PLG_HAS_AVX2_LOOPS) && !defined(PLG_HAS_NEON_LOOPS)
const struct plg_vector_loops *plg_vector_loops(void)
{
    return NULL;
}
#endif

static bool is_dlpack_uint1(const paramlog_dlpack_rest_ *rest)
{
    return rest->code == 1 && rest->bits == 1 && rest->lanes == 1 && !rest->padded;
}

static const char *check_element_type(const paramlog_tensor *t)
{
    if (t->info.dtype == PARAMLOG_DTYPE_UNKNOWN && is_dlpack_uint1(&t->from_dlpack_)) {
        return "a 1-bit DLPack type is ambiguous: an element may take a bit or a byte";
    }
    if (t->info.dtype == PARAMLOG_COMPLEX64 || t->info.dtype == PARAMLOG_COMPLEX128 ||
        (t->info.details && t->info.details->num_channels > 1)) {
        return "an element has several values; describe them as a last dimension";
    }
    return plg_dtype_of(t->info.dtype) ? NULL
           : t->type_name              ? "the type has only a name, and there is no read hook"
                                       : "the element type is unknown";
}

static const char *take_quantization(struct plg_reader *r, const paramlog_tensor_info *info)
{
    const paramlog_quantization_info *q = &info->quantization;
    r->quantized = q->scale_count || q->offset_count;
    r->channels = 1;
    r->channel_run = r->geometry.count;
    if ((q->scale_count && !q->scale) || (q->offset_count && !q->offset)) {
        return "a list of the quantization is NULL";
    }
    if (r->type->needs_scale && !q->scale_count) {
        return "the type is quantized, but there is no scale";
    }
    if (q->scale_count <= 1 && q->offset_count <= 1) {
        return NULL;
    }
    if (q->axis < 0 || q->axis >= info->rank) {
        return "the axis of the quantization is unknown or not in the shape";
    }
    r->channels = info->shape[q->axis];
    for (ptrdiff_t d = 0; d <= q->axis && r->channel_run; d++) {
        r->channel_run /= info->shape[d];
    }
    return (q->scale_count > 1 && q->scale_count != (uint64_t)r->channels) ||
                   (q->offset_count > 1 && q->offset_count != (uint64_t)r->channels)
               ? "the quantization does not have one entry for each channel"
               : NULL;
}

uint64_t plg_bytes_behind(const struct plg_reader *r)
{
    return r->geometry.lowest < 0 ? (uint64_t)(-r->geometry.lowest * r->stored_bits + 7) / 8 : 0;
}

uint64_t plg_bytes_ahead(const struct plg_reader *r)
{
    const int64_t end = r->geometry.highest + 1;
    return end > 0 ? (uint64_t)(end * r->stored_bits + 7) / 8 : 0;
}

static const char *check_storage(const struct plg_reader *r, const paramlog_tensor *t)
{
    const size_t size = t->size || !t->info.details ? t->size : t->info.details->total_size;
    if (size && (plg_bytes_behind(r) || plg_bytes_ahead(r) > size)) {
        return "the description overruns the size of the data";
    }
    if (t->device && t->from_dlpack_.byte_offset) {
        return "the byte offset into device memory is not a whole number of elements";
    }
    return t->data || t->map || t->device ? NULL : "there is no data";
}

/* What a read hook gives is a dense tensor of floats, however it is stored. */
static paramlog_tensor_info as_hook_gives(const paramlog_tensor_info *stored)
{
    paramlog_tensor_info info = {.rank = stored->rank, .dtype = PARAMLOG_F32};
    memcpy(info.shape, stored->shape, sizeof info.shape);
    return info;
}

/* A DLPack element with several lanes is read as one more dimension. NULL if a stride overflows. */
static const paramlog_tensor *spread_lanes(struct plg_reader *r, const paramlog_tensor *t)
{
    const paramlog_dlpack_rest_ *rest = &t->from_dlpack_;
    const int rank = t->info.rank;
    if (t->info.dtype || rest->lane_type <= 1 || rest->lanes <= 1 || t->read || rank < 0 ||
        rank >= PARAMLOG_MAX_RANK) {
        return t;
    }
    r->spread = *t;
    r->spread.info.dtype = (paramlog_data_type)(rest->lane_type - 1);
    r->spread.info.shape[r->spread.info.rank++] = rest->lanes;
    r->spread.info.strides = t->info.strides ? r->spread_strides : NULL;
    r->spread_strides[rank] = 1;
    for (int d = 0; t->info.strides && d < rank; d++) {
        if (__builtin_mul_overflow(t->info.strides[d], rest->lanes, r->spread_strides + d)) {
            return NULL;
        }
    }
    return &r->spread;
}

const char *plg_open_tensor(struct plg_reader *r, const paramlog_tensor *t)
{
    if (t->from_dlpack_.major_version) {
        return "the DLPack version is not one that this program was built for";
    }
    t = spread_lanes(r, t);
    if (!t) {
        return "a stride is too large";
    }
    const paramlog_tensor_info info = t->read ? as_hook_gives(&t->info) : t->info;
    const char *wrong = plg_measure(&r->geometry, &info);
    wrong = wrong || t->read ? wrong : check_element_type(t);
    if (wrong) {
        return wrong;
    }
    r->tensor = t;
    r->window = NULL;
    r->digester = NULL;
    r->error = NULL;
    r->hooked_first = -1;
    r->type = plg_dtype_of(info.dtype);
    r->vector = plg_vector_loops();
    r->stored_bits = t->from_dlpack_.padded && r->type->bits < 8 ? 8 : r->type->bits;
    r->code_size = (r->type->bits + 7U) / 8;
    wrong = take_quantization(r, &info);
    const bool is_float = plg_is_float(r->type);
    r->domain = r->type->bits <= (is_float ? 32 : 16)  ? PLG_AS_F32
                : is_float || r->quantized             ? PLG_AS_F64
                : r->type->encoding == PLG_CODE_SIGNED ? PLG_AS_S64
                                                       : PLG_AS_U64;
    for (uint32_t code = 0; is_float && r->code_size == 1 && !(code >> r->type->bits); code++) {
        r->widened[code] = plg_widen_float(r->type, code);
    }
    plg_join_axes(&r->geometry);
    return wrong || !r->geometry.count || t->read ? wrong : check_storage(r, t);
}

const char *plg_attach_data(struct plg_reader *r, const void *data)
{
    const uint64_t address = (uintptr_t)data;
    r->data = data;
    return plg_bytes_behind(r) >= address || plg_bytes_ahead(r) > UINTPTR_MAX - address
               ? "the description reaches outside the address space"
               : NULL;
}

/* Element 0 has the lowest bits of byte 0. */
static void gather_bits(const struct plg_reader *r, struct plg_run run, unsigned char *out)
{
    const unsigned bits = r->type->bits;
    const unsigned sign = r->type->encoding == PLG_CODE_SIGNED ? 1U << (bits - 1) : 0;
    for (int64_t i = 0; i < run.length; i++) {
        const int64_t at = (run.offset + i * run.stride) * r->stored_bits;
        const unsigned skipped = (unsigned)((uint64_t)at % 8);
        const unsigned char *from = r->data + (at - skipped) / 8;
        const unsigned both = from[0] | (skipped + bits > 8 ? (unsigned)from[1] << 8 : 0);
        out[i] = (unsigned char)(((both >> skipped & ((1U << bits) - 1)) ^ sign) - sign);
    }
}

static inline __attribute__((always_inline)) void
gather_sized(const unsigned char *data, struct plg_run run, unsigned char *out, int size)
{
    for (int64_t i = 0; i < run.length; i++) {
        memcpy(out + i * size, data + (run.offset + i * run.stride) * size, (size_t)size);
    }
}

static void gather_run(const struct plg_reader *r, struct plg_run run, unsigned char *out)
{
    if (r->type->bits < 8) {
        gather_bits(r, run, out);
    } else if (r->type->encoding == PLG_CODE_BOOL) {
        for (int64_t i = 0; i < run.length; i++) {
            out[i] = r->data[run.offset + i * run.stride] != 0;
        }
    } else if (run.stride == 1) {
        memcpy(out, r->data + run.offset * (int)r->code_size, (size_t)run.length * r->code_size);
    } else if (r->code_size == 1) {
        gather_sized(r->data, run, out, 1);
    } else if (r->code_size == 2) {
        gather_sized(r->data, run, out, 2);
    } else if (r->code_size == 4) {
        gather_sized(r->data, run, out, 4);
    } else {
        gather_sized(r->data, run, out, 8);
    }
}

/* The hook is asked for whole chunks, so that it never has to split one of its blocks. */
static const void *read_through_hook(struct plg_reader *r, int64_t first)
{
    enum { FLOATS = PLG_CHUNK_BYTES / sizeof(float) };
    _Static_assert(FLOATS % 256 == 0, "<paramlog/tensor.h> promises this");
    const int64_t start = first - first % FLOATS;
    float *values = (float *)r->codes;
    if (start != r->hooked_first && !r->error) {
        const int64_t count = (int64_t)plg_chunk_at(r, start, FLOATS);
        r->hooked_first = start;
        if (r->tensor->read(r->tensor->user, start, count, values) != 0) {
            r->error = "the read hook failed";
            memset(r->codes, 0, sizeof r->codes);
        }
    }
    return values + (first - start);
}

/* The elements from `first` to `end`, which lie at the reader's data as `g` says. They go to `out`,
 * unless they are already side by side and `in_place` allows them to stay. */
static const void *gather(const struct plg_reader *r, const struct plg_geometry *g, int64_t first,
                          int64_t end, unsigned char *out, bool in_place)
{
    in_place &= r->type->bits >= 8 && r->type->encoding != PLG_CODE_BOOL;
    struct plg_cursor cursor;
    plg_seek(&cursor, g, first);
    for (int64_t at = first; at < end;) {
        const struct plg_run run = plg_next_run(&cursor, end - at);
        if (in_place && run.stride == 1 && run.length == end - first) {
            return r->data + run.offset * (int)r->code_size;
        }
        gather_run(r, run, out + (size_t)(at - first) * r->code_size);
        at += run.length;
    }
    return out;
}

static const void *read_through_window(struct plg_reader *r, int64_t first, int64_t end)
{
    struct plg_window *w = r->window;
    unsigned char *const codes = (unsigned char *)r->codes;
    r->data = w->buffer;
    for (int64_t at = first; at < end; at = w->end) {
        if (!r->error && (at < w->first || at >= w->end)) {
            r->error = plg_move_window(w, &r->geometry, r->stored_bits, at);
        }
        if (r->error) {
            return memset(codes, 0, (size_t)(end - first) * r->code_size);
        }
        if (at == first && end <= w->end) {
            return gather(r, &w->geometry, first, end, codes, true);
        }
        gather(r, &w->geometry, at, end < w->end ? end : w->end,
               codes + (size_t)(at - first) * r->code_size, false);
    }
    return codes;
}

const void *plg_read_codes(struct plg_reader *r, int64_t first, size_t count)
{
    if (r->tensor->read) {
        return read_through_hook(r, first);
    }
    const int64_t end = first + (int64_t)count;
    return r->window ? read_through_window(r, first, end)
                     : gather(r, &r->geometry, first, end, (unsigned char *)r->codes, true);
}

/* From stored codes to real values. */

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
