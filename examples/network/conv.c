/* Direct 2-D convolution, with a fused ReLU. */
#include "layer.h"

#include <math.h>
#include <paramlog.h>

struct conv {
    struct layer layer;
    const paramlog_tensor *weights, *biases;
    paramlog_pad_stride_info info;
    float low, high; /* the activation clamps to these */
};

/* One kernel applied to the window whose first pixel is at `top`, `left`. */
static float correlate(const struct conv *conv, int64_t kernel, int64_t n, int64_t top,
                       int64_t left)
{
    const int64_t *shape = conv->weights->info.shape;
    float sum = conv->biases ? tensor_values(conv->biases)[kernel] : 0;
    for (int64_t y = 0; y < shape[HEIGHT]; y++) {
        for (int64_t x = 0; x < shape[WIDTH]; x++) {
            const float *pixel = tensor_pixel(conv->layer.input, n, top + y, left + x);
            const float *weights = tensor_pixel(conv->weights, kernel, y, x);
            for (int64_t c = 0; pixel && c < shape[CHANNELS]; c++) {
                sum += pixel[c] * weights[c];
            }
        }
    }
    return sum;
}

static void conv_run(const struct layer *layer)
{
    const struct conv *conv = (const struct conv *)layer;
    const int64_t *shape = layer->output->info.shape;
    float *out = tensor_values(layer->output);
    for (int64_t n = 0; n < shape[BATCH]; n++) {
        for (int64_t y = 0; y < shape[HEIGHT]; y++) {
            for (int64_t x = 0; x < shape[WIDTH]; x++) {
                const int64_t top = y * conv->info.stride_y - conv->info.pad_top;
                const int64_t left = x * conv->info.stride_x - conv->info.pad_left;
                for (int64_t kernel = 0; kernel < shape[CHANNELS]; kernel++) {
                    const float sum = correlate(conv, kernel, n, top, left);
                    *out++ = fminf(fmaxf(sum, conv->low), conv->high);
                }
            }
        }
    }
}

struct layer *conv_configure(struct arena *arena, const char *name, const paramlog_tensor *input,
                             const paramlog_tensor *weights, const paramlog_tensor *biases,
                             paramlog_pad_stride_info conv_info,
                             paramlog_activation_layer_info act_info)
{
    PARAMLOG(name, input, weights, biases, conv_info, act_info);

    const int64_t *shape = weights->info.shape;
    if (shape[CHANNELS] != input->info.shape[CHANNELS] ||
        (biases && tensor_count(biases) != shape[BATCH])) {
        PARAMLOG_MSG(PARAMLOG_ERROR, "the channels differ", name, input, weights, biases);
        return NULL;
    }
    const bool bounded =
        act_info.enabled && act_info.activation == PARAMLOG_ACTIVATION_BOUNDED_RELU;
    if (act_info.enabled && !bounded && act_info.activation != PARAMLOG_ACTIVATION_RELU) {
        PARAMLOG_MSG(PARAMLOG_ERROR, "unsupported activation", name, act_info);
        return NULL;
    }
    const paramlog_size2d window = {.width = (size_t)shape[WIDTH], .height = (size_t)shape[HEIGHT]};
    const paramlog_tensor *output =
        sliding_output(arena, name, input, window, conv_info, shape[BATCH]);
    if (!output) {
        return NULL;
    }
    struct conv *conv = arena_allocate(arena, sizeof *conv);
    *conv = (struct conv){.layer = {.run = conv_run, .input = input, .output = output},
                          .weights = weights,
                          .biases = biases,
                          .info = conv_info,
                          .low = act_info.enabled ? 0 : -INFINITY,
                          .high = bounded ? act_info.a : INFINITY};
    return &conv->layer;
}
