/* Numbers by their bits. Tests of NaN and infinity are made on integers, which -ffast-math leaves
 * alone. */
#ifndef PLG_NUMBER_H
#define PLG_NUMBER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PLG_F32_INFINITY 0x7f800000U
#define PLG_F64_INFINITY ((uint64_t)0x7ff << 52)
#define PLG_F64_SIGN ((uint64_t)1 << 63)

/* For a tensor's memory, which may have any alignment and any declared type. */
#define PLG_UNALIGNED __attribute__((aligned(1), may_alias))
typedef float plg_f32 PLG_UNALIGNED;
typedef uint16_t plg_u16 PLG_UNALIGNED;
typedef int32_t plg_s32 PLG_UNALIGNED;
typedef uint32_t plg_u32 PLG_UNALIGNED;
typedef uint64_t plg_u64 PLG_UNALIGNED;

/* The types in which values are worked on. */
enum plg_domain { PLG_AS_F32, PLG_AS_F64, PLG_AS_S64, PLG_AS_U64 };

union plg_number {
    float f32;
    double f64;
    int64_t s64;
    uint64_t u64;
};

/* The compiler can assume nothing about the result, nor regroup arithmetic across it. */
static inline double plg_opaque_copy(double value)
{
#if defined(__x86_64__) && defined(__SSE2_MATH__)
    __asm__("" : "+x"(value));
    return value;
#else
    const volatile double stored = value;
    return stored;
#endif
}

static inline uint64_t plg_bits_of(double value)
{
    const volatile union plg_number number = {.f64 = value};
    return number.u64;
}

static inline bool plg_is_finite(double value)
{
    return (plg_bits_of(value) & ~PLG_F64_SIGN) < PLG_F64_INFINITY;
}

#endif
