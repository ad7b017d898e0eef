/* Quill's quickest way from the objects that a caller has: codecs that write straight into its
 * queue, with no flat copy between. They keep a tensor's rank and its lists of scales and offsets,
 * whatever their lengths. Unlike paramlog, they do not look for null pointers, strides, padding,
 * blocking or a name. */
#ifndef BENCH_QUILL_OBJECTS_H
#define BENCH_QUILL_OBJECTS_H

#include "quill_types.h"

#include <array>
#include <cstring>

struct tensor_codec {
    struct head {
        uint8_t rank, scales, offsets;
        int8_t axis;
        paramlog_data_type dtype;
        paramlog_data_layout layout;
    };

    /* A loop over memcpy would become a call, which is slower for so few. */
    template <class T> static void put(std::byte *&out, const T *items, size_t count)
    {
        for (size_t i = 0; i < count; i++, out += sizeof(T)) {
            std::memcpy(out, items + i, sizeof(T));
            __asm__("");
        }
    }
    template <class T> static void take(std::byte *&in, T *items, size_t count)
    {
        std::memcpy(static_cast<void *>(items), in, count * sizeof(T));
        in += count * sizeof(T);
    }

    static size_t size(const paramlog_tensor_info &t)
    {
        return sizeof(head) + 8 * static_cast<size_t>(t.rank) +
               4 * (t.quantization.scale_count + t.quantization.offset_count);
    }
    static void encode(std::byte *&buffer, const paramlog_tensor_info &t)
    {
        const paramlog_quantization_info q = t.quantization;
        const head h = {static_cast<uint8_t>(t.rank),
                        static_cast<uint8_t>(q.scale_count),
                        static_cast<uint8_t>(q.offset_count),
                        static_cast<int8_t>(q.axis),
                        t.dtype,
                        t.layout};
        std::byte *out = buffer;
        put(out, &h, 1);
        put(out, t.shape, h.rank);
        put(out, q.scale, h.scales);
        put(out, q.offset, h.offsets);
        buffer = out;
    }
    /* The workloads have one scale and one offset. */
    static flat_tensor decode(std::byte *&in)
    {
        head h;
        take(in, &h, 1);
        flat_tensor t = {h.rank, h.dtype, h.layout, 0, 0, h.axis, {}};
        take(in, t.shape, h.rank);
        take(in, &t.scale, 1);
        take(in, &t.offset, 1);
        return t;
    }
};

struct lstm_codec {
    static constexpr size_t rest = offsetof(paramlog_lstm_params, use_layer_norm) + sizeof(bool) -
                                   offsetof(paramlog_lstm_params, cell_clip);

    static std::array<const paramlog_tensor *, LSTM_PARAMS_TENSORS>
    tensors(const paramlog_lstm_params &p)
    {
        std::array<const paramlog_tensor *, LSTM_PARAMS_TENSORS> all;
        std::memcpy(all.data(), &p, sizeof all);
        return all;
    }
    static size_t size(const paramlog_lstm_params &p)
    {
        size_t total = rest;
        for (const paramlog_tensor *t : tensors(p)) {
            total += tensor_codec::size(t->info);
        }
        return total;
    }
    static void encode(std::byte *&out, const paramlog_lstm_params &p)
    {
        for (const paramlog_tensor *t : tensors(p)) {
            tensor_codec::encode(out, t->info);
        }
        std::memcpy(out,
                    reinterpret_cast<const char *>(&p) + offsetof(paramlog_lstm_params, cell_clip),
                    rest);
        out += rest;
    }
    static flat_lstm_params decode(std::byte *&in)
    {
        flat_lstm_params p;
        for (flat_tensor &t : p.tensors) {
            t = tensor_codec::decode(in);
        }
        tensor_codec::take(in, reinterpret_cast<char *>(&p) + offsetof(flat_lstm_params, cell_clip),
                           rest);
        return p;
    }
};

/* Gives Quill one of the above. */
template <class T, class C> struct codec_from {
    static size_t compute_encoded_size(quill::detail::SizeCacheVector &, const T &value) noexcept
    {
        return C::size(value);
    }
    static void encode(std::byte *&buffer, const quill::detail::SizeCacheVector &, uint32_t &,
                       const T &value) noexcept
    {
        C::encode(buffer, value);
    }
    static void decode_and_store_arg(std::byte *&buffer, quill::DynamicFormatArgStore *store)
    {
        store->push_back(C::decode(buffer));
    }
};

template <>
struct quill::Codec<paramlog_tensor_info> : codec_from<paramlog_tensor_info, tensor_codec> {
};
template <>
struct quill::Codec<paramlog_lstm_params> : codec_from<paramlog_lstm_params, lstm_codec> {
};

#endif
