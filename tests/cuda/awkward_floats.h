/* Tensors on which a wrong order of sums, or a wrong reading of a float, shows. */
#ifndef TESTS_AWKWARD_FLOATS_H
#define TESTS_AWKWARD_FLOATS_H

#include <paramlog/data_type.h>
#include <stdint.h>
#include <string.h>

enum {
    AWKWARD_MODERATE,
    AWKWARD_ANY_BITS,
    AWKWARD_SUBNORMAL,
    AWKWARD_MASKED,     /* zeros of both signs, infinities, and some others */
    AWKWARD_NANS_FIRST, /* for more than a chunk */
    AWKWARD_NO_FINITE,
    AWKWARD_KINDS
};

/* The seed chooses the kind too. */
static inline void fill_awkwardly(unsigned char *out, size_t count, paramlog_data_type dtype,
                                  unsigned seed)
{
    const uint32_t sign = 0x80000000U, infinity = dtype == PARAMLOG_F16 ? 0x7c000000 : 0x7f800000;
    const unsigned kind = seed % AWKWARD_KINDS;
    uint64_t state = seed;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const uint32_t any = (uint32_t)(state >> 32), choice = (uint32_t)(state >> 24) % 8;
        uint32_t bits = (any & 0x9fffffff) | 0x20000000;
        if (kind == AWKWARD_ANY_BITS) {
            bits = any;
        } else if (kind == AWKWARD_SUBNORMAL) {
            bits = any & ~infinity;
        } else if (kind == AWKWARD_MASKED && choice < 6) {
            bits = (any & sign) | (choice < 3 ? infinity : 0);
        } else if (kind == AWKWARD_NO_FINITE || (kind == AWKWARD_NANS_FIRST && i < 5000)) {
            bits = any | infinity;
        }
        const uint16_t half = (uint16_t)(bits >> 16);
        if (dtype == PARAMLOG_F32) {
            memcpy(out + 4 * i, &bits, 4);
        } else {
            memcpy(out + 2 * i, &half, 2);
        }
    }
}

#endif
