#include "workloads.h"

#include <string.h>

#define TENSORS 61

struct scalars_call scalars_calls[CALLS];
struct structs_call structs_calls[CALLS];
struct conv_call conv_calls[CALLS];
struct lstm_call lstm_calls[CALLS];

static paramlog_tensor tensors[TENSORS];
static struct flat_tensor flat_tensors[TENSORS];

/* The same sequence in every program. */
static uint32_t below(uint32_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

/* Six digits, so that printf's %g gives the same text as the shortest that reads back. */
static double some_scale(void)
{
    return (100000 + below(900000)) / 1e7;
}

static void make_tensor(paramlog_tensor_info *info, struct flat_tensor *flat)
{
    *flat = (struct flat_tensor){.rank = TENSOR_RANK, .axis = 3};
    flat->dtype = below(2) ? PARAMLOG_QASYMM8 : PARAMLOG_QSYMM16;
    flat->layout = below(2) ? PARAMLOG_NHWC : PARAMLOG_NCHW;
    flat->scale = (float)some_scale();
    flat->offset = (int32_t)below(256) - 128;
    flat->shape[0] = 1 + below(8);
    flat->shape[1] = flat->shape[2] = 7 << below(6);
    flat->shape[3] = 4 << below(10);

    *info = (paramlog_tensor_info){
        .rank = flat->rank,
        .dtype = flat->dtype,
        .layout = flat->layout,
        .quantization = {&flat->scale, 1, &flat->offset, 1, flat->axis},
    };
    memcpy(info->shape, flat->shape, sizeof info->shape);
}

static paramlog_activation_layer_info some_activation(void)
{
    if (below(2)) {
        return (paramlog_activation_layer_info){PARAMLOG_ACTIVATION_RELU, 0, 0, true};
    }
    return (paramlog_activation_layer_info){PARAMLOG_ACTIVATION_BOUNDED_RELU, 6, 0, true};
}

static void make_conv_call(struct conv_call *call)
{
    for (int i = 0; i < 4; i++) {
        const uint32_t chosen = below(TENSORS);
        call->tensors[i] = &tensors[chosen].info;
        call->flat[i] = &flat_tensors[chosen];
    }
    const uint32_t stride = 1 + below(2);
    const uint32_t pad = below(4);
    call->conv_info = (paramlog_pad_stride_info){
        stride, stride, pad, pad, pad, pad, below(2) ? PARAMLOG_ROUND_FLOOR : PARAMLOG_ROUND_CEIL};
    call->dilation.width = call->dilation.height = 1 + below(3);
    call->act_info = some_activation();
    call->enable_fast_math = below(2);
    call->num_groups = 1U << below(6);
}

static void make_lstm_params(paramlog_lstm_params *params, struct flat_lstm_params *flat)
{
    const paramlog_tensor *t[LSTM_PARAMS_TENSORS];
    for (int i = 0; i < LSTM_PARAMS_TENSORS; i++) {
        const uint32_t chosen = below(TENSORS);
        t[i] = &tensors[chosen];
        flat->tensors[i] = flat_tensors[chosen];
    }
    float *scales = flat->intermediate_scales;
    for (int i = 0; i < 4; i++) {
        scales[i] = (float)some_scale();
    }
    flat->cell_clip = (float)below(10);
    flat->projection_clip = (float)below(10);
    flat->hidden_state_zero = (int32_t)below(128);
    flat->hidden_state_scale = (float)some_scale();
    flat->has_peephole_opt = flat->has_projection = flat->use_layer_norm = true;
    /* clang-format off */
    *params = (paramlog_lstm_params){
        t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9], t[10], t[11],
        flat->cell_clip, flat->projection_clip, scales[0], scales[1], scales[2], scales[3],
        flat->hidden_state_zero, flat->hidden_state_scale,
        flat->has_peephole_opt, flat->has_projection, flat->has_cifg_opt, flat->use_layer_norm};
    /* clang-format on */
}

static void make_lstm_call(struct lstm_call *call)
{
    for (int i = 0; i < LSTM_TENSORS; i++) {
        const uint32_t chosen = below(TENSORS);
        call->tensors[i] = &tensors[chosen];
        call->flat[i] = &flat_tensors[chosen];
    }
    make_lstm_params(&call->params, &call->flat_params);
    call->activation_info = some_activation();
    call->cell_threshold = (float)some_scale();
    call->projection_threshold = (float)some_scale();
}

static void make_structs_call(struct structs_call *call)
{
    call->tile.x = (int32_t)below(4096);
    call->tile.y = (int32_t)below(4096);
    call->tile.width = call->tile.height = 8 << below(5);
    call->product.m = 1 + below(512);
    call->product.n = call->product.k = 64 << below(7);
    call->product.alpha = (float)some_scale();
    call->product.beta = (float)below(2);
    call->product.transposed = below(2);
    call->schedule.threads = 1 + below(64);
    call->schedule.rows = call->schedule.columns = 4U << below(4);
    call->schedule.budget = some_scale();
}

void make_calls(void)
{
    for (int i = 0; i < TENSORS; i++) {
        make_tensor(&tensors[i].info, &flat_tensors[i]);
    }
    for (int i = 0; i < CALLS; i++) {
        scalars_calls[i].layer = i;
        scalars_calls[i].size = (int)below(1000000);
        scalars_calls[i].scale = some_scale();
        make_conv_call(&conv_calls[i]);
        make_lstm_call(&lstm_calls[i]);
        make_structs_call(&structs_calls[i]);
    }
}
