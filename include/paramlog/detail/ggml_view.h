/* A part of <paramlog/ggml.h>: the view from a ggml_tensor to a paramlog_tensor. It takes two
 * steps, so that the strides and the hooks' state have a place that lasts while the tensor is in
 * use. */
#ifndef PARAMLOG_DETAIL_GGML_VIEW_H
#define PARAMLOG_DETAIL_GGML_VIEW_H
#pragma GCC system_header

#include <paramlog/detail/readable.h>

#define PARAMLOG_GGML_BLOCK_MAX_ 256 /* elements */

typedef struct paramlog_ggml_source_ {
    const struct ggml_tensor *tensor;
    int64_t strides[GGML_MAX_DIMS]; /* slowest first, in elements */
    int block_axis;                 /* the dimension that quantized blocks run along */
    const char *bytes;              /* where the host can read the data, while it is mapped */
} paramlog_ggml_source_;

/* Strides cannot show this, since a row of one block has the stride of a block. */
static inline int paramlog_ggml_block_axis_(const struct ggml_tensor *t)
{
    if ((t->op != GGML_OP_TRANSPOSE && t->op != GGML_OP_PERMUTE) || !t->src[0]) {
        return 0;
    }
    const int before = paramlog_ggml_block_axis_(t->src[0]);
    return t->op == GGML_OP_PERMUTE ? t->op_params[before] & (GGML_MAX_DIMS - 1)
           : before < 2             ? 1 - before
                                    : before;
}

/* NULL if the tensor is in the host's memory. */
static inline ggml_backend_buffer_t paramlog_ggml_backend_buffer_(const struct ggml_tensor *t)
{
    const ggml_backend_buffer_t buffer = t->view_src ? t->view_src->buffer : t->buffer;
    return buffer && !ggml_backend_buffer_is_host(buffer) ? buffer : NULL;
}

/* A buffer of the CPU that is not the host's has rearranged its weights, and ggml would crash if it
 * were asked for them. */
static inline const char *paramlog_ggml_fetch_(const struct ggml_tensor *t,
                                               ggml_backend_buffer_t buffer)
{
    const ggml_backend_dev_t device =
        ggml_backend_buft_get_device(ggml_backend_buffer_get_type(buffer));
    if (device && ggml_backend_dev_type(device) == GGML_BACKEND_DEVICE_TYPE_CPU) {
        return NULL;
    }
    char *const copy = (char *)__builtin_malloc(ggml_nbytes(t));
    if (copy) {
        ggml_backend_tensor_get(t, copy, 0, ggml_nbytes(t));
    }
    return copy;
}

static inline const void *paramlog_ggml_map_(void *user)
{
    paramlog_ggml_source_ *const source = (paramlog_ggml_source_ *)user;
    const struct ggml_tensor *const t = source->tensor;
    const ggml_backend_buffer_t buffer = paramlog_ggml_backend_buffer_(t);
    source->bytes = !t->data                                      ? NULL
                    : buffer                                      ? paramlog_ggml_fetch_(t, buffer)
                    : PARAMLOG_READABLE_(t->data, ggml_nbytes(t)) ? (const char *)t->data
                                                                  : NULL;
    return source->bytes;
}

static inline void paramlog_ggml_unmap_(void *user, const void *mapped)
{
    if (paramlog_ggml_backend_buffer_(((paramlog_ggml_source_ *)user)->tensor)) {
        __builtin_free((void *)(uintptr_t)mapped);
    }
}

/* The library asks for multiples of 256 elements, so each piece of a row is whole blocks. Where the
 * blocks run across the rows, each element takes the decoding of its block. */
static inline int paramlog_ggml_decode_(void *user, int64_t first, int64_t count, float *out)
{
    const paramlog_ggml_source_ *const source = (const paramlog_ggml_source_ *)user;
    const struct ggml_tensor *const t = source->tensor;
    const struct ggml_type_traits *const type = ggml_get_type_traits(t->type);
    for (int64_t done = 0; done < count;) {
        const char *block = source->bytes;
        int64_t rest = first + done, in_block = 0;
        for (int d = 0; d < GGML_MAX_DIMS; rest /= t->ne[d++]) {
            const int64_t index = rest % t->ne[d];
            const bool is_blocked = d == source->block_axis;
            block += (size_t)(is_blocked ? index / type->blck_size : index) * t->nb[d];
            in_block = is_blocked ? index % type->blck_size : in_block;
        }
        if (source->block_axis == 0) {
            const int64_t in_row = t->ne[0] - (first + done) % t->ne[0];
            const int64_t length = in_row < count - done ? in_row : count - done;
            type->to_float(block, out + done, length);
            done += length;
        } else {
            float values[PARAMLOG_GGML_BLOCK_MAX_];
            type->to_float(block, values, type->blck_size);
            out[done++] = values[in_block];
        }
    }
    return 0;
}

static inline bool paramlog_ggml_can_decode_(const paramlog_ggml_source_ *source)
{
    const struct ggml_tensor *const t = source->tensor;
    const struct ggml_type_traits *const type = ggml_get_type_traits(t->type);
    return type->is_quantized && type->to_float &&
           PARAMLOG_GGML_BLOCK_MAX_ % type->blck_size == 0 &&
           t->nb[source->block_axis] == type->type_size &&
           t->ne[source->block_axis] % type->blck_size == 0;
}

/* Unknown for a quantized type, and for strides that are not whole elements. */
static inline paramlog_data_type paramlog_ggml_dtype_(const struct ggml_tensor *t)
{
    for (int d = 0; d < GGML_MAX_DIMS; d++) {
        if (t->ne[d] > 1 && t->nb[d] % ggml_type_size(t->type) != 0) {
            return PARAMLOG_DTYPE_UNKNOWN;
        }
    }
    return t->type == GGML_TYPE_F32    ? PARAMLOG_F32
           : t->type == GGML_TYPE_F16  ? PARAMLOG_F16
           : t->type == GGML_TYPE_BF16 ? PARAMLOG_BF16
           : t->type == GGML_TYPE_F64  ? PARAMLOG_F64
           : t->type == GGML_TYPE_I8   ? PARAMLOG_S8
           : t->type == GGML_TYPE_I16  ? PARAMLOG_S16
           : t->type == GGML_TYPE_I32  ? PARAMLOG_S32
           : t->type == GGML_TYPE_I64  ? PARAMLOG_S64
                                       : PARAMLOG_DTYPE_UNKNOWN;
}

/* ggml_n_dims would leave out an extent of 0, as it does one of 1. */
static inline int paramlog_ggml_rank_(const struct ggml_tensor *t)
{
    int rank = GGML_MAX_DIMS;
    while (rank > 1 && t->ne[rank - 1] == 1) {
        rank--;
    }
    return rank;
}

static inline paramlog_ggml_source_ paramlog_ggml_source_of_(const struct ggml_tensor *t)
{
    paramlog_ggml_source_ source = {t, {0}, paramlog_ggml_block_axis_(t), NULL};
    const int rank = paramlog_ggml_rank_(t);
    for (int d = 0; d < rank; d++) {
        source.strides[d] = (int64_t)(t->nb[rank - 1 - d] / ggml_type_size(t->type));
    }
    return source;
}

static inline paramlog_tensor paramlog_ggml_tensor_of_(const paramlog_ggml_source_ *source)
{
    const struct ggml_tensor *const t = source->tensor;
    paramlog_tensor view;
    __builtin_memset(&view, 0, sizeof view);
    view.info.rank = paramlog_ggml_rank_(t);
    for (int d = 0; d < view.info.rank; d++) {
        view.info.shape[d] = t->ne[view.info.rank - 1 - d];
    }
    view.info.dtype = paramlog_ggml_dtype_(t);
    view.info.strides = view.info.dtype && !ggml_is_contiguous(t) ? source->strides : NULL;
    view.type_name = view.info.dtype ? NULL : ggml_type_name(t->type);
    view.name = t->name;
    view.data = t->data;
    view.user = (void *)(uintptr_t)source;
    view.read = paramlog_ggml_can_decode_(source) ? paramlog_ggml_decode_ : NULL;
    if (view.read || (t->data && paramlog_ggml_backend_buffer_(t))) {
        view.map = paramlog_ggml_map_;
        view.unmap = paramlog_ggml_unmap_;
    }
    return view;
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW paramlog_ggml_source_, paramlog_tensor, paramlog_ggml_tensor_of_
#include <paramlog/describe.h>

#define PARAMLOG_VIEW struct ggml_tensor, paramlog_ggml_source_, paramlog_ggml_source_of_
#include <paramlog/describe.h>

#endif
