/* Reads a tensor's elements in logical order, a chunk at a time. */
#ifndef PLG_READER_H
#define PLG_READER_H

#include "os/sizes.h"
#include "tensor/dtype.h"
#include "tensor/geometry.h"
#include "tensor/vector.h"
#include "tensor/window.h"

#include <paramlog/detail/digest.h>

/* In bytes, and in elements of the widest type. */
#define PLG_CHUNK_BYTES PLG_FULL_OR_SMALL(16384, PARAMLOG_TENSOR_CHUNK)
#define PLG_CHUNK (PLG_CHUNK_BYTES / 8)

/* A device that does most of the work of statistics itself, from the first element on. */
struct plg_digester {
    /* Gives the digests of the next chunks, side by side and valid until the next call, and returns
     * how many. It returns 0 once, and leaves at least a stripe of the hash undigested. */
    size_t (*next)(struct plg_digester *digester, const unsigned char **digests);
    const unsigned char *rest; /* after that: the codes of all other elements, or NULL */
};

static inline size_t plg_digest_size(size_t code_size)
{
    return sizeof(struct paramlog_digest_) + PARAMLOG_DIGEST_ELEMENTS_ * code_size / 16;
}

struct plg_reader {
    const paramlog_tensor *tensor;
    const unsigned char *data;
    struct plg_window *window;     /* if set, the elements come through it */
    struct plg_digester *digester; /* may be NULL */
    const struct plg_dtype *type;
    const struct plg_vector_loops *vector; /* may be NULL */
    struct plg_geometry geometry;
    uint8_t stored_bits; /* those of the type, unless each element is padded to a byte */
    size_t code_size;
    enum plg_domain domain;
    bool quantized;
    int64_t channels;    /* of the quantization: 1 if it is per tensor */
    int64_t channel_run; /* elements in a row that share one */
    /* Why a read has failed, or NULL. From then on all codes are zero, and mean nothing. */
    const char *error;
    int64_t hooked_first;   /* where the piece of the read hook in `codes` starts, or -1 */
    paramlog_tensor spread; /* what `tensor` points to if the lanes have become a dimension */
    int64_t spread_strides[PARAMLOG_MAX_RANK];
    uint32_t widened[256];
    _Alignas(64) union plg_number codes[PLG_CHUNK], values[PLG_CHUNK];
};

/* Each returns NULL, or why the tensor cannot be read. Neither touches the data. */
const char *plg_open_tensor(struct plg_reader *reader, const paramlog_tensor *tensor);
const char *plg_attach_data(struct plg_reader *reader, const void *data);

/* The bytes before the data pointer, and from it, that hold elements. */
uint64_t plg_bytes_behind(const struct plg_reader *reader);
uint64_t plg_bytes_ahead(const struct plg_reader *reader);

/* Elements as stored, side by side and valid until the next call. A bool is 0 or 1, and an element
 * of under 8 bits fills a byte, with its sign if it is an integer. They must all lie in one
 * chunk, where chunks follow each other from element 0. Check the reader's `error` afterwards. */
const void *plg_read_codes(struct plg_reader *reader, int64_t first, size_t count);

/* The real values of those codes, in the reader's domain. Both must fit in PLG_CHUNK_BYTES. */
const void *plg_decode(struct plg_reader *reader, const void *codes, int64_t first, size_t count);

/* The size of the chunk that starts at `first`. */
static inline size_t plg_chunk_at(const struct plg_reader *reader, int64_t first, int64_t most)
{
    const int64_t left = reader->geometry.count - first;
    return (size_t)(left < most ? left : most);
}

#endif
