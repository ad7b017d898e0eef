#include "tool/diff/sums.h"

#include "tensor/vector.h"

#include <math.h>

#ifdef PLG_HAS_AVX2_LOOPS
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2,fma")))
enum { LANES = 8 };

static inline WITH_AVX2 double sum_of(__m256 lanes)
{
    __m128 four = _mm_add_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
    four = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return (double)_mm_cvtss_f32(_mm_add_ss(four, _mm_movehdup_ps(four)));
}

static inline WITH_AVX2 double largest_of(__m256 lanes)
{
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
    four = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return (double)_mm_cvtss_f32(_mm_max_ss(four, _mm_movehdup_ps(four)));
}

static WITH_AVX2 struct plg_error_sums sum_with_avx2(const float *good, const float *bad,
                                                     size_t count)
{
    const __m256 zero = _mm256_setzero_ps(), sign = _mm256_set1_ps(-0.0F);
    __m256 good_squares = zero, bad_squares = zero, error_squares = zero, products = zero;
    __m256 largest_good = zero, largest_error = zero, lowest = zero, highest = zero;
    __m256 good_fourths = zero, error_fourths = zero;
    __m256i unequal = _mm256_setzero_si256();
    for (size_t i = 0; i < count; i += LANES) {
        const __m256 g = _mm256_loadu_ps(good + i), b = _mm256_loadu_ps(bad + i);
        const __m256 error = _mm256_sub_ps(b, g);
        const __m256 g_squared = _mm256_mul_ps(g, g), error_squared = _mm256_mul_ps(error, error);
        good_squares = _mm256_add_ps(g_squared, good_squares);
        bad_squares = _mm256_fmadd_ps(b, b, bad_squares);
        error_squares = _mm256_add_ps(error_squared, error_squares);
        products = _mm256_fmadd_ps(g, b, products);
        good_fourths = _mm256_fmadd_ps(g_squared, g_squared, good_fourths);
        error_fourths = _mm256_fmadd_ps(error_squared, error_squared, error_fourths);
        largest_good = _mm256_max_ps(largest_good, _mm256_andnot_ps(sign, g));
        largest_error = _mm256_max_ps(largest_error, _mm256_andnot_ps(sign, error));
        lowest = _mm256_min_ps(lowest, b);
        highest = _mm256_max_ps(highest, b);
        /* A comparison that holds gives -1. */
        unequal = _mm256_sub_epi32(unequal, _mm256_castps_si256(_mm256_cmp_ps(g, b, _CMP_NEQ_UQ)));
    }
    return (struct plg_error_sums){sum_of(good_squares),
                                   sum_of(bad_squares),
                                   sum_of(error_squares),
                                   sum_of(products),
                                   sum_of(good_fourths),
                                   sum_of(error_fourths),
                                   largest_of(largest_good),
                                   largest_of(largest_error),
                                   -largest_of(_mm256_xor_ps(lowest, sign)),
                                   largest_of(highest),
                                   (uint64_t)sum_of(_mm256_cvtepi32_ps(unequal))};
}

/* Whether a float holds the powers of numbers near this one. */
static bool is_zero_or_above(double magnitude, double least)
{
    return magnitude == 0 || magnitude > least;
}

bool plg_sum_quickly(struct plg_error_sums *sums, const float *good, const float *bad, size_t count)
{
    if (count % LANES || !plg_vector_loops()) {
        return false;
    }
    *sums = sum_with_avx2(good, bad, count);
    return isfinite(sums->good_fourths + sums->bad_squares + sums->error_fourths) &&
           is_zero_or_above(sums->largest_good, 1e-8) &&
           is_zero_or_above(sums->largest_error, 1e-15) &&
           is_zero_or_above(sums->highest_bad - sums->lowest_bad, 1e-15);
}
#else
bool plg_sum_quickly(struct plg_error_sums *sums, const float *good, const float *bad, size_t count)
{
    (void)sums, (void)good, (void)bad, (void)count;
    return false;
}
#endif
