/* ggml and llama.cpp. A ggml_tensor logs as a tensor, in C and C++, with its shape in NumPy's
 * order. The macros of <paramlog/values.h> read its values, quantized or not, from any backend.
 *
 * They read floats, integers and the quantized types, also transposed or permuted. ggml decodes a
 * quantized tensor, a piece at a time, and a type that it cannot decode, such as q8_K, gets error=.
 * A node with no rows is an empty tensor.
 *
 * A tensor in a GPU's buffer is copied whole to the host, with ggml_backend_tensor_get and malloc.
 * Weights that the CPU backend has repacked cannot be read back, and get error=; llama.cpp's
 * --no-repack leaves them readable. */
#ifndef PARAMLOG_GGML_H
#define PARAMLOG_GGML_H

#include <ggml-backend.h>
#include <paramlog/values.h>

#if PARAMLOG_LOGS_
#include <paramlog/detail/ggml_view.h>
#endif

/* Dumps each node of a graph, with its operation and its first two operands as op, a and b. Give
 * it to ggml_backend_sched_set_eval_callback, or to llama.cpp as its cb_eval. ggml then runs one
 * node at a time. With logging off it asks for no node, so the graph runs in one piece. */
static inline bool paramlog_dump_ggml_node(struct ggml_tensor *node, bool ask, void *user)
{
    (void)user;
    if (ask) {
        return PARAMLOG_LOGS_;
    }
    PARAMLOG_DUMP(node, PARAMLOG_NAMED("op", ggml_op_desc(node)), PARAMLOG_NAMED("a", node->src[0]),
                  PARAMLOG_NAMED("b", node->src[1]));
    return true;
}

/* Its name in programs that have had a header of their own for this. */
#define dump_ggml_node paramlog_dump_ggml_node

#endif
