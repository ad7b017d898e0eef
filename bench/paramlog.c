#include "contender.h"

#include <paramlog.h>
#include <stdio.h>
#include <string.h>

#define PARAMLOG_STRUCT struct tile, x, y, width, height
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct product, m, n, k, alpha, beta, transposed
#include <paramlog/describe.h>
#define PARAMLOG_STRUCT struct schedule, threads, rows, columns, budget
#include <paramlog/describe.h>

static bool set(const char *key, const char *value)
{
    const int error = paramlog_set(key, value);
    if (error) {
        fprintf(stderr, "paramlog_set refuses %s=%s: %s\n", key, value, strerror(-error));
    }
    return !error;
}

static bool start(const char *path, char *const *settings)
{
    bool accepted = set("output", path);
    for (; accepted && *settings; settings += 2) {
        accepted = set(settings[0], settings[1]);
    }
    return accepted;
}

static void log_scalars(int first, int end)
{
    for (const struct scalars_call *c = scalars_calls + first; c < scalars_calls + end; c++) {
        const int layer = c->layer, size = c->size;
        const double scale = c->scale;
        PARAMLOG(layer, size, scale);
    }
}

static void log_structs(int first, int end)
{
    for (const struct structs_call *c = structs_calls + first; c < structs_calls + end; c++) {
        const struct tile *tile = &c->tile;
        const struct product *product = &c->product;
        const struct schedule *schedule = &c->schedule;
        PARAMLOG(tile, product, schedule);
    }
}

static void log_conv(int first, int end)
{
    for (const struct conv_call *c = conv_calls + first; c < conv_calls + end; c++) {
        const paramlog_tensor_info *input = c->tensors[0], *weights = c->tensors[1],
                                   *biases = c->tensors[2], *output = c->tensors[3];
        const paramlog_pad_stride_info *conv_info = &c->conv_info;
        const paramlog_size2d *dilation = &c->dilation;
        const paramlog_activation_layer_info *act_info = &c->act_info;
        const bool enable_fast_math = c->enable_fast_math;
        const unsigned num_groups = c->num_groups;
        PARAMLOG(input, weights, biases, output, conv_info, dilation, act_info, enable_fast_math,
                 num_groups);
    }
}

static void log_lstm(int first, int end)
{
    for (const struct lstm_call *c = lstm_calls + first; c < lstm_calls + end; c++) {
        const paramlog_tensor *const *t = c->tensors;
        const paramlog_tensor *input = t[0], *input_to_forget_weights = t[1],
                              *input_to_cell_weights = t[2], *input_to_output_weights = t[3],
                              *recurrent_to_forget_weights = t[4],
                              *recurrent_to_cell_weights = t[5],
                              *recurrent_to_output_weights = t[6], *forget_gate_bias = t[7],
                              *cell_bias = t[8], *output_gate_bias = t[9], *output_state_in = t[10],
                              *cell_state_in = t[11], *scratch_buffer = t[12],
                              *output_state_out = t[13], *cell_state_out = t[14], *output = t[15];
        const paramlog_lstm_params *lstm_params = &c->params;
        const paramlog_activation_layer_info *activation_info = &c->activation_info;
        const float cell_threshold = c->cell_threshold;
        const float projection_threshold = c->projection_threshold;
        PARAMLOG(input, input_to_forget_weights, input_to_cell_weights, input_to_output_weights,
                 recurrent_to_forget_weights, recurrent_to_cell_weights,
                 recurrent_to_output_weights, forget_gate_bias, cell_bias, output_gate_bias,
                 output_state_in, cell_state_in, scratch_buffer, output_state_out, cell_state_out,
                 output, lstm_params, activation_info, cell_threshold, projection_threshold);
    }
}

const struct contender contender = {start,    paramlog_flush, log_scalars,
                                    log_conv, log_lstm,       log_structs};
