/* The arguments that every logger logs.
 *
 * paramlog gets its own types. Those hold pointers, which a logger that formats later must not
 * keep, so the peers get flat copies of the same values, made before the clock starts. Quill can
 * also start from the same objects as paramlog; see quill_objects.h. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <paramlog/conv.h>
#include <paramlog/lstm.h>
#include <paramlog/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls are timed in bursts, and go round a few bursts' worth of different arguments. */
#define BURST 20
#define CALLS (3 * BURST)

#define TENSOR_RANK 4
#define LSTM_TENSORS 16
#define LSTM_PARAMS_TENSORS 12

struct flat_tensor {
    int32_t rank;
    paramlog_data_type dtype;
    paramlog_data_layout layout;
    float scale;
    int32_t offset;
    int32_t axis;
    int64_t shape[PARAMLOG_MAX_RANK];
};

struct flat_lstm_params {
    struct flat_tensor tensors[LSTM_PARAMS_TENSORS];
    float cell_clip, projection_clip;
    float intermediate_scales[4];
    int32_t hidden_state_zero;
    float hidden_state_scale;
    bool has_peephole_opt, has_projection, has_cifg_opt, use_layer_norm;
};

struct scalars_call {
    int layer, size;
    double scale;
};

/* Types of a user's own, with no pointers. */
struct tile {
    int32_t x, y, width, height;
};

struct product {
    int64_t m, n, k;
    float alpha, beta;
    bool transposed;
};

struct schedule {
    uint32_t threads, rows, columns;
    double budget;
};

struct structs_call {
    struct tile tile;
    struct product product;
    struct schedule schedule;
};

struct conv_call {
    const paramlog_tensor_info *tensors[4];
    const struct flat_tensor *flat[4];
    paramlog_pad_stride_info conv_info;
    paramlog_size2d dilation;
    paramlog_activation_layer_info act_info;
    bool enable_fast_math;
    unsigned num_groups;
};

struct lstm_call {
    const paramlog_tensor *tensors[LSTM_TENSORS];
    const struct flat_tensor *flat[LSTM_TENSORS];
    paramlog_lstm_params params;
    struct flat_lstm_params flat_params;
    paramlog_activation_layer_info activation_info;
    float cell_threshold, projection_threshold;
};

extern struct scalars_call scalars_calls[CALLS];
extern struct structs_call structs_calls[CALLS];
extern struct conv_call conv_calls[CALLS];
extern struct lstm_call lstm_calls[CALLS];

void make_calls(void);

/* For the peers: the names of the enumerators that the calls use. */
static inline const char *dtype_name(paramlog_data_type dtype)
{
    return dtype == PARAMLOG_QASYMM8 ? "qasymm8" : "qsymm16";
}

static inline const char *layout_name(paramlog_data_layout layout)
{
    return layout == PARAMLOG_NHWC ? "nhwc" : "nchw";
}

static inline const char *round_name(paramlog_dimension_rounding_type round)
{
    return round == PARAMLOG_ROUND_FLOOR ? "floor" : "ceil";
}

static inline const char *activation_name(paramlog_activation_function activation)
{
    return activation == PARAMLOG_ACTIVATION_RELU ? "relu" : "bounded_relu";
}

#ifdef __cplusplus
}
#endif

#endif
