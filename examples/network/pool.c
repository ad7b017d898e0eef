/* Maximum and average pooling. */
#include "layer.h"

#include <math.h>
#include <paramlog.h>

struct pool {
    struct layer layer;
    paramlog_pooling_layer_info info;
};

/* One channel of the window whose first pixel is at `top`, `left`. */
static float reduce(const struct pool *pool, int64_t channel, int64_t n, int64_t top, int64_t left)
{
    float largest = -INFINITY, sum = 0, count = 0;
    for (int64_t y = 0; y < (int64_t)pool->info.pool_size.height; y++) {
        for (int64_t x = 0; x < (int64_t)pool->info.pool_size.width; x++) {
            const float *pixel = tensor_pixel(pool->layer.input, n, top + y, left + x);
            if (pixel) {
                largest = fmaxf(largest, pixel[channel]);
                sum += pixel[channel];
                count++;
            }
        }
    }
    return pool->info.pool_type == PARAMLOG_POOL_MAX ? largest : sum / count;
}

static void pool_run(const struct layer *layer)
{
    const struct pool *pool = (const struct pool *)layer;
    const paramlog_pad_stride_info *steps = &pool->info.pad_stride_info;
    const int64_t *shape = layer->output->info.shape;
    float *out = tensor_values(layer->output);
    for (int64_t n = 0; n < shape[BATCH]; n++) {
        for (int64_t y = 0; y < shape[HEIGHT]; y++) {
            for (int64_t x = 0; x < shape[WIDTH]; x++) {
                const int64_t top = y * steps->stride_y - steps->pad_top;
                const int64_t left = x * steps->stride_x - steps->pad_left;
                for (int64_t channel = 0; channel < shape[CHANNELS]; channel++) {
                    *out++ = reduce(pool, channel, n, top, left);
                }
            }
        }
    }
}

struct layer *pool_configure(struct arena *arena, const char *name, const paramlog_tensor *input,
                             paramlog_pooling_layer_info pool_info)
{
    PARAMLOG(name, input, pool_info);

    if (pool_info.pool_type != PARAMLOG_POOL_MAX && pool_info.pool_type != PARAMLOG_POOL_AVG) {
        PARAMLOG_MSG(PARAMLOG_ERROR, "unsupported pooling", name, pool_info.pool_type);
        return NULL;
    }
    const paramlog_tensor *output =
        sliding_output(arena, name, input, pool_info.pool_size, pool_info.pad_stride_info,
                       input->info.shape[CHANNELS]);
    if (!output) {
        return NULL;
    }
    struct pool *pool = arena_allocate(arena, sizeof *pool);
    *pool = (struct pool){.layer = {.run = pool_run, .input = input, .output = output},
                          .info = pool_info};
    return &pool->layer;
}
