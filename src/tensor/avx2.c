#include "tensor/reader.h"
#include "tensor/xxh3.h"

#ifdef PLG_HAS_AVX2_LOOPS
#include <cpuid.h>
#include <immintrin.h>
#include <stdatomic.h>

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

static WITH_AVX2 size_t avx2_add_up(struct plg_sums *s, const plg_f32 *values, size_t count)
{
    /* Subtracting with a multiplication uses units that conversions and sums leave idle. */
    const __m256d one = _mm256_set1_pd(plg_settled(1)), shift = _mm256_set1_pd(s->shift);
    const __m256 zero = _mm256_setzero_ps();
    __m256d sum[4] = {{0}}, squares[4] = {{0}};
    __m256 min = _mm256_set1_ps(s->min), max = _mm256_set1_ps(s->max);
    __v8si zeros = {0};
    size_t at = 0;
    for (; at + 16 <= count; at += 16) {
        const __m256 a = avx2_load_32(values + at), b = avx2_load_32(values + at + 8);
        __builtin_prefetch((const void *)((uintptr_t)(values + at) + PLG_CHUNK * sizeof *values));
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

/* Each lane also gets the words of its neighbour, which `words` has summed in their own places. */
static inline WITH_AVX2 void avx2_end_block(void *lanes, __v4du products, __v4du words,
                                            const uint8_t *key)
{
    const __v4du swapped = (__v4du)_mm256_shuffle_epi32((__m256i)words, _MM_SHUFFLE(1, 0, 3, 2));
    const __v4du sum = avx2_load_words(lanes) + products + swapped;
    _mm256_storeu_si256(lanes,
                        (__m256i)((sum ^ sum >> 47 ^ avx2_load_words(key)) * PLG_XXH3_SCRAMBLER));
}

static WITH_AVX2 void avx2_hash_block(uint64_t lanes[8], const uint8_t *block, const uint8_t *key)
{
    __v4du products[2] = {{0}}, words[2] = {{0}};
    for (size_t at = 0; at < PLG_XXH3_BLOCK; at += PLG_XXH3_STRIPE) {
        const __v4du a = avx2_load_words(block + at), b = avx2_load_words(block + at + 32);
        words[0] += a;
        words[1] += b;
        products[0] += avx2_multiply_halves(a ^ avx2_load_words(key + at / 8));
        products[1] += avx2_multiply_halves(b ^ avx2_load_words(key + at / 8 + 32));
    }
    avx2_end_block(lanes, products[0], words[0], key + 128);
    avx2_end_block(lanes + 4, products[1], words[1], key + 160);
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
    static const struct plg_vector_loops loops = {avx2_add_up,     avx2_widen_f16,
                                                  avx2_widen_bf16, avx2_widen_bytes,
                                                  avx2_rescale,    avx2_hash_block};
    /* 0 until asked, which is slow in a virtual machine. Relaxed: every thread finds the same. */
    static atomic_int answer;
    if (!atomic_load_explicit(&answer, memory_order_relaxed)) {
        atomic_store_explicit(&answer, processor_has_avx2() ? 1 : -1, memory_order_relaxed);
    }
    return atomic_load_explicit(&answer, memory_order_relaxed) > 0 ? &loops : NULL;
}
#endif
