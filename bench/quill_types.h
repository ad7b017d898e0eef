/* What a file needs to log the workloads with Quill: the structs are copied as they are, and are
 * formatted on its backend thread. */
#ifndef BENCH_QUILL_TYPES_H
#define BENCH_QUILL_TYPES_H

#include <quill/LogMacros.h>
#include <quill/Logger.h>
#include <quill/TriviallyCopyableCodec.h>
#include <quill/bundled/fmt/compile.h>

#define PEER_FMT fmtquill
#define PEER_COMPILE FMTQUILL_COMPILE
#include "fmt_formats.h"

#define COPY_AS_IS(T)                                                                              \
    template <> struct quill::Codec<T> : quill::TriviallyCopyableTypeCodec<T> {                    \
    }
COPY_AS_IS(tile);
COPY_AS_IS(product);
COPY_AS_IS(schedule);
COPY_AS_IS(flat_tensor);
COPY_AS_IS(flat_lstm_params);
COPY_AS_IS(paramlog_pad_stride_info);
COPY_AS_IS(paramlog_size2d);
COPY_AS_IS(paramlog_activation_layer_info);

#endif
