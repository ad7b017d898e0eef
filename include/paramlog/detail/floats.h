/* The floating types of this compiler and target, as arms of _Generic that give their kinds. */
#ifndef PARAMLOG_DETAIL_FLOATS_H
#define PARAMLOG_DETAIL_FLOATS_H
#pragma GCC system_header

#if __LDBL_MANT_DIG__ == 53
#define PARAMLOG_KIND_LONG_DOUBLE_ PARAMLOG_KIND_F64_
#elif __LDBL_MANT_DIG__ == 64
#define PARAMLOG_KIND_LONG_DOUBLE_ PARAMLOG_KIND_F80_
#elif __LDBL_MANT_DIG__ == 113
#define PARAMLOG_KIND_LONG_DOUBLE_ PARAMLOG_KIND_F128_
#else
#define PARAMLOG_KIND_LONG_DOUBLE_ PARAMLOG_KIND_OPAQUE_
#endif

/* clang-format off */
#define PARAMLOG_REAL_ARMS_(T, kind) T: kind, T _Complex: kind + PARAMLOG_KIND_COMPLEX_,

#ifdef __FLT16_MANT_DIG__
#define PARAMLOG_F16_ARM_ _Float16: PARAMLOG_KIND_F16_,
#else
#define PARAMLOG_F16_ARM_
#endif

#ifdef __ARM_FP16_FORMAT_IEEE
#define PARAMLOG_FP16_ARM_ __fp16: PARAMLOG_KIND_F16_,
#else
#define PARAMLOG_FP16_ARM_
#endif

#ifdef __BFLT16_MANT_DIG__
#define PARAMLOG_BF16_ARM_ __bf16: PARAMLOG_KIND_BF16_,
#else
#define PARAMLOG_BF16_ARM_
#endif

#if defined(__FLT32_MANT_DIG__) && defined(__FLT64_MANT_DIG__)
#define PARAMLOG_INTERCHANGE_ARMS_ _Float32: PARAMLOG_KIND_F32_, _Float64: PARAMLOG_KIND_F64_,
#else
#define PARAMLOG_INTERCHANGE_ARMS_
#endif

#if defined(__FLT32X_MANT_DIG__) && __FLT32X_MANT_DIG__ == 53
#define PARAMLOG_F32X_ARM_ _Float32x: PARAMLOG_KIND_F64_,
#else
#define PARAMLOG_F32X_ARM_
#endif

#if defined(__FLT64X_MANT_DIG__) && __FLT64X_MANT_DIG__ == __LDBL_MANT_DIG__
#define PARAMLOG_F64X_ARM_ _Float64x: PARAMLOG_KIND_LONG_DOUBLE_,
#else
#define PARAMLOG_F64X_ARM_
#endif

#if defined(__FLT128_MANT_DIG__)
#define PARAMLOG_F128_ARM_ _Float128: PARAMLOG_KIND_F128_,
#elif defined(__SIZEOF_FLOAT128__) && __LDBL_MANT_DIG__ != 113
#define PARAMLOG_F128_ARM_ __float128: PARAMLOG_KIND_F128_,
#else
#define PARAMLOG_F128_ARM_
#endif

#define PARAMLOG_FLOAT_ARMS_                                                                       \
    PARAMLOG_REAL_ARMS_(float, PARAMLOG_KIND_F32_)                                                 \
    PARAMLOG_REAL_ARMS_(double, PARAMLOG_KIND_F64_)                                                \
    PARAMLOG_REAL_ARMS_(long double, PARAMLOG_KIND_LONG_DOUBLE_)                                   \
    PARAMLOG_F16_ARM_ PARAMLOG_FP16_ARM_ PARAMLOG_BF16_ARM_ PARAMLOG_INTERCHANGE_ARMS_             \
    PARAMLOG_F32X_ARM_ PARAMLOG_F64X_ARM_ PARAMLOG_F128_ARM_
/* clang-format on */

#endif
