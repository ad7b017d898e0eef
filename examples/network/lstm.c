/* An LSTM cell, without peepholes, projection or layer normalization. */
#include "layer.h"

#include <math.h>
#include <paramlog.h>
#include <string.h>

/* A type of the program's own: once described, it logs like a built-in one. */
#define PARAMLOG_STRUCT struct gate, input_weights, recurrent_weights, bias
#include <paramlog/describe.h>

struct lstm {
    struct layer layer;
    struct gate input_gate, forget_gate, cell_gate, output_gate;
    bool coupled; /* there is no input gate */
    float clip;
    const paramlog_tensor *cell, *previous_output;
};

static float sigmoid(float x)
{
    return 1 / (1 + expf(-x));
}

static float row_times(const paramlog_tensor *matrix, int64_t row, const paramlog_tensor *vector)
{
    const int64_t columns = matrix->info.shape[1];
    const float *a = tensor_values(matrix) + row * columns, *b = tensor_values(vector);
    float sum = 0;
    for (int64_t i = 0; i < columns; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static float gate_sum(const struct lstm *lstm, const struct gate *gate, int64_t unit)
{
    return row_times(gate->input_weights, unit, lstm->layer.input) +
           row_times(gate->recurrent_weights, unit, lstm->previous_output) +
           tensor_values(gate->bias)[unit];
}

static void lstm_run(const struct layer *layer)
{
    const struct lstm *lstm = (const struct lstm *)layer;
    const int64_t units = tensor_count(layer->output);
    float *cell = tensor_values(lstm->cell), *out = tensor_values(layer->output);
    memcpy(tensor_values(lstm->previous_output), out, (size_t)units * sizeof *out);
    for (int64_t i = 0; i < units; i++) {
        const float keep = sigmoid(gate_sum(lstm, &lstm->forget_gate, i));
        const float take = lstm->coupled ? 1 - keep : sigmoid(gate_sum(lstm, &lstm->input_gate, i));
        const float state = keep * cell[i] + take * tanhf(gate_sum(lstm, &lstm->cell_gate, i));
        cell[i] = fminf(fmaxf(state, -lstm->clip), lstm->clip);
        out[i] = sigmoid(gate_sum(lstm, &lstm->output_gate, i)) * tanhf(cell[i]);
    }
}

static bool is_matrix(const paramlog_tensor *tensor, int64_t rows, int64_t columns)
{
    return tensor && tensor->info.rank == 2 && tensor->info.shape[0] == rows &&
           tensor->info.shape[1] == columns;
}

static bool gate_fits(struct gate gate, int64_t inputs, int64_t units)
{
    const bool fits = is_matrix(gate.input_weights, units, inputs) &&
                      is_matrix(gate.recurrent_weights, units, units) && gate.bias &&
                      tensor_count(gate.bias) == units;
    if (!fits) {
        PARAMLOG_MSG(PARAMLOG_ERROR, "a gate has the wrong shape", gate, inputs, units);
    }
    return fits;
}

struct layer *lstm_configure(struct arena *arena, const char *name, const paramlog_tensor *input,
                             struct gate forget_gate, struct gate cell_gate,
                             struct gate output_gate, const paramlog_lstm_params *lstm_params)
{
    PARAMLOG(name, input, forget_gate, cell_gate, output_gate, lstm_params);

    if (lstm_params->has_peephole_opt || lstm_params->has_projection ||
        lstm_params->use_layer_norm) {
        PARAMLOG_MSG(PARAMLOG_ERROR, "unsupported option", name, lstm_params);
        return NULL;
    }
    const struct gate input_gate = {lstm_params->input_to_input_weights,
                                    lstm_params->recurrent_to_input_weights,
                                    lstm_params->input_gate_bias};
    const int64_t inputs = tensor_count(input);
    const int64_t units = forget_gate.bias ? tensor_count(forget_gate.bias) : 0;
    if (!gate_fits(forget_gate, inputs, units) || !gate_fits(cell_gate, inputs, units) ||
        !gate_fits(output_gate, inputs, units) ||
        (!lstm_params->has_cifg_opt && !gate_fits(input_gate, inputs, units))) {
        return NULL;
    }
    const paramlog_tensor *output = tensor_new(arena, name, vector_info(units));
    struct lstm *lstm = arena_allocate(arena, sizeof *lstm);
    *lstm = (struct lstm){.layer = {.run = lstm_run, .input = input, .output = output},
                          .input_gate = input_gate,
                          .forget_gate = forget_gate,
                          .cell_gate = cell_gate,
                          .output_gate = output_gate,
                          .coupled = lstm_params->has_cifg_opt,
                          .clip = lstm_params->cell_clip > 0 ? lstm_params->cell_clip : INFINITY,
                          .cell = tensor_new(arena, NULL, output->info),
                          .previous_output = tensor_new(arena, NULL, output->info)};
    return &lstm->layer;
}
