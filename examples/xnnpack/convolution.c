/* Logs the calls that a program makes to XNNPACK, a library that knows nothing of paramlog. It runs
 * one quantized convolution as an operator and as a graph, and checks both against plain loops.
 * The build generates xnnpack_log.h from <xnnpack.h> with paramlog describe: see local.am. */
#include <math.h>
#include <paramlog.h>
#include <stdio.h>
#include <stdlib.h>
#include <xnnpack.h>

#include "xnnpack_log.h"

enum { SIDE = 8, CHANNELS = 3, FILTERS = 4, KERNEL = 3, STRIDE = 2, PAD = 1, OUT_SIDE = 4 };
enum { INPUT_ZERO = 128, KERNEL_ZERO = 127, OUTPUT_ZERO = 120 };
enum { OUTPUTS = OUT_SIDE * OUT_SIDE * FILTERS };

static const float input_scale = 0.5F;
static const float kernel_scale = 0.25F;
static const float output_scale = 128;

/* XNNPACK may read past the end of an input. */
static uint8_t input[SIDE * SIDE * CHANNELS + XNN_EXTRA_BYTES];
static uint8_t kernel[FILTERS * KERNEL * KERNEL * CHANNELS];
static const int32_t bias[FILTERS] = {4000, -3000, 0, 9000};

static void require(enum xnn_status status)
{
    if (status != xnn_status_success) {
        fprintf(stderr, "XNNPACK failed with status %d\n", (int)status);
        exit(EXIT_FAILURE);
    }
}

static void run_operator(uint8_t *output)
{
    const uint32_t pad_top = PAD, pad_right = PAD, pad_bottom = PAD, pad_left = PAD;
    const uint32_t kernel_h = KERNEL, kernel_w = KERNEL, stride_h = STRIDE, stride_w = STRIDE;
    const uint32_t dilation_h = 1, dilation_w = 1, groups = 1, flags = 0;
    const size_t input_stride = CHANNELS, output_stride = FILTERS;
    const size_t batch = 1, height = SIDE, width = SIDE;
    const uint8_t output_min = 0, output_max = UINT8_MAX;
    pthreadpool_t threads = NULL;
    xnn_operator_t op = NULL;

    require(PARAMLOG_CALL(xnn_create_convolution2d_nhwc_qu8, pad_top, pad_right, pad_bottom,
                          pad_left, kernel_h, kernel_w, stride_h, stride_w, dilation_h, dilation_w,
                          groups, CHANNELS, FILTERS, input_stride, output_stride, INPUT_ZERO,
                          input_scale, KERNEL_ZERO, kernel_scale, PARAMLOG_ADDRESS(kernel), bias,
                          OUTPUT_ZERO, output_scale, output_min, output_max, flags, &op));
    require(PARAMLOG_CALL(xnn_setup_convolution2d_nhwc_qu8, op, batch, height, width,
                          PARAMLOG_ADDRESS(input), output, threads));
    require(PARAMLOG_CALL(xnn_run_operator, op, threads));
    require(PARAMLOG_CALL(xnn_delete_operator, op));
}

enum { INPUT_ID, OUTPUT_ID, EXTERNAL_IDS };

static uint32_t define_tensor(xnn_subgraph_t graph, enum xnn_datatype type, int32_t zero,
                              float scale, size_t rank, const size_t *dims, const void *data,
                              uint32_t external_id)
{
    const uint32_t flags = external_id == INPUT_ID    ? XNN_VALUE_FLAG_EXTERNAL_INPUT
                           : external_id == OUTPUT_ID ? XNN_VALUE_FLAG_EXTERNAL_OUTPUT
                                                      : 0;
    uint32_t id = 0;
    require(PARAMLOG_CALL(xnn_define_quantized_tensor_value, graph, type, zero, scale, rank,
                          PARAMLOG_SHAPE(dims, rank), data, external_id, flags, &id));
    return id;
}

static void define_convolution(xnn_subgraph_t graph)
{
    const size_t input_dims[] = {1, SIDE, SIDE, CHANNELS};
    const size_t output_dims[] = {1, OUT_SIDE, OUT_SIDE, FILTERS};
    const size_t kernel_dims[] = {FILTERS, KERNEL, KERNEL, CHANNELS};
    const uint32_t input_id = define_tensor(graph, xnn_datatype_quint8, INPUT_ZERO, input_scale, 4,
                                            input_dims, NULL, INPUT_ID);
    const uint32_t kernel_id = define_tensor(graph, xnn_datatype_quint8, KERNEL_ZERO, kernel_scale,
                                             4, kernel_dims, kernel, XNN_INVALID_VALUE_ID);
    const uint32_t bias_id =
        define_tensor(graph, xnn_datatype_qint32, 0, input_scale * kernel_scale, 1, kernel_dims,
                      bias, XNN_INVALID_VALUE_ID);
    const uint32_t output_id = define_tensor(graph, xnn_datatype_quint8, OUTPUT_ZERO, output_scale,
                                             4, output_dims, NULL, OUTPUT_ID);
    const uint32_t dilation = 1, groups = 1, flags = 0;
    const float output_min = -INFINITY, output_max = INFINITY;

    require(PARAMLOG_CALL(xnn_define_convolution_2d, graph, PAD, PAD, PAD, PAD, KERNEL, KERNEL,
                          STRIDE, STRIDE, dilation, dilation, groups, CHANNELS, FILTERS, output_min,
                          output_max, input_id, kernel_id, bias_id, output_id, flags));
}

static void run_graph(uint8_t *output)
{
    const struct xnn_external_value values[] = {{INPUT_ID, input}, {OUTPUT_ID, output}};
    const uint32_t flags = 0;
    xnn_subgraph_t graph = NULL;
    xnn_runtime_t runtime = NULL;

    require(PARAMLOG_CALL(xnn_create_subgraph, EXTERNAL_IDS, flags, &graph));
    define_convolution(graph);
    require(PARAMLOG_CALL(xnn_create_runtime, graph, &runtime));
    require(PARAMLOG_CALL(xnn_setup_runtime, runtime, EXTERNAL_IDS, values));
    require(PARAMLOG_CALL(xnn_invoke_runtime, runtime));
    require(PARAMLOG_CALL(xnn_delete_runtime, runtime));
    require(PARAMLOG_CALL(xnn_delete_subgraph, graph));
}

/* One output before rounding. */
static float reference(int row, int column, int filter)
{
    int32_t sum = bias[filter];
    for (int tap = 0; tap < KERNEL * KERNEL; tap++) {
        const int y = row * STRIDE + tap / KERNEL - PAD;
        const int x = column * STRIDE + tap % KERNEL - PAD;
        for (int c = 0; y >= 0 && y < SIDE && x >= 0 && x < SIDE && c < CHANNELS; c++) {
            sum += (input[(y * SIDE + x) * CHANNELS + c] - INPUT_ZERO) *
                   (kernel[(filter * KERNEL * KERNEL + tap) * CHANNELS + c] - KERNEL_ZERO);
        }
    }
    const float value = (float)sum * input_scale * kernel_scale / output_scale + (float)OUTPUT_ZERO;
    return value < 0 ? 0 : value > UINT8_MAX ? UINT8_MAX : value;
}

static int check(const char *name, void (*run)(uint8_t *output))
{
    uint8_t output[OUTPUTS] = {0};
    int right = 0;
    run(output);
    for (int i = 0; i < OUTPUTS; i++) {
        const int pixel = i / FILTERS;
        const float error =
            (float)output[i] - reference(pixel / OUT_SIDE, pixel % OUT_SIDE, i % FILTERS);
        right += error > -1 && error < 1;
    }
    printf("%s: %d of %d outputs match\n", name, right, OUTPUTS);
    return right == OUTPUTS;
}

int main(void)
{
    const struct xnn_allocator *allocator = NULL;
    for (size_t i = 0; i < sizeof input; i++) {
        input[i] = (uint8_t)(i * 37 + 11);
    }
    for (size_t i = 0; i < sizeof kernel; i++) {
        kernel[i] = (uint8_t)(i * 101 + 7);
    }
    require(PARAMLOG_CALL(xnn_initialize, allocator));
    const int passed = check("operator", run_operator) + check("graph", run_graph);
    require(PARAMLOG_CALL(xnn_deinitialize));
    return passed == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
