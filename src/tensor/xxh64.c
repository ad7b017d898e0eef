#include "tensor/xxh64.h"

#include <string.h>

#define XXH64_PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define XXH64_PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define XXH64_PRIME_3 UINT64_C(0x165667b19e3779f9)
#define XXH64_PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define XXH64_PRIME_5 UINT64_C(0x27d4eb2f165667c5)

static inline uint64_t xxh64_rotate(uint64_t x, int bits)
{
    return x << bits | x >> (64 - bits);
}

static inline uint64_t xxh64_load(const unsigned char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline uint64_t xxh64_round(uint64_t lane, uint64_t input)
{
    return xxh64_rotate(lane + input * XXH64_PRIME_2, 31) * XXH64_PRIME_1;
}

void plg_start_xxh64(struct plg_xxh64 *hash)
{
    *hash = (struct plg_xxh64){
        .lanes = {XXH64_PRIME_1 + XXH64_PRIME_2, XXH64_PRIME_2, 0, 0 - XXH64_PRIME_1}};
}

void plg_add_xxh64(struct plg_xxh64 *hash, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t a = hash->lanes[0], b = hash->lanes[1], c = hash->lanes[2], d = hash->lanes[3];
    hash->length += size;
    for (; size >= PLG_XXH64_STRIPE; size -= PLG_XXH64_STRIPE, bytes += PLG_XXH64_STRIPE) {
        a = xxh64_round(a, xxh64_load(bytes, 8));
        b = xxh64_round(b, xxh64_load(bytes + 8, 8));
        c = xxh64_round(c, xxh64_load(bytes + 16, 8));
        d = xxh64_round(d, xxh64_load(bytes + 24, 8));
    }
    memcpy(hash->lanes, (const uint64_t[]){a, b, c, d}, sizeof hash->lanes);
    memcpy(hash->tail, bytes, size);
}

uint64_t plg_finish_xxh64(const struct plg_xxh64 *hash)
{
    const uint64_t *lanes = hash->lanes;
    uint64_t h = XXH64_PRIME_5;
    if (hash->length >= PLG_XXH64_STRIPE) {
        h = xxh64_rotate(lanes[0], 1) + xxh64_rotate(lanes[1], 7) + xxh64_rotate(lanes[2], 12) +
            xxh64_rotate(lanes[3], 18);
        for (int i = 0; i < 4; i++) {
            h = (h ^ xxh64_round(0, lanes[i])) * XXH64_PRIME_1 + XXH64_PRIME_4;
        }
    }
    h += hash->length;
    const unsigned char *bytes = hash->tail, *end = bytes + hash->length % PLG_XXH64_STRIPE;
    for (; end - bytes >= 8; bytes += 8) {
        h ^= xxh64_round(0, xxh64_load(bytes, 8));
        h = xxh64_rotate(h, 27) * XXH64_PRIME_1 + XXH64_PRIME_4;
    }
    for (; end - bytes >= 4; bytes += 4) {
        h ^= xxh64_load(bytes, 4) * XXH64_PRIME_1;
        h = xxh64_rotate(h, 23) * XXH64_PRIME_2 + XXH64_PRIME_3;
    }
    for (; bytes < end; bytes++) {
        h = xxh64_rotate(h ^ *bytes * XXH64_PRIME_5, 11) * XXH64_PRIME_1;
    }
    h = (h ^ h >> 33) * XXH64_PRIME_2;
    h = (h ^ h >> 29) * XXH64_PRIME_3;
    return h ^ h >> 32;
}
