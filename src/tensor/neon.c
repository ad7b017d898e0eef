#include "tensor/xxh3.h"

#ifdef PLG_HAS_NEON_LOOPS
#include <arm_neon.h>

static inline void neon_add_two(float64x2_t *sum, float64x2_t *squares, float64x2_t x)
{
    *sum = vaddq_f64(*sum, x);
    *squares = vfmaq_f64(*squares, x, x);
}

static inline double neon_join_lanes(const float64x2_t lanes[8])
{
    return vaddvq_f64(lanes[0] + lanes[2] + (lanes[4] + lanes[6])) +
           vaddvq_f64(lanes[1] + lanes[3] + (lanes[5] + lanes[7]));
}

static size_t neon_add_up(struct plg_sums *s, const plg_f32 *values, size_t count,
                          struct plg_prefetch_hint ahead)
{
    const float64x2_t shift = vdupq_n_f64(s->shift);
    float64x2_t sum[8] = {{0}}, squares[8] = {{0}};
    float32x4_t min = vdupq_n_f32(s->min), max = vdupq_n_f32(s->max);
    uint32x4_t zeros = vdupq_n_u32(0);
    size_t at = 0;
    for (; at + 16 <= count; at += 16) {
        __builtin_prefetch((const void *)(ahead.address + at * ahead.code_size));
#pragma GCC unroll 2
        for (size_t i = 0; i < 8; i += 4) {
            const plg_f32 *eight = values + at + 2 * i;
            const float32x4_t a = vreinterpretq_f32_u8(vld1q_u8((const uint8_t *)eight));
            const float32x4_t b = vreinterpretq_f32_u8(vld1q_u8((const uint8_t *)(eight + 4)));
            min = vminq_f32(min, vminq_f32(a, b));
            max = vmaxq_f32(max, vmaxq_f32(a, b));
            zeros = vsubq_u32(zeros, vaddq_u32(vceqzq_f32(a), vceqzq_f32(b)));
            neon_add_two(sum + i, squares + i, vcvt_f64_f32(vget_low_f32(a)) - shift);
            neon_add_two(sum + i + 1, squares + i + 1, vcvt_high_f64_f32(a) - shift);
            neon_add_two(sum + i + 2, squares + i + 2, vcvt_f64_f32(vget_low_f32(b)) - shift);
            neon_add_two(sum + i + 3, squares + i + 3, vcvt_high_f64_f32(b) - shift);
        }
    }
    s->sum += neon_join_lanes(sum);
    s->squares += neon_join_lanes(squares);
    s->min = vminvq_f32(min);
    s->max = vmaxvq_f32(max);
    s->zeros += vaddvq_u32(zeros);
    return at;
}

static size_t neon_add_up_bytes(struct plg_byte_sums *s, const uint8_t *codes, size_t count)
{
    const uint8x16_t flip = vdupq_n_u8(s->flip), sought = vdupq_n_u8(s->sought);
    uint8x16_t min = vdupq_n_u8(s->min), max = vdupq_n_u8(s->max);
    uint16x8_t found = vdupq_n_u16(0);
    uint32x4_t sum = vdupq_n_u32(0), squares = vdupq_n_u32(0);
    size_t at = 0;
    for (; at + 16 <= count; at += 16) {
        const uint8x16_t x = vld1q_u8(codes + at) ^ flip;
        min = vminq_u8(min, x);
        max = vmaxq_u8(max, x);
        found = vpadalq_u8(found, vshrq_n_u8(vceqq_u8(x, sought), 7));
        sum = vpadalq_u16(sum, vpaddlq_u8(x));
        squares +=
            vpadalq_u16(vpaddlq_u16(vmull_u8(vget_low_u8(x), vget_low_u8(x))), vmull_high_u8(x, x));
    }
    s->min = vminvq_u8(min);
    s->max = vmaxvq_u8(max);
    s->found += vaddlvq_u16(found);
    s->sum += vaddvq_u32(sum);
    s->squares += vaddvq_u32(squares);
    return at;
}

/* By way of f16, as in avx2.c. */
static size_t neon_widen_f8(float *out, const uint8_t *codes, size_t count, bool is_e4m3fn)
{
    const float factor = is_e4m3fn ? 256 : 1;
    size_t at = 0;
    for (; at + 8 <= count; at += 8) {
        const uint16x8_t wide =
            vreinterpretq_u16_s16(vmovl_s8(vreinterpret_s8_u8(vld1_u8(codes + at))));
        const float16x8_t halves = vreinterpretq_f16_u16(
            is_e4m3fn ? (wide << 7 & 0xbf80) | vceqq_u16(wide & 0x7f, vdupq_n_u16(0x7f))
                      : wide << 8);
        vst1q_f32(out + at, vcvt_f32_f16(vget_low_f16(halves)) * factor);
        vst1q_f32(out + at + 4, vcvt_high_f32_f16(halves) * factor);
    }
    return at;
}

static size_t neon_widen_f16(float *out, const plg_u16 *codes, size_t count)
{
    size_t at = 0;
    for (; at + 4 <= count; at += 4) {
        const uint8x8_t bytes = vld1_u8((const uint8_t *)(codes + at));
        vst1q_f32(out + at, vcvt_f32_f16(vreinterpret_f16_u8(bytes)));
    }
    return at;
}

static size_t neon_widen_bf16(float *out, const plg_u16 *codes, size_t count)
{
    size_t at = 0;
    for (; at + 4 <= count; at += 4) {
        const uint16x4_t halves = vreinterpret_u16_u8(vld1_u8((const uint8_t *)(codes + at)));
        vst1q_f32(out + at, vreinterpretq_f32_u32(vshll_n_u16(halves, 16)));
    }
    return at;
}

static size_t neon_widen_bytes(float *out, const uint8_t *codes, size_t count, bool is_signed)
{
    const int16x8_t kept_bits = vdupq_n_s16(is_signed ? -1 : 0xff);
    size_t at = 0;
    for (; at + 8 <= count; at += 8) {
        const int16x8_t wide = vmovl_s8(vreinterpret_s8_u8(vld1_u8(codes + at))) & kept_bits;
        vst1q_f32(out + at, vcvtq_f32_s32(vmovl_s16(vget_low_s16(wide))));
        vst1q_f32(out + at + 4, vcvtq_f32_s32(vmovl_high_s16(wide)));
    }
    return at;
}

static size_t neon_rescale(float *values, size_t count, float offset, float scale)
{
    size_t at = 0;
    for (; at + 4 <= count; at += 4) {
        vst1q_f32(values + at, vmulq_n_f32(vld1q_f32(values + at) - vdupq_n_f32(offset), scale));
    }
    return at;
}

static inline uint64x2_t neon_load_words(const uint8_t *from)
{
    return vreinterpretq_u64_u8(vld1q_u8(from));
}

static void neon_hash_block(uint64_t lanes[8], const uint8_t *block, const uint8_t *key)
{
    for (size_t lane = 0; lane < 8; lane += 2, block += 16, key += 16) {
        uint64x2_t sum = vld1q_u64(lanes + lane), words = vdupq_n_u64(0);
        for (size_t at = 0; at < PLG_XXH3_BLOCK; at += PLG_XXH3_STRIPE) {
            const uint64x2_t x = neon_load_words(block + at),
                             keyed = x ^ neon_load_words(key + at / 8);
            words += x;
            sum = vmlal_u32(sum, vmovn_u64(keyed), vshrn_n_u64(keyed, 32));
        }
        sum += vextq_u64(words, words, 1);
        vst1q_u64(lanes + lane,
                  (sum ^ sum >> 47 ^ neon_load_words(key + 128)) * PLG_XXH3_SCRAMBLER);
    }
}

/* NEON cannot multiply words of 64 bits, so this is scalar. */
static void neon_hash_sums(uint64_t lanes[8], const uint8_t *sums, size_t blocks,
                           const uint8_t *key)
{
    uint64_t own[8];
    memcpy(own, lanes, sizeof own);
    for (; blocks; blocks--, sums += PLG_XXH3_STRIPE) {
        __builtin_prefetch((const void *)((uintptr_t)sums + PLG_XXH3_SUMS_AHEAD));
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            const uint64_t sum = own[i] + ((const plg_u64 *)sums)[i];
            own[i] = (sum ^ sum >> 47 ^ ((const plg_u64 *)(key + 128))[i]) * PLG_XXH3_SCRAMBLER;
        }
    }
    memcpy(lanes, own, sizeof own);
}

const struct plg_vector_loops *plg_vector_loops(void)
{
    static const struct plg_vector_loops loops = {
        neon_add_up,      neon_add_up_bytes, neon_widen_f8,   neon_widen_f16, neon_widen_bf16,
        neon_widen_bytes, neon_rescale,      neon_hash_block, neon_hash_sums};
    return &loops;
}
#endif
