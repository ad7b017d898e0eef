/* paramlog's fields for the loggers built on {fmt}. Each has a copy of its own, so the file that
 * includes this first defines PEER_FMT, its namespace, and PEER_COMPILE, its FMT_COMPILE.
 *
 * The format specification of a struct is its key: "{:input}" gives input.shape=... */
#ifndef BENCH_FMT_FORMATS_H
#define BENCH_FMT_FORMATS_H

#include "workloads.h"

#include <string_view>

#define SCALARS_FORMAT "layer={} size={} scale={}"
#define SCALARS_VALUES(c) (c)->layer, (c)->size, (c)->scale

#define STRUCTS_FORMAT "{} {} {}"
#define STRUCTS_VALUES(c) (c)->tile, (c)->product, (c)->schedule

#define CONV_FORMAT                                                                                \
    "{:input} {:weights} {:biases} {:output} {} {} {:act_info} enable_fast_math={} num_groups={}"
#define CONV_VALUES(c)                                                                             \
    *(c)->flat[0], *(c)->flat[1], *(c)->flat[2], *(c)->flat[3], (c)->conv_info, (c)->dilation,     \
        (c)->act_info, (c)->enable_fast_math, (c)->num_groups

#define LSTM_FORMAT                                                                                \
    "{:input} {:input_to_forget_weights} {:input_to_cell_weights} {:input_to_output_weights} "     \
    "{:recurrent_to_forget_weights} {:recurrent_to_cell_weights} {:recurrent_to_output_weights} "  \
    "{:forget_gate_bias} {:cell_bias} {:output_gate_bias} {:output_state_in} {:cell_state_in} "    \
    "{:scratch_buffer} {:output_state_out} {:cell_state_out} {:output} {} {:activation_info} "     \
    "cell_threshold={} projection_threshold={}"
#define LSTM_VALUES(c)                                                                             \
    *(c)->flat[0], *(c)->flat[1], *(c)->flat[2], *(c)->flat[3], *(c)->flat[4], *(c)->flat[5],      \
        *(c)->flat[6], *(c)->flat[7], *(c)->flat[8], *(c)->flat[9], *(c)->flat[10],                \
        *(c)->flat[11], *(c)->flat[12], *(c)->flat[13], *(c)->flat[14], *(c)->flat[15],            \
        (c)->flat_params, (c)->activation_info, (c)->cell_threshold, (c)->projection_threshold

struct keyed_formatter {
    std::string_view key;

    constexpr const char *parse(PEER_FMT::format_parse_context &context)
    {
        const char *end = context.begin();
        while (end != context.end() && *end != '}') {
            end++;
        }
        key = {context.begin(), static_cast<size_t>(end - context.begin())};
        return end;
    }
};

template <> struct PEER_FMT::formatter<tile> : keyed_formatter {
    template <class Context> auto format(const tile &t, Context &context) const
    {
        return PEER_FMT::format_to(context.out(),
                                   PEER_COMPILE("tile.x={} tile.y={} tile.width={} tile.height={}"),
                                   t.x, t.y, t.width, t.height);
    }
};

template <> struct PEER_FMT::formatter<product> : keyed_formatter {
    template <class Context> auto format(const product &p, Context &context) const
    {
        return PEER_FMT::format_to(
            context.out(),
            PEER_COMPILE("product.m={} product.n={} product.k={} product.alpha={} product.beta={} "
                         "product.transposed={}"),
            p.m, p.n, p.k, p.alpha, p.beta, p.transposed);
    }
};

template <> struct PEER_FMT::formatter<schedule> : keyed_formatter {
    template <class Context> auto format(const schedule &s, Context &context) const
    {
        return PEER_FMT::format_to(
            context.out(),
            PEER_COMPILE("schedule.threads={} schedule.rows={} schedule.columns={} "
                         "schedule.budget={}"),
            s.threads, s.rows, s.columns, s.budget);
    }
};

template <> struct PEER_FMT::formatter<flat_tensor> : keyed_formatter {
    template <class Context> auto format(const flat_tensor &t, Context &context) const
    {
        return PEER_FMT::format_to(
            context.out(),
            PEER_COMPILE("{}.shape={}x{}x{}x{} {}.dtype={} {}.layout={} {}.quantization.scale=[{}] "
                         "{}.quantization.offset=[{}] {}.quantization.axis={}"),
            key, t.shape[0], t.shape[1], t.shape[2], t.shape[3], key, dtype_name(t.dtype), key,
            layout_name(t.layout), key, t.scale, key, t.offset, key, t.axis);
    }
};

template <> struct PEER_FMT::formatter<paramlog_pad_stride_info> : keyed_formatter {
    template <class Context> auto format(const paramlog_pad_stride_info &p, Context &context) const
    {
        return PEER_FMT::format_to(
            context.out(),
            PEER_COMPILE("conv_info.stride_x={} conv_info.stride_y={} conv_info.pad_left={} "
                         "conv_info.pad_right={} conv_info.pad_top={} conv_info.pad_bottom={} "
                         "conv_info.round={}"),
            p.stride_x, p.stride_y, p.pad_left, p.pad_right, p.pad_top, p.pad_bottom,
            round_name(p.round));
    }
};

template <> struct PEER_FMT::formatter<paramlog_size2d> : keyed_formatter {
    template <class Context> auto format(const paramlog_size2d &size, Context &context) const
    {
        return PEER_FMT::format_to(context.out(),
                                   PEER_COMPILE("dilation.width={} dilation.height={}"), size.width,
                                   size.height);
    }
};

template <> struct PEER_FMT::formatter<paramlog_activation_layer_info> : keyed_formatter {
    template <class Context>
    auto format(const paramlog_activation_layer_info &a, Context &context) const
    {
        return PEER_FMT::format_to(
            context.out(), PEER_COMPILE("{}.activation={} {}.a={} {}.b={} {}.enabled={}"), key,
            activation_name(a.activation), key, a.a, key, a.b, key, a.enabled);
    }
};

template <> struct PEER_FMT::formatter<flat_lstm_params> : keyed_formatter {
    template <class Context> auto format(const flat_lstm_params &p, Context &context) const
    {
        static constexpr std::string_view keys[LSTM_PARAMS_TENSORS] = {
            "lstm_params.input_to_input_weights",   "lstm_params.recurrent_to_input_weights",
            "lstm_params.cell_to_input_weights",    "lstm_params.input_gate_bias",
            "lstm_params.cell_to_forget_weights",   "lstm_params.cell_to_output_weights",
            "lstm_params.projection_weights",       "lstm_params.projection_bias",
            "lstm_params.input_layer_norm_weights", "lstm_params.forget_layer_norm_weights",
            "lstm_params.cell_layer_norm_weights",  "lstm_params.output_layer_norm_weights"};
        for (int i = 0; i < LSTM_PARAMS_TENSORS; i++) {
            auto out = formatter<flat_tensor>{{keys[i]}}.format(p.tensors[i], context);
            *out++ = ' ';
            context.advance_to(out);
        }
        const float *scales = p.intermediate_scales;
        return PEER_FMT::format_to(
            context.out(),
            PEER_COMPILE(
                "lstm_params.cell_clip={} lstm_params.projection_clip={} "
                "lstm_params.input_intermediate_scale={} lstm_params.forget_intermediate_scale={} "
                "lstm_params.cell_intermediate_scale={} lstm_params.output_intermediate_scale={} "
                "lstm_params.hidden_state_zero={} lstm_params.hidden_state_scale={} "
                "lstm_params.has_peephole_opt={} lstm_params.has_projection={} "
                "lstm_params.has_cifg_opt={} lstm_params.use_layer_norm={}"),
            p.cell_clip, p.projection_clip, scales[0], scales[1], scales[2], scales[3],
            p.hidden_state_zero, p.hidden_state_scale, p.has_peephole_opt, p.has_projection,
            p.has_cifg_opt, p.use_layer_norm);
    }
};

#endif
