/* A layer is set up once by its kind's configure(), and then run for every frame.
 *
 * To add a kind: write a file with a struct that starts with a `struct layer`, a run() and a
 * configure(); declare the last here; and use it in network.c. */
#ifndef NETWORK_LAYER_H
#define NETWORK_LAYER_H

#include "tensor.h"

#include <paramlog/nn.h>

struct layer {
    void (*run)(const struct layer *layer);
    const paramlog_tensor *input;
    const paramlog_tensor *output; /* named after the layer */
    struct layer *next;
};

/* Each logs its arguments and makes its output. If they don't fit, it logs why and gives NULL. */

/* `weights` are kernels x height x width x channels. `biases` may be NULL. */
struct layer *conv_configure(struct arena *arena, const char *name, const paramlog_tensor *input,
                             const paramlog_tensor *weights, const paramlog_tensor *biases,
                             paramlog_pad_stride_info conv_info,
                             paramlog_activation_layer_info act_info);

/* The maximum or the average of each window. Padding is no part of either. */
struct layer *pool_configure(struct arena *arena, const char *name, const paramlog_tensor *input,
                             paramlog_pooling_layer_info pool_info);

/* Axis k of the output is axis order.values[k] of the input, which has four. `layout` names the
 * axes of the output. */
struct layer *permute_configure(struct arena *arena, const char *name, const paramlog_tensor *input,
                                paramlog_permute_order order, paramlog_data_layout layout);

/* The weights of one gate of an LSTM cell: units x inputs, units x units, and units. */
struct gate {
    const paramlog_tensor *input_weights, *recurrent_weights, *bias;
};

/* One step for each run, over the flattened input; the state carries over. The input gate is
 * optional, so it comes in `lstm_params`; without it, the cell takes in as much as it forgets. */
struct layer *lstm_configure(struct arena *arena, const char *name, const paramlog_tensor *input,
                             struct gate forget_gate, struct gate cell_gate,
                             struct gate output_gate, const paramlog_lstm_params *lstm_params);

/* The output of sliding a window over an NHWC tensor, or NULL if the window doesn't fit. */
paramlog_tensor *sliding_output(struct arena *arena, const char *name, const paramlog_tensor *input,
                                paramlog_size2d window, paramlog_pad_stride_info pad_stride,
                                int64_t channels);

#endif
