#include "tensor.h"

paramlog_tensor_info vector_info(int64_t length)
{
    return (paramlog_tensor_info){.rank = 1, .shape = {length}, .dtype = PARAMLOG_F32};
}

paramlog_tensor_info matrix_info(int64_t rows, int64_t columns)
{
    return (paramlog_tensor_info){.rank = 2, .shape = {rows, columns}, .dtype = PARAMLOG_F32};
}

paramlog_tensor_info nhwc_info(int64_t batch, int64_t height, int64_t width, int64_t channels)
{
    return (paramlog_tensor_info){.rank = 4,
                                  .shape = {batch, height, width, channels},
                                  .dtype = PARAMLOG_F32,
                                  .layout = PARAMLOG_NHWC};
}

paramlog_tensor *tensor_new(struct arena *arena, const char *name, paramlog_tensor_info info)
{
    paramlog_tensor *tensor = arena_allocate(arena, sizeof *tensor);
    *tensor = (paramlog_tensor){.info = info, .name = name};
    tensor->size = (size_t)tensor_count(tensor) * sizeof(float);
    tensor->data = arena_allocate(arena, tensor->size);
    return tensor;
}

int64_t tensor_count(const paramlog_tensor *tensor)
{
    int64_t count = 1;
    for (int axis = 0; axis < tensor->info.rank; axis++) {
        count *= tensor->info.shape[axis];
    }
    return count;
}

/* paramlog only reads, so its pointer is const. The memory is ours, from tensor_new. */
float *tensor_values(const paramlog_tensor *tensor)
{
    return (float *)(uintptr_t)tensor->data;
}

float *tensor_pixel(const paramlog_tensor *tensor, int64_t n, int64_t y, int64_t x)
{
    const int64_t *shape = tensor->info.shape;
    if (y < 0 || y >= shape[HEIGHT] || x < 0 || x >= shape[WIDTH]) {
        return NULL;
    }
    return tensor_values(tensor) + ((n * shape[HEIGHT] + y) * shape[WIDTH] + x) * shape[CHANNELS];
}

/* A linear congruential generator, of which only the 24 high bits are used. */
paramlog_tensor *tensor_randomize(paramlog_tensor *tensor, uint32_t *seed, float bound)
{
    float *values = tensor_values(tensor);
    const int64_t count = tensor_count(tensor);
    for (int64_t i = 0; i < count; i++) {
        *seed = *seed * 1664525U + 1013904223U;
        values[i] = ((float)(*seed >> 8) * 0x1p-23F - 1) * bound;
    }
    return tensor;
}
