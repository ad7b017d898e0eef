#include "network.h"

#include <math.h>
#include <paramlog/values.h>
#include <string.h>

static bool append(struct network *network, struct layer *layer)
{
    if (!layer) {
        return false;
    }
    *(network->last ? &network->last->next : &network->first) = layer;
    network->last = layer;
    network->output = layer->output;
    return true;
}

/* Scaled by the number of inputs that a sum takes, so that values keep their size. */
static const paramlog_tensor *new_weights(struct network *network, paramlog_tensor_info info,
                                          int64_t fan_in)
{
    return tensor_randomize(tensor_new(&network->arena, NULL, info), &network->seed,
                            sqrtf(6 / (float)fan_in));
}

static bool add_conv(struct network *network, const char *name, int64_t kernels, int64_t size,
                     paramlog_pad_stride_info conv_info, paramlog_activation_layer_info act_info)
{
    const int64_t channels = network->output->info.shape[CHANNELS], fan_in = size * size * channels;
    const paramlog_tensor *weights =
        new_weights(network, nhwc_info(kernels, size, size, channels), fan_in);
    /* A convolution with no activation is a plain projection, and goes without biases. */
    const paramlog_tensor *biases =
        act_info.enabled ? new_weights(network, vector_info(kernels), fan_in) : NULL;
    return append(network, conv_configure(&network->arena, name, network->output, weights, biases,
                                          conv_info, act_info));
}

static bool add_pool(struct network *network, const char *name, paramlog_pooling_type type,
                     size_t size, paramlog_pad_stride_info pad_stride)
{
    const paramlog_pooling_layer_info info = {.pool_type = type,
                                              .pool_size = {size, size},
                                              .data_layout = PARAMLOG_NHWC,
                                              .pad_stride_info = pad_stride,
                                              .exclude_padding = true};
    return append(network, pool_configure(&network->arena, name, network->output, info));
}

static bool add_channels_first(struct network *network, const char *name)
{
    const paramlog_permute_order order = {{BATCH, CHANNELS, HEIGHT, WIDTH}};
    return append(network,
                  permute_configure(&network->arena, name, network->output, order, PARAMLOG_NCHW));
}

static struct gate new_gate(struct network *network, int64_t units)
{
    const int64_t inputs = tensor_count(network->output);
    struct gate gate;
    gate.input_weights = new_weights(network, matrix_info(units, inputs), inputs);
    gate.recurrent_weights = new_weights(network, matrix_info(units, units), units);
    gate.bias = new_weights(network, vector_info(units), units);
    return gate;
}

static bool add_lstm(struct network *network, const char *name, int64_t units)
{
    const struct gate input_gate = new_gate(network, units);
    const struct gate forget_gate = new_gate(network, units);
    const struct gate cell_gate = new_gate(network, units);
    const struct gate output_gate = new_gate(network, units);
    const paramlog_lstm_params params = {.input_to_input_weights = input_gate.input_weights,
                                         .recurrent_to_input_weights = input_gate.recurrent_weights,
                                         .input_gate_bias = input_gate.bias,
                                         .cell_clip = 1.5F};
    return append(network, lstm_configure(&network->arena, name, network->output, forget_gate,
                                          cell_gate, output_gate, &params));
}

/* `before` pads the left and the top, and `after` the right and the bottom. */
static paramlog_pad_stride_info steps(uint32_t stride, uint32_t before, uint32_t after)
{
    return (paramlog_pad_stride_info){.stride_x = stride,
                                      .stride_y = stride,
                                      .pad_left = before,
                                      .pad_right = after,
                                      .pad_top = before,
                                      .pad_bottom = after};
}

bool network_configure(struct network *network, int size)
{
    const paramlog_activation_layer_info none = {.activation = PARAMLOG_ACTIVATION_IDENTITY},
                                         relu = {.activation = PARAMLOG_ACTIVATION_RELU,
                                                 .enabled = true},
                                         relu2 = {.activation = PARAMLOG_ACTIVATION_BOUNDED_RELU,
                                                  .a = 2,
                                                  .enabled = true};
    *network = (struct network){.seed = 1};
    network->input = tensor_new(&network->arena, "frame", nhwc_info(1, size, size, 3));
    network->output = network->input;
    return add_conv(network, "conv1", 8, 3, steps(2, 1, 1), relu) &&
           add_conv(network, "conv2", 16, 3, steps(1, 1, 1), relu2) &&
           add_pool(network, "pool1", PARAMLOG_POOL_MAX, 2, steps(2, 0, 0)) &&
           add_conv(network, "conv3", 16, 3, steps(2, 0, 1), relu) &&
           add_conv(network, "conv4", 8, 1, steps(1, 0, 0), none) &&
           add_pool(network, "pool2", PARAMLOG_POOL_AVG, 3, steps(2, 1, 1)) &&
           add_channels_first(network, "permute") && add_lstm(network, "lstm", 6);
}

bool network_plant_nan(struct network *network, const char *name)
{
    network->faulty = network->first;
    while (network->faulty && strcmp(network->faulty->output->name, name) != 0) {
        network->faulty = network->faulty->next;
    }
    return network->faulty != NULL;
}

void network_run(const struct network *network)
{
    for (const struct layer *layer = network->first; layer; layer = layer->next) {
        layer->run(layer);
        if (layer == network->faulty) {
            tensor_values(layer->output)[tensor_count(layer->output) / 2] = NAN;
        }
        PARAMLOG_STATS_AT(PARAMLOG_DEBUG, layer->output);
    }
}

void network_free(struct network *network)
{
    arena_free(&network->arena);
}
