/* The kernel that makes the digests of digest.h.
 *
 * It is written as steps, which the threads of a block take together. They are plain C, so that a
 * test with no GPU can take them for one thread after another.
 *
 * It is compiled with the program's flags, which may flush subnormals to zero or fuse operations.
 * So it compares floats as integers, and names each operation on doubles. */
#ifndef PARAMLOG_DETAIL_CUDA_KERNEL_H
#define PARAMLOG_DETAIL_CUDA_KERNEL_H

#include <paramlog/data_type.h>
#include <paramlog/detail/digest.h>
#include <string.h>

#ifdef __CUDACC__
#define PARAMLOG_IN_KERNEL_ static __device__ __forceinline__
#define PARAMLOG_ADD_DOUBLES_ __dadd_rn
#define PARAMLOG_FUSED_ __fma_rn
#define PARAMLOG_SHARED_ADD_ atomicAdd
#define PARAMLOG_SHARED_MIN_ atomicMin
#define PARAMLOG_SHARED_MAX_ atomicMax
#else
#define PARAMLOG_IN_KERNEL_ static inline
#define PARAMLOG_ADD_DOUBLES_(a, b) ((a) + (b))
#define PARAMLOG_FUSED_ __builtin_fma
#define PARAMLOG_SHARED_ADD_(to, value) (*(to) += (value))
#define PARAMLOG_SHARED_MIN_(to, value) (*(to) = (value) < *(to) ? (value) : *(to))
#define PARAMLOG_SHARED_MAX_(to, value) (*(to) = (value) > *(to) ? (value) : *(to))
#endif

enum {
    PARAMLOG_KERNEL_STEPS_ = 5,
    PARAMLOG_SUM_LANES_ = 16,
    PARAMLOG_DIGEST_WORDS_ = sizeof(struct paramlog_digest_) / 8
};

struct __attribute__((__aligned__(16))) paramlog_wide_load_ {
    uint64_t low, high;
};

/* What can be found out in any order. `min` and `max` are those of paramlog_rank_of_. */
struct paramlog_scan_ {
    uint32_t min, max, zeros, nans, infinities, first_nan, first_finite;
};

/* The memory that the threads of a block share. */
struct paramlog_kernel_state_ {
    union {
        struct paramlog_wide_load_ wide[PARAMLOG_DIGEST_ELEMENTS_ / 4];
        uint64_t words[PARAMLOG_DIGEST_ELEMENTS_ / 2];
        uint32_t singles[PARAMLOG_DIGEST_ELEMENTS_];
        uint16_t halves[PARAMLOG_DIGEST_ELEMENTS_];
        unsigned char bytes[PARAMLOG_DIGEST_ELEMENTS_ * 4];
    } codes;
    uint32_t values[PARAMLOG_DIGEST_ELEMENTS_]; /* the bits of floats */
    uint64_t key[PARAMLOG_DIGEST_KEY_WORDS_];
    struct paramlog_scan_ scan;
    double sums[PARAMLOG_SUM_LANES_], squares[PARAMLOG_SUM_LANES_];
    union {
        struct paramlog_digest_ figures;
        uint64_t words[PARAMLOG_DIGEST_WORDS_];
    } digest;
};

PARAMLOG_IN_KERNEL_ float paramlog_float_of_(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

PARAMLOG_IN_KERNEL_ double paramlog_double_of_(uint32_t bits)
{
#ifdef __CUDACC__
    double value;
    asm("cvt.f64.f32 %0, %1;" : "=d"(value) : "f"(paramlog_float_of_(bits)));
    return value;
#else
    return (double)paramlog_float_of_(bits);
#endif
}

PARAMLOG_IN_KERNEL_ uint32_t paramlog_widen_half_(uint32_t code)
{
    const uint32_t magnitude = code & 0x7fff;
    const float if_subnormal = (float)magnitude * (1.0F / (1 << 24));
    uint32_t bits;
    memcpy(&bits, &if_subnormal, sizeof bits);
    if (magnitude >= 0x400) {
        bits = (magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000U : 0x70000000U);
    }
    return bits | (code & 0x8000) << 16;
}

/* An integer that has the order of the float, and the way back. */
PARAMLOG_IN_KERNEL_ uint32_t paramlog_rank_of_(uint32_t bits)
{
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

PARAMLOG_IN_KERNEL_ float paramlog_float_ranked_(uint32_t rank)
{
    return paramlog_float_of_(rank >> 31 ? rank & 0x7fffffffU : ~rank);
}

PARAMLOG_IN_KERNEL_ struct paramlog_scan_ paramlog_empty_scan_(void)
{
    const struct paramlog_scan_ scan = {
        ~0U, 0, 0, 0, 0, PARAMLOG_DIGEST_ELEMENTS_ - 1, PARAMLOG_DIGEST_ELEMENTS_ - 1};
    return scan;
}

PARAMLOG_IN_KERNEL_ void paramlog_load_chunk_(struct paramlog_kernel_state_ *state,
                                              const unsigned char *codes, unsigned size,
                                              unsigned thread)
{
    if ((uintptr_t)codes % sizeof *state->codes.wide == 0) {
        for (unsigned i = thread; i < size / 16; i += PARAMLOG_DIGEST_THREADS_) {
            state->codes.wide[i] = ((const struct paramlog_wide_load_ *)(const void *)codes)[i];
        }
    } else {
        for (unsigned i = thread; i < size; i += PARAMLOG_DIGEST_THREADS_) {
            state->codes.bytes[i] = codes[i];
        }
    }
}

/* What a KiB adds to one of XXH3's eight lanes. Only the scramble after each KiB is serial. */
PARAMLOG_IN_KERNEL_ uint64_t paramlog_hash_lane_(const struct paramlog_kernel_state_ *state,
                                                 unsigned kib, unsigned lane)
{
    uint64_t sum = 0;
    for (unsigned stripe = 0; stripe < 16; stripe++) {
        const unsigned at = 128 * kib + 8 * stripe + lane;
        const uint64_t keyed = state->codes.words[at] ^ state->key[stripe + lane];
        sum += state->codes.words[at ^ 1] + (uint32_t)keyed * (keyed >> 32);
    }
    return sum;
}

PARAMLOG_IN_KERNEL_ void paramlog_widen_and_scan_(struct paramlog_kernel_state_ *state, int dtype,
                                                  unsigned thread)
{
    struct paramlog_scan_ own = paramlog_empty_scan_();
    for (unsigned i = thread; i < PARAMLOG_DIGEST_ELEMENTS_; i += PARAMLOG_DIGEST_THREADS_) {
        const uint32_t bits = dtype == PARAMLOG_F32   ? state->codes.singles[i]
                              : dtype == PARAMLOG_F16 ? paramlog_widen_half_(state->codes.halves[i])
                                                      : (uint32_t)state->codes.halves[i] << 16;
        const uint32_t magnitude = bits & 0x7fffffffU, rank = paramlog_rank_of_(bits);
        state->values[i] = bits;
        if (magnitude < 0x7f800000U) {
            own.min = rank < own.min ? rank : own.min;
            own.max = rank > own.max ? rank : own.max;
            own.zeros += magnitude == 0;
            own.first_finite = i < own.first_finite ? i : own.first_finite;
        } else if (magnitude > 0x7f800000U) {
            own.nans++;
            own.first_nan = i < own.first_nan ? i : own.first_nan;
        } else {
            own.infinities++;
        }
    }
    PARAMLOG_SHARED_MIN_(&state->scan.min, own.min);
    PARAMLOG_SHARED_MAX_(&state->scan.max, own.max);
    PARAMLOG_SHARED_ADD_(&state->scan.zeros, own.zeros);
    PARAMLOG_SHARED_ADD_(&state->scan.nans, own.nans);
    PARAMLOG_SHARED_ADD_(&state->scan.infinities, own.infinities);
    PARAMLOG_SHARED_MIN_(&state->scan.first_nan, own.first_nan);
    PARAMLOG_SHARED_MIN_(&state->scan.first_finite, own.first_finite);
}

/* These two add in the order of the host's vector loops (src/tensor/vector.h), and so round as they
 * do. As there, the shift stands in for an element that is not finite. */
PARAMLOG_IN_KERNEL_ void paramlog_sum_lane_(struct paramlog_kernel_state_ *state, unsigned lane)
{
    const uint32_t shift = state->values[state->scan.first_finite];
    const double less_shift = -paramlog_double_of_(shift);
    double sum = 0, squares = 0;
    for (unsigned i = 0; i < PARAMLOG_DIGEST_ELEMENTS_; i += PARAMLOG_SUM_LANES_) {
        const uint32_t bits = state->values[i + lane];
        const double x = PARAMLOG_ADD_DOUBLES_(
            paramlog_double_of_((bits & 0x7fffffffU) < 0x7f800000U ? bits : shift), less_shift);
        sum = PARAMLOG_ADD_DOUBLES_(sum, x);
        squares = PARAMLOG_FUSED_(x, x, squares);
    }
    state->sums[lane] = sum;
    state->squares[lane] = squares;
}

PARAMLOG_IN_KERNEL_ double paramlog_add_four_(double a, double b, double c, double d)
{
    return PARAMLOG_ADD_DOUBLES_(PARAMLOG_ADD_DOUBLES_(a, b), PARAMLOG_ADD_DOUBLES_(c, d));
}

PARAMLOG_IN_KERNEL_ double paramlog_join_lanes_(const double *lanes)
{
    return paramlog_add_four_(paramlog_add_four_(lanes[0], lanes[4], lanes[8], lanes[12]),
                              paramlog_add_four_(lanes[1], lanes[5], lanes[9], lanes[13]),
                              paramlog_add_four_(lanes[2], lanes[6], lanes[10], lanes[14]),
                              paramlog_add_four_(lanes[3], lanes[7], lanes[11], lanes[15]));
}

PARAMLOG_IN_KERNEL_ void paramlog_finish_digest_(struct paramlog_kernel_state_ *state)
{
    struct paramlog_digest_ *digest = &state->digest.figures;
    digest->shift = paramlog_double_of_(state->values[state->scan.first_finite]);
    digest->sum = paramlog_join_lanes_(state->sums);
    digest->squares = paramlog_join_lanes_(state->squares);
    digest->min = paramlog_float_ranked_(state->scan.min);
    digest->max = paramlog_float_ranked_(state->scan.max);
    digest->zeros = state->scan.zeros;
    digest->nans = state->scan.nans;
    digest->infinities = state->scan.infinities;
    digest->first_nan = state->scan.first_nan;
}

/* The digests lie in the host's memory. Neighbouring threads write neighbouring words of them, so
 * that those cross the bus together. */
PARAMLOG_IN_KERNEL_ void paramlog_kernel_step_(const struct paramlog_digest_job_ *job,
                                               struct paramlog_kernel_state_ *state, int step,
                                               size_t chunk, unsigned thread)
{
    const unsigned size = PARAMLOG_DIGEST_ELEMENTS_ * job->code_size, hash_words = size / 1024 * 8;
    uint64_t *const out = job->digests + chunk * (PARAMLOG_DIGEST_WORDS_ + hash_words);
    if (step == 0) {
        paramlog_load_chunk_(state, job->codes + chunk * size, size, thread);
        if (thread == 0) {
            state->scan = paramlog_empty_scan_();
            for (int i = 0; i < PARAMLOG_DIGEST_KEY_WORDS_; i++) {
                state->key[i] = job->key[i];
            }
        }
    } else if (step == 1) {
        if (thread < hash_words) {
            out[PARAMLOG_DIGEST_WORDS_ + thread] =
                paramlog_hash_lane_(state, thread / 8, thread % 8);
        }
        paramlog_widen_and_scan_(state, job->dtype, thread);
    } else if (step == 2 && thread < PARAMLOG_SUM_LANES_) {
        paramlog_sum_lane_(state, thread);
    } else if (step == 3 && thread == 0) {
        paramlog_finish_digest_(state);
    } else if (step == 4 && thread < PARAMLOG_DIGEST_WORDS_) {
        out[thread] = state->digest.words[thread];
    }
}

#ifdef __CUDACC__
static __global__ void paramlog_digest_kernel_(const struct paramlog_digest_job_ job)
{
    __shared__ struct paramlog_kernel_state_ state;
#pragma unroll
    for (int step = 0; step < PARAMLOG_KERNEL_STEPS_; step++) {
        paramlog_kernel_step_(&job, &state, step, blockIdx.x, threadIdx.x);
        __syncthreads();
    }
}

/* The driver's handle for the kernel in the current context, or NULL. Only the runtime knows it,
 * and a failure there replaces the last error. So it is asked only while there is none to lose.
 * nvcc's pass for the GPU has to see this function too, or it may leave the kernel out. */
__attribute__((__unused__)) static inline void *paramlog_cuda_kernel_(void)
{
#if CUDART_VERSION >= 11000
    cudaFunction_t kernel;
    if (cudaPeekAtLastError() == cudaSuccess) {
        if (cudaGetFuncBySymbol(&kernel, (const void *)paramlog_digest_kernel_) == cudaSuccess) {
            return kernel;
        }
        (void)cudaGetLastError();
    }
#endif
    return NULL;
}
#endif

#endif
