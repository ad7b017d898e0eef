/* The optional inputs and the settings of an LSTM layer. */
#ifndef PARAMLOG_LSTM_H
#define PARAMLOG_LSTM_H

#include <paramlog/tensor.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each tensor prints in full, or as null. */
typedef struct paramlog_lstm_params {
    const paramlog_tensor *input_to_input_weights;
    const paramlog_tensor *recurrent_to_input_weights;
    const paramlog_tensor *cell_to_input_weights;
    const paramlog_tensor *input_gate_bias;
    const paramlog_tensor *cell_to_forget_weights;
    const paramlog_tensor *cell_to_output_weights;
    const paramlog_tensor *projection_weights;
    const paramlog_tensor *projection_bias;
    const paramlog_tensor *input_layer_norm_weights;
    const paramlog_tensor *forget_layer_norm_weights;
    const paramlog_tensor *cell_layer_norm_weights;
    const paramlog_tensor *output_layer_norm_weights;
    float cell_clip;
    float projection_clip;
    float input_intermediate_scale;
    float forget_intermediate_scale;
    float cell_intermediate_scale;
    float output_intermediate_scale;
    int32_t hidden_state_zero;
    float hidden_state_scale;
    bool has_peephole_opt;
    bool has_projection;
    bool has_cifg_opt; /* the layer has no input gate tensors */
    bool use_layer_norm;
} paramlog_lstm_params;

/* clang-format off */
#define PARAMLOG_LSTM_PARAMS_DEFAULT                                                               \
    {NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, 0, 0, 0,  \
     0, false, false, true, false}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_lstm_params, input_to_input_weights, recurrent_to_input_weights,                      \
        cell_to_input_weights, input_gate_bias, cell_to_forget_weights, cell_to_output_weights,    \
        projection_weights, projection_bias, input_layer_norm_weights, forget_layer_norm_weights,  \
        cell_layer_norm_weights, output_layer_norm_weights, cell_clip, projection_clip,            \
        input_intermediate_scale, forget_intermediate_scale, cell_intermediate_scale,              \
        output_intermediate_scale, hidden_state_zero, hidden_state_scale, has_peephole_opt,        \
        has_projection, has_cifg_opt, use_layer_norm
#include <paramlog/describe.h>

/* The same with descriptions alone, as a function that validates a layer takes them. */
typedef struct paramlog_lstm_info_params {
    const paramlog_tensor_info *input_to_input_weights;
    const paramlog_tensor_info *recurrent_to_input_weights;
    const paramlog_tensor_info *cell_to_input_weights;
    const paramlog_tensor_info *input_gate_bias;
    const paramlog_tensor_info *cell_to_forget_weights;
    const paramlog_tensor_info *cell_to_output_weights;
    const paramlog_tensor_info *projection_weights;
    const paramlog_tensor_info *projection_bias;
    const paramlog_tensor_info *input_layer_norm_weights;
    const paramlog_tensor_info *forget_layer_norm_weights;
    const paramlog_tensor_info *cell_layer_norm_weights;
    const paramlog_tensor_info *output_layer_norm_weights;
    float cell_clip;
    float projection_clip;
    float input_intermediate_scale;
    float forget_intermediate_scale;
    float cell_intermediate_scale;
    float output_intermediate_scale;
    int32_t hidden_state_zero;
    float hidden_state_scale;
    bool has_peephole_opt;
    bool has_projection;
    bool has_cifg_opt;
    bool use_layer_norm;
} paramlog_lstm_info_params;

#define PARAMLOG_LSTM_INFO_PARAMS_DEFAULT PARAMLOG_LSTM_PARAMS_DEFAULT

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_lstm_info_params, input_to_input_weights, recurrent_to_input_weights,                 \
        cell_to_input_weights, input_gate_bias, cell_to_forget_weights, cell_to_output_weights,    \
        projection_weights, projection_bias, input_layer_norm_weights, forget_layer_norm_weights,  \
        cell_layer_norm_weights, output_layer_norm_weights, cell_clip, projection_clip,            \
        input_intermediate_scale, forget_intermediate_scale, cell_intermediate_scale,              \
        output_intermediate_scale, hidden_state_zero, hidden_state_scale, has_peephole_opt,        \
        has_projection, has_cifg_opt, use_layer_norm
#include <paramlog/describe.h>

#endif
