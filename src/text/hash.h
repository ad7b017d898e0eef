/* A 64-bit hash for tables inside the process. */
#ifndef PLG_HASH_H
#define PLG_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t plg_hash(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t hash = size + 1;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < 8 ? size - at : 8);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
        hash ^= hash >> 32;
    }
    return hash;
}

#endif
