/* The inner loops, in a processor's vector instructions. Each takes as many elements from the front
 * as suit it and returns that number. The caller's portable loop does the rest. */
#ifndef PLG_VECTOR_H
#define PLG_VECTOR_H

#include "os/stack.h"
#include "tensor/number.h"

/* If an element is not finite, neither is `sum`, and the other members mean nothing. */
struct plg_sums {
    double shift;
    double sum, squares; /* of each element less `shift` */
    float min, max;
    size_t zeros;
};

/* Of at most 65536 bytes, each xored with `flip`. */
struct plg_byte_sums {
    uint8_t flip;
    uint8_t sought;
    uint8_t min, max;
    uint32_t sum, squares;
    uint32_t found; /* how many equal `sought` */
};

/* Where the next codes probably are, so that memory can deliver them while these are summed. */
struct plg_prefetch_hint {
    uintptr_t address;
    size_t code_size;
};

struct plg_vector_loops {
    /* Every processor adds in one order, and so does <paramlog/detail/cuda_kernel.h>. Element i
     * goes to lane i % 16, with its square fused. The lanes k, k + 4, k + 8 and k + 12 are joined
     * as (a + b) + (c + d), and so are the four results. */
    size_t (*add_up)(struct plg_sums *sums, const plg_f32 *values, size_t count,
                     struct plg_prefetch_hint ahead);
    size_t (*add_up_bytes)(struct plg_byte_sums *sums, const uint8_t *codes, size_t count);
    /* For e4m3fn, or else e5m2. A NaN may have any payload. */
    size_t (*widen_f8)(float *out, const uint8_t *codes, size_t count, bool is_e4m3fn);
    size_t (*widen_f16)(float *out, const plg_u16 *codes, size_t count);
    size_t (*widen_bf16)(float *out, const plg_u16 *codes, size_t count);
    size_t (*widen_bytes)(float *out, const uint8_t *codes, size_t count, bool is_signed);
    size_t (*rescale)(float *values, size_t count, float offset, float scale);
    /* Takes a whole block of XXH3, and scrambles the lanes. */
    void (*hash_block)(uint64_t lanes[8], const uint8_t *block, const uint8_t *key);
    /* The same for one or more blocks, given only what each adds to the lanes. */
    void (*hash_sums)(uint64_t lanes[8], const uint8_t *sums, size_t blocks, const uint8_t *key);
};

/* NULL if this processor has none. */
const struct plg_vector_loops *plg_vector_loops(void);

#if defined(__x86_64__) && PLG_OS_ALIGNS_STACK_FOR_AVX
#define PLG_HAS_AVX2_LOOPS
#elif defined(__aarch64__) && defined(__ARM_NEON) && defined(__AARCH64EL__)
#define PLG_HAS_NEON_LOOPS
#endif

#endif
