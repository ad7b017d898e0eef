/* What the library and the kernel of <paramlog/cuda.h> pass each other. It is part of the binary
 * interface.
 *
 * The kernel reduces each chunk of a tensor to a digest, a sixteenth of its size, from which the
 * host gets the very figures that it would get from the elements. */
#ifndef PARAMLOG_DETAIL_DIGEST_H
#define PARAMLOG_DETAIL_DIGEST_H

#include <stdint.h>

enum {
    PARAMLOG_DIGEST_ELEMENTS_ = 4096, /* in a chunk */
    PARAMLOG_DIGEST_THREADS_ = 128,   /* in a block, which takes one chunk */
    PARAMLOG_DIGEST_KEY_WORDS_ = 23
};

/* The first five members are of the finite elements, if there is one. Eight words follow the struct
 * for each KiB of the chunk: what that KiB adds to the lanes of XXH3. */
struct paramlog_digest_ {
    double shift;        /* the first finite element */
    double sum, squares; /* of each element less `shift` */
    float min, max;
    uint64_t nans, infinities, zeros;
    uint64_t first_nan; /* its index in the chunk */
};

/* The kernel's one argument. */
struct paramlog_digest_job_ {
    const unsigned char *codes; /* whole chunks, side by side */
    uint64_t *digests;
    int dtype; /* PARAMLOG_F32, PARAMLOG_F16 or PARAMLOG_BF16 */
    unsigned code_size;
    uint64_t key[PARAMLOG_DIGEST_KEY_WORDS_]; /* the start of XXH3's secret */
};

#endif
