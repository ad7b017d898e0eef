#include "tensor/xxh3.h"

#include "text/product.h"

#define XXH3_SMALL_2 UINT64_C(0x85ebca77)
#define XXH3_SMALL_3 UINT64_C(0xc2b2ae3d)
#define XXH3_PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define XXH3_PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define XXH3_PRIME_3 UINT64_C(0x165667b19e3779f9)
#define XXH3_PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define XXH3_PRIME_5 UINT64_C(0x27d4eb2f165667c5)
#define XXH3_MIXER_1 UINT64_C(0x165667919e3779f9)
#define XXH3_MIXER_2 UINT64_C(0x9fb21c651e98df25)

/* The specification's default "secret", which is public. */
static const unsigned char xxh3_key[192] = {
    0xb8, 0xfe, 0x6c, 0x39, 0x23, 0xa4, 0x4b, 0xbe, 0x7c, 0x01, 0x81, 0x2c, 0xf7, 0x21, 0xad, 0x1c,
    0xde, 0xd4, 0x6d, 0xe9, 0x83, 0x90, 0x97, 0xdb, 0x72, 0x40, 0xa4, 0xa4, 0xb7, 0xb3, 0x67, 0x1f,
    0xcb, 0x79, 0xe6, 0x4e, 0xcc, 0xc0, 0xe5, 0x78, 0x82, 0x5a, 0xd0, 0x7d, 0xcc, 0xff, 0x72, 0x21,
    0xb8, 0x08, 0x46, 0x74, 0xf7, 0x43, 0x24, 0x8e, 0xe0, 0x35, 0x90, 0xe6, 0x81, 0x3a, 0x26, 0x4c,
    0x3c, 0x28, 0x52, 0xbb, 0x91, 0xc3, 0x00, 0xcb, 0x88, 0xd0, 0x65, 0x8b, 0x1b, 0x53, 0x2e, 0xa3,
    0x71, 0x64, 0x48, 0x97, 0xa2, 0x0d, 0xf9, 0x4e, 0x38, 0x19, 0xef, 0x46, 0xa9, 0xde, 0xac, 0xd8,
    0xa8, 0xfa, 0x76, 0x3f, 0xe3, 0x9c, 0x34, 0x3f, 0xf9, 0xdc, 0xbb, 0xc7, 0xc7, 0x0b, 0x4f, 0x1d,
    0x8a, 0x51, 0xe0, 0x4b, 0xcd, 0xb4, 0x59, 0x31, 0xc8, 0x9f, 0x7e, 0xc9, 0xd9, 0x78, 0x73, 0x64,
    0xea, 0xc5, 0xac, 0x83, 0x34, 0xd3, 0xeb, 0xc3, 0xc5, 0x81, 0xa0, 0xff, 0xfa, 0x13, 0x63, 0xeb,
    0x17, 0x0d, 0xdd, 0x51, 0xb7, 0xf0, 0xda, 0x49, 0xd3, 0x16, 0x55, 0x26, 0x29, 0xd4, 0x68, 0x9e,
    0x2b, 0x16, 0xbe, 0x58, 0x7d, 0x47, 0xa1, 0xfc, 0x8f, 0xf8, 0xb8, 0xd1, 0x7a, 0xd0, 0x31, 0xce,
    0x45, 0xcb, 0x3a, 0x8f, 0x95, 0x16, 0x04, 0x28, 0xaf, 0xd7, 0xfb, 0xca, 0xbb, 0x4b, 0x40, 0x7e};

static inline uint64_t xxh3_load(const unsigned char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

static inline uint64_t xxh3_xor(const unsigned char *a, const unsigned char *b)
{
    return xxh3_load(a, 8) ^ xxh3_load(b, 8);
}

/* The two halves of the 128-bit product, xored. */
static uint64_t xxh3_fold(uint64_t a, uint64_t b)
{
    const struct plg_product product = plg_multiply_in_full(a, b);
    return product.low ^ product.high;
}

static uint64_t xxh3_avalanche(uint64_t h)
{
    h = (h ^ h >> 37) * XXH3_MIXER_1;
    return h ^ h >> 32;
}

static uint64_t xxh3_up_to_3(const unsigned char *in, size_t size)
{
    uint64_t h = xxh3_xor(xxh3_key + 56, xxh3_key + 64);
    if (size) {
        h = in[size - 1] | size << 8 | (uint32_t)in[0] << 16 | (uint32_t)in[size / 2] << 24;
        h ^= xxh3_load(xxh3_key, 4) ^ xxh3_load(xxh3_key + 4, 4);
    }
    h = (h ^ h >> 33) * XXH3_PRIME_2;
    h = (h ^ h >> 29) * XXH3_PRIME_3;
    return h ^ h >> 32;
}

static uint64_t xxh3_up_to_8(const unsigned char *in, size_t size)
{
    uint64_t h = xxh3_load(in + size - 4, 4) | xxh3_load(in, 4) << 32;
    h ^= xxh3_xor(xxh3_key + 8, xxh3_key + 16);
    h = (h ^ (h << 49 | h >> 15) ^ (h << 24 | h >> 40)) * XXH3_MIXER_2;
    h = (h ^ ((h >> 35) + size)) * XXH3_MIXER_2;
    return h ^ h >> 28;
}

static uint64_t xxh3_up_to_16(const unsigned char *in, size_t size)
{
    const uint64_t low = xxh3_load(in, 8) ^ xxh3_xor(xxh3_key + 24, xxh3_key + 32);
    const uint64_t high = xxh3_load(in + size - 8, 8) ^ xxh3_xor(xxh3_key + 40, xxh3_key + 48);
    return xxh3_avalanche(size + __builtin_bswap64(low) + high + xxh3_fold(low, high));
}

static uint64_t xxh3_mix_16(const unsigned char *in, size_t key_at)
{
    return xxh3_fold(xxh3_xor(in, xxh3_key + key_at), xxh3_xor(in + 8, xxh3_key + key_at + 8));
}

static uint64_t xxh3_up_to_128(const unsigned char *in, size_t size)
{
    uint64_t h = size * XXH3_PRIME_1;
    for (size_t at = 0; 2 * at < size; at += 16) {
        h += xxh3_mix_16(in + at, 2 * at) + xxh3_mix_16(in + size - at - 16, 2 * at + 16);
    }
    return xxh3_avalanche(h);
}

static uint64_t xxh3_up_to_240(const unsigned char *in, size_t size)
{
    uint64_t h = size * XXH3_PRIME_1;
    for (size_t at = 0; at < 128; at += 16) {
        h += xxh3_mix_16(in + at, at);
    }
    h = xxh3_avalanche(h);
    for (size_t at = 128; at + 16 <= size; at += 16) {
        h += xxh3_mix_16(in + at, at - 128 + 3);
    }
    return xxh3_avalanche(h + xxh3_mix_16(in + size - 16, 119));
}

static void xxh3_add_stripes(uint64_t lanes[8], const unsigned char *in, size_t stripes,
                             const unsigned char *key)
{
    for (; stripes; stripes--, in += PLG_XXH3_STRIPE, key += 8) {
        for (size_t i = 0; i < 8; i++) {
            const uint64_t keyed = xxh3_xor(in + 8 * i, key + 8 * i);
            lanes[i ^ 1] += xxh3_load(in + 8 * i, 8);
            lanes[i] += (uint32_t)keyed * (keyed >> 32);
        }
    }
}

void plg_start_xxh3(struct plg_xxh3 *hash, const struct plg_vector_loops *vector)
{
    *hash =
        (struct plg_xxh3){.vector = vector,
                          .lanes = {XXH3_SMALL_3, XXH3_PRIME_1, XXH3_PRIME_2, XXH3_PRIME_3,
                                    XXH3_PRIME_4, XXH3_SMALL_2, XXH3_PRIME_5, PLG_XXH3_SCRAMBLER}};
}

void plg_add_xxh3(struct plg_xxh3 *hash, const void *data, size_t size)
{
    const unsigned char *in = data;
    uint64_t *lanes = hash->lanes;
    for (size_t at = 0; at < size; at += PLG_XXH3_BLOCK) {
        if (hash->vector) {
            hash->vector->hash_block(lanes, in + at, xxh3_key);
        } else {
            xxh3_add_stripes(lanes, in + at, PLG_XXH3_BLOCK / PLG_XXH3_STRIPE, xxh3_key);
            for (size_t i = 0; i < 8; i++) {
                lanes[i] ^= lanes[i] >> 47 ^ xxh3_load(xxh3_key + 128 + 8 * i, 8);
                lanes[i] *= PLG_XXH3_SCRAMBLER;
            }
        }
    }
    if (size) {
        memcpy(hash->recent, in + size - PLG_XXH3_STRIPE, PLG_XXH3_STRIPE);
    }
    hash->length += size;
}

void plg_add_xxh3_sums(struct plg_xxh3 *hash, const void *sums, size_t blocks)
{
    hash->vector->hash_sums(hash->lanes, sums, blocks, xxh3_key);
    hash->length += blocks * PLG_XXH3_BLOCK;
}

const void *plg_xxh3_key(void)
{
    return xxh3_key;
}

uint64_t plg_finish_xxh3(struct plg_xxh3 *hash, const void *data, size_t size)
{
    const unsigned char *in = data;
    const uint64_t length = hash->length + size;
    if (length <= 240) {
        return size <= 3     ? xxh3_up_to_3(in, size)
               : size <= 8   ? xxh3_up_to_8(in, size)
               : size <= 16  ? xxh3_up_to_16(in, size)
               : size <= 128 ? xxh3_up_to_128(in, size)
                             : xxh3_up_to_240(in, size);
    }
    const size_t whole = (size - 1) / PLG_XXH3_BLOCK * PLG_XXH3_BLOCK, rest = size - whole;
    plg_add_xxh3(hash, in, whole);
    xxh3_add_stripes(hash->lanes, in + whole, (rest - 1) / PLG_XXH3_STRIPE, xxh3_key);
    /* The last stripe overlaps those before it, which may have come in an earlier piece. */
    const size_t fresh = rest < PLG_XXH3_STRIPE ? rest : PLG_XXH3_STRIPE;
    memcpy(hash->recent + PLG_XXH3_STRIPE, in + size - fresh, fresh);
    xxh3_add_stripes(hash->lanes, hash->recent + fresh, 1, xxh3_key + 121);
    uint64_t h = length * XXH3_PRIME_1;
    for (size_t i = 0; i < 8; i += 2) {
        h += xxh3_fold(hash->lanes[i] ^ xxh3_load(xxh3_key + 11 + 8 * i, 8),
                       hash->lanes[i + 1] ^ xxh3_load(xxh3_key + 19 + 8 * i, 8));
    }
    return xxh3_avalanche(h);
}
