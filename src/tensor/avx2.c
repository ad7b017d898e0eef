#include "tensor/reader.h"
#include "tensor/xxh3.h"

#ifdef PLG_HAS_AVX2_LOOPS
#include <cpuid.h>
#include <immintrin.h>
#include <stdatomic.h>

/* Into the second level of cache, as the chunk at hand fills the first. */
#define AVX2_PREFETCH(address) __builtin_prefetch((const void *)(address), 0, 2)
#define WITH_AVX2 __attribute__((target("avx2,fma,f16c")))

static inline WITH_AVX2 __m128i avx2_load_16(const void *from)
{
    return _mm_loadu_si128(from);
}

static inline WITH_AVX2 __m256 avx2_load_32(const void *from)
{
    return _mm256_castsi256_ps(_mm256_loadu_si256(from));
}

static inline WITH_AVX2 void avx2_add_four(__m256d *sum, __m256d *squares, const void *from,
                                           __m256d one, __m256d shift)
{
    const __m256d x =
        _mm256_fmsub_pd(_mm256_cvtps_pd(_mm_castsi128_ps(avx2_load_16(from))), one, shift);
    *sum = _mm256_add_pd(*sum, x);
    *squares = _mm256_fmadd_pd(x, x, *squares);
}

static WITH_AVX2 size_t avx2_add_up(struct plg_sums *s, const plg_f32 *values, size_t count,
                                    struct plg_prefetch_hint ahead)
{
    /* Subtracting with a multiplication uses units that conversions and sums leave idle. */
    const __m256d one = _mm256_set1_pd(plg_opaque_copy(1)), shift = _mm256_set1_pd(s->shift);
    const __m256 zero = _mm256_setzero_ps();
    __m256d sum[4] = {{0}}, squares[4] = {{0}};
    __m256 min = _mm256_set1_ps(s->min), max = _mm256_set1_ps(s->max);
    __v8si zeros = {0};
    size_t at = 0;
    for (; at + 16 <= count; at += 16) {
        const __m256 a = avx2_load_32(values + at), b = avx2_load_32(values + at + 8);
        AVX2_PREFETCH(ahead.address + at * ahead.code_size);
        min = _mm256_min_ps(min, _mm256_min_ps(a, b));
        max = _mm256_max_ps(max, _mm256_max_ps(a, b));
        zeros -= (__v8si)_mm256_cmp_ps(a, zero, _CMP_EQ_OQ);
        zeros -= (__v8si)_mm256_cmp_ps(b, zero, _CMP_EQ_OQ);
        avx2_add_four(sum + 0, squares + 0, values + at, one, shift);
        avx2_add_four(sum + 1, squares + 1, values + at + 4, one, shift);
        avx2_add_four(sum + 2, squares + 2, values + at + 8, one, shift);
        avx2_add_four(sum + 3, squares + 3, values + at + 12, one, shift);
    }
    const __m256d sums = sum[0] + sum[1] + (sum[2] + sum[3]);
    const __m256d all_squares = squares[0] + squares[1] + (squares[2] + squares[3]);
    s->sum += sums[0] + sums[1] + (sums[2] + sums[3]);
    s->squares += all_squares[0] + all_squares[1] + (all_squares[2] + all_squares[3]);
    for (int i = 0; i < 8; i++) {
        s->min = min[i] < s->min ? min[i] : s->min;
        s->max = max[i] > s->max ? max[i] : s->max;
        s->zeros += (size_t)zeros[i];
    }
    return at;
}

static WITH_AVX2 size_t avx2_add_up_bytes(struct plg_byte_sums *s, const uint8_t *codes,
                                          size_t count)
{
    const __m256i flip = _mm256_set1_epi8((char)s->flip),
                  sought = _mm256_set1_epi8((char)s->sought);
    const __m256i zero = _mm256_setzero_si256();
    __m256i min = _mm256_set1_epi8(-1), max = zero, sum = zero, found = zero;
    __v8su squares = {0};
    size_t at = 0;
    for (; at + 32 <= count; at += 32) {
        const __m256i x = _mm256_loadu_si256((const void *)(codes + at)) ^ flip;
        const __m256i low = _mm256_unpacklo_epi8(x, zero), high = _mm256_unpackhi_epi8(x, zero);
        AVX2_PREFETCH((uintptr_t)(codes + at) + PLG_CHUNK_BYTES);
        min = _mm256_min_epu8(min, x);
        max = _mm256_max_epu8(max, x);
        sum += _mm256_sad_epu8(x, zero);
        found += _mm256_sad_epu8(_mm256_cmpeq_epi8(x, sought), zero); /* 255 for each */
        squares += (__v8su)_mm256_madd_epi16(low, low) + (__v8su)_mm256_madd_epi16(high, high);
    }
    s->sum += (uint32_t)(sum[0] + sum[1] + sum[2] + sum[3]);
    s->found += (uint32_t)(found[0] + found[1] + found[2] + found[3]) / 255;
    for (int i = 0; i < 8; i++) {
        s->squares += squares[i];
    }
    for (int i = 0; i < 32; i++) {
        s->min = ((__v32qu)min)[i] < s->min ? ((__v32qu)min)[i] : s->min;
        s->max = ((__v32qu)max)[i] > s->max ? ((__v32qu)max)[i] : s->max;
    }
    return at;
}

/* An e5m2 is the top of an f16. An e4m3fn, one bit further down, is an f16 that is 256 times too
 * small, except for its NaN. */
static WITH_AVX2 size_t avx2_widen_f8(float *out, const uint8_t *codes, size_t count,
                                      bool is_e4m3fn)
{
    const __m256 factor = _mm256_set1_ps(is_e4m3fn ? 256 : 1);
    size_t at = 0;
    for (; at + 16 <= count; at += 16) {
        const __v16hu wide = (__v16hu)_mm256_cvtepi8_epi16(avx2_load_16(codes + at));
        const __m256i halves =
            (__m256i)(is_e4m3fn ? (wide << 7 & 0xbf80) | (__v16hu)((wide & 0x7f) == 0x7f)
                                : wide << 8);
        _mm256_storeu_ps(out + at, _mm256_cvtph_ps(_mm256_castsi256_si128(halves)) * factor);
        _mm256_storeu_ps(out + at + 8,
                         _mm256_cvtph_ps(_mm256_extracti128_si256(halves, 1)) * factor);
    }
    return at;
}

static WITH_AVX2 size_t avx2_widen_f16(float *out, const plg_u16 *codes, size_t count)
{
    size_t at = 0;
    for (; at + 8 <= count; at += 8) {
        _mm256_storeu_ps(out + at, _mm256_cvtph_ps(avx2_load_16(codes + at)));
    }
    return at;
}

static WITH_AVX2 size_t avx2_widen_bf16(float *out, const plg_u16 *codes, size_t count)
{
    size_t at = 0;
    for (; at + 8 <= count; at += 8) {
        const __m256i wide = _mm256_cvtepu16_epi32(avx2_load_16(codes + at));
        _mm256_storeu_ps(out + at, _mm256_castsi256_ps(_mm256_slli_epi32(wide, 16)));
    }
    return at;
}

static WITH_AVX2 size_t avx2_widen_bytes(float *out, const uint8_t *codes, size_t count,
                                         bool is_signed)
{
    const __m256i kept_bits = _mm256_set1_epi32(is_signed ? -1 : 0xff);
    size_t at = 0;
    for (; at + 8 <= count; at += 8) {
        const __m256i wide = _mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)(codes + at)));
        _mm256_storeu_ps(out + at, _mm256_cvtepi32_ps(_mm256_and_si256(wide, kept_bits)));
    }
    return at;
}

static WITH_AVX2 size_t avx2_rescale(float *values, size_t count, float offset, float scale)
{
    size_t at = 0;
    for (; at + 8 <= count; at += 8) {
        _mm256_storeu_ps(values + at, (_mm256_loadu_ps(values + at) - offset) * scale);
    }
    return at;
}

static inline WITH_AVX2 __v4du avx2_load_words(const void *from)
{
    return (__v4du)_mm256_loadu_si256(from);
}

static inline WITH_AVX2 __v4du avx2_multiply_halves(__v4du x)
{
    return (__v4du)_mm256_mul_epu32((__m256i)x, (__m256i)(x >> 32));
}

/* Scrambles four lanes, and adds `next`. With a device's sums, the time of one scramble after
 * another is all that counts. So the upper half, which the shift by 47 leaves alone, does not wait
 * for it, and the empty statements keep the compiler from regrouping the rest. */
static inline WITH_AVX2 __v4du avx2_scramble(__v4du lanes, const uint8_t *key, __v4du next)
{
    /* Left to itself, gcc makes this product from a dozen shifts and sums. */
    const __m256i scrambler = _mm256_set1_epi64x(PLG_XXH3_SCRAMBLER);
    __v4du keyed = lanes ^ avx2_load_words(key);
    __v4du upper = (__v4du)_mm256_shuffle_epi32((__m256i)lanes, _MM_SHUFFLE(2, 3, 0, 1));
    __asm__("" : "+x"(keyed), "+x"(upper));
    __v4du low = (__v4du)_mm256_mul_epu32((__m256i)(keyed ^ lanes >> 47), scrambler) + next;
    __asm__("" : "+x"(low));
    upper ^= avx2_load_words(key) >> 32;
    return low + ((__v4du)_mm256_mul_epu32((__m256i)upper, scrambler) << 32);
}

/* Each lane also gets the words of its neighbour, which `words` has summed in their own places. */
static inline WITH_AVX2 void avx2_end_block(void *lanes, __v4du products, __v4du words,
                                            const uint8_t *key)
{
    const __v4du swapped = (__v4du)_mm256_shuffle_epi32((__m256i)words, _MM_SHUFFLE(1, 0, 3, 2));
    const __v4du sum = avx2_load_words(lanes) + products + swapped;
    _mm256_storeu_si256(lanes, (__m256i)avx2_scramble(sum, key, (__v4du){0}));
}

static WITH_AVX2 void avx2_hash_block(uint64_t lanes[8], const uint8_t *block, const uint8_t *key)
{
    __v4du products[2] = {{0}}, words[2] = {{0}};
#pragma GCC unroll 4
    for (size_t at = 0; at < PLG_XXH3_BLOCK; at += PLG_XXH3_STRIPE) {
        __v4du a = avx2_load_words(block + at), b = avx2_load_words(block + at + 32);
        __asm__("" : "+x"(a), "+x"(b)); /* or each is loaded twice */
        words[0] += a;
        words[1] += b;
        products[0] += avx2_multiply_halves(a ^ avx2_load_words(key + at / 8));
        products[1] += avx2_multiply_halves(b ^ avx2_load_words(key + at / 8 + 32));
    }
    avx2_end_block(lanes, products[0], words[0], key + 128);
    avx2_end_block(lanes + 4, products[1], words[1], key + 160);
}

static WITH_AVX2 void avx2_hash_sums(uint64_t lanes[8], const uint8_t *sums, size_t blocks,
                                     const uint8_t *key)
{
    __v4du low = avx2_load_words(lanes) + avx2_load_words(sums);
    __v4du high = avx2_load_words(lanes + 4) + avx2_load_words(sums + 32);
    for (size_t at = PLG_XXH3_STRIPE; at < blocks * PLG_XXH3_STRIPE; at += PLG_XXH3_STRIPE) {
        AVX2_PREFETCH((uintptr_t)sums + at + PLG_XXH3_SUMS_AHEAD);
        low = avx2_scramble(low, key + 128, avx2_load_words(sums + at));
        high = avx2_scramble(high, key + 160, avx2_load_words(sums + at + 32));
    }
    _mm256_storeu_si256((void *)lanes, (__m256i)avx2_scramble(low, key + 128, (__v4du){0}));
    _mm256_storeu_si256((void *)(lanes + 4), (__m256i)avx2_scramble(high, key + 160, (__v4du){0}));
}

static bool processor_has_avx2(void)
{
    const unsigned wanted = bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C, sse_and_avx_state = 6;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & wanted) != wanted) {
        return false;
    }
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & sse_and_avx_state) == sse_and_avx_state &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

const struct plg_vector_loops *plg_vector_loops(void)
{
    static const struct plg_vector_loops loops = {
        avx2_add_up,      avx2_add_up_bytes, avx2_widen_f8,   avx2_widen_f16, avx2_widen_bf16,
        avx2_widen_bytes, avx2_rescale,      avx2_hash_block, avx2_hash_sums};
    /* 0 until asked, which is slow in a virtual machine. Relaxed: every thread finds the same. */
    static atomic_int answer;
    if (!atomic_load_explicit(&answer, memory_order_relaxed)) {
        atomic_store_explicit(&answer, processor_has_avx2() ? 1 : -1, memory_order_relaxed);
    }
    return atomic_load_explicit(&answer, memory_order_relaxed) > 0 ? &loops : NULL;
}
#endif
