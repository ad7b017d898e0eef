/* A quantized convolution that logs its arguments, and with -DLOG_VALUES its result too. This file
 * is the same for the host and for the microcontroller. */
#include <paramlog.h>
#include <paramlog/conv.h>
#include <paramlog/tensor.h>
#include <stdint.h>
#ifdef LOG_VALUES
#include <paramlog/values.h>
#endif

enum { BATCH, HEIGHT, WIDTH, CHANNELS };
enum { SIDE = 8, DEPTH = 3, KERNELS = 2, KERNEL_SIDE = 3, STRIDE = 2 };

/* The channels of a pixel, or NULL in the padding. */
static const int8_t *pixel_at(const paramlog_tensor *t, int64_t n, int64_t y, int64_t x)
{
    const int64_t *shape = t->info.shape;
    if (y < 0 || y >= shape[HEIGHT] || x < 0 || x >= shape[WIDTH]) {
        return NULL;
    }
    return (const int8_t *)t->data + ((n * shape[HEIGHT] + y) * shape[WIDTH] + x) * shape[CHANNELS];
}

static int32_t correlate(const paramlog_tensor *input, const paramlog_tensor *weights,
                         int64_t kernel, int64_t top, int64_t left)
{
    int32_t sum = 0;
    for (int64_t y = 0; y < weights->info.shape[HEIGHT]; y++) {
        for (int64_t x = 0; x < weights->info.shape[WIDTH]; x++) {
            const int8_t *pixel = pixel_at(input, 0, top + y, left + x);
            const int8_t *weight = pixel_at(weights, kernel, y, x);
            for (int64_t c = 0; pixel && weight && c < weights->info.shape[CHANNELS]; c++) {
                sum += pixel[c] * weight[c];
            }
        }
    }
    return sum;
}

static float scale_of(const paramlog_tensor *t)
{
    return t->info.quantization.scale[0];
}

static void convolve(const paramlog_tensor *input, const paramlog_tensor *weights,
                     const paramlog_tensor *biases, const paramlog_tensor *output,
                     paramlog_pad_stride_info conv_info, paramlog_activation_layer_info act_info,
                     int8_t *out)
{
    PARAMLOG(input, weights, biases, output, conv_info, act_info);

    const float scale = scale_of(input) * scale_of(weights) / scale_of(output);
    const float low = act_info.enabled ? 0 : INT8_MIN;
    for (int64_t y = 0; y < output->info.shape[HEIGHT]; y++) {
        for (int64_t x = 0; x < output->info.shape[WIDTH]; x++) {
            for (int64_t kernel = 0; kernel < output->info.shape[CHANNELS]; kernel++) {
                const int32_t sum =
                    ((const int32_t *)biases->data)[kernel] +
                    correlate(input, weights, kernel, y * conv_info.stride_y - conv_info.pad_top,
                              x * conv_info.stride_x - conv_info.pad_left);
                const float value = (float)sum * scale;
                *out++ = (int8_t)(value < low ? low : value > INT8_MAX ? INT8_MAX : value);
            }
        }
    }
}

static paramlog_tensor quantized(const int8_t *data, int64_t batch, int64_t side, int64_t channels,
                                 const float *scale)
{
    return (paramlog_tensor){.info = {.rank = 4,
                                      .shape = {batch, side, side, channels},
                                      .dtype = PARAMLOG_QSYMM8,
                                      .layout = PARAMLOG_NHWC,
                                      .quantization = {.scale = scale, .scale_count = 1}},
                             .data = data};
}

static void fill_with_noise(int8_t *data, size_t count)
{
    static uint32_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        data[i] = (int8_t)((int)(state >> 24) - 128);
    }
}

int8_t result[(SIDE / STRIDE) * (SIDE / STRIDE) * KERNELS];

int main(void)
{
    static int8_t image[SIDE * SIDE * DEPTH], kernels[KERNELS * KERNEL_SIDE * KERNEL_SIDE * DEPTH];
    static const int32_t offsets[KERNELS] = {4000, -3000};
    static const float scales[] = {0.02F, 0.005F, 0.05F};
    fill_with_noise(image, sizeof image);
    fill_with_noise(kernels, sizeof kernels);

    const paramlog_tensor input = quantized(image, 1, SIDE, DEPTH, &scales[0]);
    const paramlog_tensor weights = quantized(kernels, KERNELS, KERNEL_SIDE, DEPTH, &scales[1]);
    const paramlog_tensor biases = {.info = {.rank = 1, .shape = {KERNELS}, .dtype = PARAMLOG_S32},
                                    .data = offsets};
    const paramlog_tensor output = quantized(result, 1, SIDE / STRIDE, KERNELS, &scales[2]);
    const paramlog_pad_stride_info conv_info = {
        .stride_x = STRIDE, .stride_y = STRIDE, .pad_left = 1, .pad_top = 1};
    const paramlog_activation_layer_info relu = {.activation = PARAMLOG_ACTIVATION_RELU,
                                                 .enabled = true};
    convolve(&input, &weights, &biases, &output, conv_info, relu, result);
#ifdef LOG_VALUES
    PARAMLOG_STATS(output);
    PARAMLOG_GRID(output);
#endif
    return 0;
}
