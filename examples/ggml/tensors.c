/* For test.sh: the tensors that are hard to read. The digits in a name are the order in
 * which NumPy has to put the axes of the tensor without them. */
#include <ggml-alloc.h>
#include <ggml-backend.h>

/* The CPU's buffers stand in for those of a GPU, whose data only ggml can reach. */
static bool on_gpu;
static int fetches;

static inline __attribute__((unused)) void fetch(const struct ggml_tensor *t, void *to,
                                                 size_t offset, size_t size)
{
    ggml_backend_tensor_get(t, to, offset, size);
    fetches++;
}
#define ggml_backend_buffer_is_host(buffer) (!on_gpu)
#define ggml_backend_tensor_get fetch

#include <paramlog/ggml.h>

static void log_as(const char *name, struct ggml_tensor *t)
{
    ggml_set_name(t, name);
    PARAMLOG_DUMP(t);
}

static struct ggml_tensor *quantized(struct ggml_context *c, int columns)
{
    float values[2 * 32 * 64];
    for (int i = 0; i < 2 * 32 * columns; i++) {
        values[i] = (float)(i * 37 % 101);
    }
    struct ggml_tensor *t = ggml_new_tensor_3d(c, GGML_TYPE_Q8_0, columns, 32, 2);
    ggml_quantize_chunk(GGML_TYPE_Q8_0, values, t->data, 0, 64, columns, NULL);
    return t;
}

int main(void)
{
    struct ggml_context *c = ggml_init((struct ggml_init_params){1 << 20, NULL, false});
    log_as("empty", ggml_new_tensor_2d(c, GGML_TYPE_F32, 600000, 0));
    log_as("empty_q", ggml_new_tensor_3d(c, GGML_TYPE_Q4_0, 64, 1, 0));
    /* A square one has the same strides as its transpose. */
    struct ggml_tensor *wide = quantized(c, 64), *square = quantized(c, 32);
    log_as("wide", wide);
    log_as("wide_102", ggml_permute(c, wide, 0, 2, 1, 3));
    log_as("wide_021", ggml_transpose(c, wide));
    log_as("wide_210", ggml_permute(c, ggml_transpose(c, wide), 1, 2, 0, 3));
    log_as("square", square);
    log_as("square_021", ggml_transpose(c, square));

    struct ggml_context *bare = ggml_init((struct ggml_init_params){1 << 20, NULL, true});
    struct ggml_tensor *ids = ggml_new_tensor_2d(bare, GGML_TYPE_I64, 2, 2);
    struct ggml_tensor *turned = ggml_transpose(bare, ids), *weights = ggml_dup_tensor(bare, wide);
    log_as("unallocated", weights);
    ggml_backend_buffer_t buffer =
        ggml_backend_alloc_ctx_tensors_from_buft(bare, ggml_backend_cpu_buffer_type());
    ggml_backend_tensor_set(ids, (int64_t[]){1, 2, 3, INT64_MAX}, 0, ggml_nbytes(ids));
    ggml_backend_tensor_set(weights, wide->data, 0, ggml_nbytes(wide));
    on_gpu = true;
    log_as("ids", ids);
    log_as("ids_10", turned);
    log_as("wide_012", weights);
    {
        PARAMLOG_SCOPE(PARAMLOG_OUT(turned), PARAMLOG_OUT(ids));
    }
    ggml_backend_buffer_free(buffer);
    ggml_free(bare);
    ggml_free(c);
    return fetches != (PARAMLOG_ENABLED ? 5 : 0);
}
