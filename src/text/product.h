/* The 128-bit product of two 64-bit numbers. */
#ifndef PLG_PRODUCT_H
#define PLG_PRODUCT_H

#include <stdint.h>

struct plg_product {
    uint64_t low, high;
};

static inline struct plg_product plg_multiply_in_full(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    __extension__ const unsigned __int128 product = (unsigned __int128)a * b;
    return (struct plg_product){(uint64_t)product, (uint64_t)(product >> 64)};
#else
    const uint64_t bottom = (a & UINT32_MAX) * (b & UINT32_MAX);
    const uint64_t left = (a >> 32) * (b & UINT32_MAX) + (bottom >> 32);
    const uint64_t right = (a & UINT32_MAX) * (b >> 32) + (left & UINT32_MAX);
    return (struct plg_product){a * b, (a >> 32) * (b >> 32) + (left >> 32) + (right >> 32)};
#endif
}

#endif
