/* A constant that knows its type, such as the value that fills a border. It prints the member that
 * its type names: v.type=rgb v.rgb=[1,2,3]. With no type it prints v.type=unknown v.bits=258. */
#ifndef PARAMLOG_PIXEL_H
#define PARAMLOG_PIXEL_H

#include <paramlog/detail/compiler.h>
#include <stdint.h>

typedef enum paramlog_pixel_type {
    PARAMLOG_PIXEL_UNKNOWN,
    PARAMLOG_PIXEL_U8,
    PARAMLOG_PIXEL_S8,
    PARAMLOG_PIXEL_U16,
    PARAMLOG_PIXEL_S16,
    PARAMLOG_PIXEL_U32,
    PARAMLOG_PIXEL_S32,
    PARAMLOG_PIXEL_U64,
    PARAMLOG_PIXEL_S64,
    PARAMLOG_PIXEL_F16,
    PARAMLOG_PIXEL_BF16,
    PARAMLOG_PIXEL_F32,
    PARAMLOG_PIXEL_F64,
    PARAMLOG_PIXEL_RGB,
    PARAMLOG_PIXEL_YUV,
    PARAMLOG_PIXEL_RGBX
} paramlog_pixel_type;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM                                                                              \
    paramlog_pixel_type, PARAMLOG_PIXEL_UNKNOWN, PARAMLOG_PIXEL_U8, PARAMLOG_PIXEL_S8,             \
        PARAMLOG_PIXEL_U16, PARAMLOG_PIXEL_S16, PARAMLOG_PIXEL_U32, PARAMLOG_PIXEL_S32,            \
        PARAMLOG_PIXEL_U64, PARAMLOG_PIXEL_S64, PARAMLOG_PIXEL_F16, PARAMLOG_PIXEL_BF16,           \
        PARAMLOG_PIXEL_F32, PARAMLOG_PIXEL_F64, PARAMLOG_PIXEL_RGB, PARAMLOG_PIXEL_YUV,            \
        PARAMLOG_PIXEL_RGBX
#include <paramlog/describe.h>

/* Private: these let the bit patterns below print as the numbers that they stand for. */
typedef struct paramlog_f16_bits_ {
    uint16_t bits;
} paramlog_f16_bits_;

typedef struct paramlog_bf16_bits_ {
    uint16_t bits;
} paramlog_bf16_bits_;

static inline float paramlog_float_of_bits_(uint32_t bits)
{
    float value;
    paramlog_memcpy_(&value, &bits, sizeof value);
    return value;
}

static inline float paramlog_widen_f16_(const paramlog_f16_bits_ *half)
{
    const uint32_t bits = half->bits;
    const uint32_t exponent = bits >> 10 & 31;
    const uint32_t fraction = (bits & 1023) << 13;
    const uint32_t wide_exponent = exponent == 31 ? 255 : exponent + 112;
    /* A subnormal is the number with the lowest exponent, less its leading one. */
    const float magnitude = exponent ? paramlog_float_of_bits_(wide_exponent << 23 | fraction)
                                     : paramlog_float_of_bits_(113U << 23 | fraction) -
                                           paramlog_float_of_bits_(113U << 23);
    return bits >> 15 ? -magnitude : magnitude;
}

static inline float paramlog_widen_bf16_(const paramlog_bf16_bits_ *half)
{
    const uint32_t bits = half->bits;
    return paramlog_float_of_bits_(bits << 16);
}

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW paramlog_f16_bits_, float, paramlog_widen_f16_
#include <paramlog/describe.h>

#define PARAMLOG_BUILTIN_
#define PARAMLOG_VIEW paramlog_bf16_bits_, float, paramlog_widen_bf16_
#include <paramlog/describe.h>

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4201) /* a union without a name */
#endif
/* Prints the member that `type` names: v.type=f32 v.f32=1.5. With no type it prints v.bits=. */
typedef struct paramlog_pixel_value {
    paramlog_pixel_type type;
#if defined(__cplusplus) || PARAMLOG_C11_ || defined(_MSC_VER)
    PARAMLOG_EXTENSION_ union {
#endif                /* C99 has no union without a name, so there the members follow each other */
        uint64_t u64; /* first, so that {0} clears every member */
        uint8_t u8;
        int8_t s8;
        uint16_t u16;
        int16_t s16;
        uint32_t u32;
        int32_t s32;
        int64_t s64;
        uint16_t f16;  /* the bit pattern */
        uint16_t bf16; /* the bit pattern */
        float f32;
        double f64;
        uint8_t rgb[3];
        uint8_t yuv[3];
        uint8_t rgbx[4];
        paramlog_f16_bits_ f16_;
        paramlog_bf16_bits_ bf16_;
#if defined(__cplusplus) || PARAMLOG_C11_ || defined(_MSC_VER)
    };
#endif
} paramlog_pixel_value;
#ifdef _MSC_VER
#pragma warning(pop)
#endif

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT                                                                            \
    paramlog_pixel_value, type,                                                                    \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_UNKNOWN, PARAMLOG_NAMED("bits", u64)),                  \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_U8, u8), PARAMLOG_WHEN(type, PARAMLOG_PIXEL_S8, s8),    \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_U16, u16),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_S16, s16),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_U32, u32),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_S32, s32),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_U64, u64),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_S64, s64),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_F16, PARAMLOG_NAMED("f16", f16_)),                      \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_BF16, PARAMLOG_NAMED("bf16", bf16_)),                   \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_F32, f32),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_F64, f64),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_RGB, rgb),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_YUV, yuv),                                              \
        PARAMLOG_WHEN(type, PARAMLOG_PIXEL_RGBX, rgbx)
#include <paramlog/describe.h>

#endif
