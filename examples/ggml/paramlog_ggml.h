/* Lets paramlog take a ggml_tensor, in C or C++. Copy it. To dump each node of a graph, give
 * dump_ggml_node to ggml_backend_sched_set_eval_callback, or to llama.cpp as its cb_eval. */
#pragma once
#include <ggml-backend.h>
#include <paramlog/values.h>

/* paramlog asks for multiples of 256 elements, so each piece of a row is whole blocks. */
static inline int read_ggml_blocks(void *user, int64_t first, int64_t count, float *out)
{
    const struct ggml_tensor *t = (const struct ggml_tensor *)user;
    for (int64_t done = 0, length; done < count; done += length) {
        const int64_t column = (first + done) % t->ne[0];
        const char *from = (const char *)t->data + ggml_row_size(t->type, column);
        for (int64_t d = 1, row = (first + done) / t->ne[0]; d < GGML_MAX_DIMS; row /= t->ne[d++]) {
            from += (size_t)(row % t->ne[d]) * t->nb[d];
        }
        length = t->ne[0] - column < count - done ? t->ne[0] - column : count - done;
        ggml_get_type_traits(t->type)->to_float(from, out + done, length);
    }
    return 0;
}

static inline paramlog_tensor view_ggml_tensor(const struct ggml_tensor *t)
{
    static __thread int64_t strides[GGML_MAX_DIMS]; /* they must outlive this call */
    paramlog_tensor v;
    __builtin_memset(&v, 0, sizeof v);
    v.info.rank = ggml_n_dims(t);
    for (int d = 0, from = v.info.rank - 1; from >= 0; d++, from--) { /* ggml's fastest is first */
        v.info.shape[d] = t->ne[from];
        strides[d] = (int64_t)(t->nb[from] / ggml_type_size(t->type));
    }
    v.info.strides = ggml_is_contiguous(t) || ggml_is_quantized(t->type) ? NULL : strides;
    v.info.dtype = t->type == GGML_TYPE_F32    ? PARAMLOG_F32
                   : t->type == GGML_TYPE_F16  ? PARAMLOG_F16
                   : t->type == GGML_TYPE_BF16 ? PARAMLOG_BF16
                   : t->type == GGML_TYPE_I32  ? PARAMLOG_S32
                                               : PARAMLOG_DTYPE_UNKNOWN;
    v.type_name = v.info.dtype ? NULL : ggml_type_name(t->type);
    v.name = t->name;
    v.data = t->data;
    v.device = t->buffer && !ggml_backend_buffer_is_host(t->buffer);
    v.user = (void *)(uintptr_t)t;
    const bool packed = v.type_name && ggml_get_type_traits(t->type)->to_float;
    v.read = packed && v.data && !v.device ? read_ggml_blocks : NULL;
    return v;
}
#define PARAMLOG_VIEW struct ggml_tensor, paramlog_tensor, view_ggml_tensor
#include <paramlog/describe.h>

static inline bool dump_ggml_node(struct ggml_tensor *node, bool ask, void *user)
{
    if (!ask) {
        PARAMLOG_DUMP(node, PARAMLOG_NAMED("op", ggml_op_desc(node)),
                      PARAMLOG_NAMED("a", node->src[0]), PARAMLOG_NAMED("b", node->src[1]));
    }
    (void)user;
    return true;
}
