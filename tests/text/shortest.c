/* Floats, against the C library: the text reads back, no shorter text does, and of the texts of its
 * length that do, it is the nearest. */
#include "support/support.h"
#include "text/float.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The widest type that this compiler and C library can print and read. */
#if defined(__HAVE_FLOAT128) && __HAVE_FLOAT128
__extension__ typedef _Float128 real;
#define REAL_DIGITS 113
#define print_real strfromf128
#define read_real strtof128
#define scale_real ldexpf128
#define REAL_LENGTH ""
#else
typedef long double real;
#define REAL_DIGITS LDBL_MANT_DIG
#define print_real snprintf
#define read_real strtold
#define scale_real ldexpl
#define REAL_LENGTH "L"
#endif

/* Exactly the promised room, so that AddressSanitizer sees a write beyond it. */
static char text[PLG_FLOAT_ROOM];

static const char *ended(char *end)
{
    *end = '\0';
    return text;
}

struct format {
    int digits;       /* bits of precision */
    int min_exponent; /* as FLT_MIN_EXP */
    int max_exponent; /* as FLT_MAX_EXP */
    char *(*put)(real value);
    real (*read)(const char *decimal);
};

/* The C library has no reader for 16 bits. Rounding twice is harmless with so few digits. */
static real read_rounded(const char *decimal, int digits, int min_exponent)
{
    const double value = strtod(decimal, NULL);
    int exponent;
    frexp(value, &exponent);
    const int last_place = (exponent > min_exponent ? exponent : min_exponent) - digits;
    return (real)ldexp(nearbyint(ldexp(value, -last_place)), last_place);
}

static real read_f16(const char *decimal)
{
    return read_rounded(decimal, 11, -13);
}

static real read_bf16(const char *decimal)
{
    return read_rounded(decimal, 8, FLT_MIN_EXP);
}

static real read_f32(const char *decimal)
{
    return (real)strtof(decimal, NULL);
}

static real read_f64(const char *decimal)
{
    return (real)strtod(decimal, NULL);
}

static char *put_f32(real value)
{
    const union {
        float number;
        uint32_t bits;
    } pun = {(float)value};
    return plg_put_f32(text, pun.bits);
}

static char *put_f64(real value)
{
    const union {
        double number;
        uint64_t bits;
    } pun = {(double)value};
    return plg_put_f64(text, pun.bits);
}

#if LDBL_MANT_DIG == 64
static real read_f80(const char *decimal)
{
    return (real)strtold(decimal, NULL);
}

static char *put_f80(real value)
{
    const long double number = (long double)value;
    uint64_t halves[2] = {0, UINT64_MAX}; /* what follows the 80 bits must not matter */
    memcpy(halves, &number, 10);
    return plg_put_f80(text, halves[0], halves[1]);
}
#endif

#if REAL_DIGITS == 113
static real read_f128(const char *decimal)
{
    return read_real(decimal, NULL);
}

static char *put_f128(real value)
{
    const union {
        real number;
        uint64_t halves[2];
    } pun = {value};
    const int low = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    return plg_put_f128(text, pun.halves[low], pun.halves[!low]);
}
#endif

static const struct format formats[] = {
    {24, -125, 128, put_f32, read_f32},
    {53, -1021, 1024, put_f64, read_f64},
#if LDBL_MANT_DIG == 64
    {64, -16381, 16384, put_f80, read_f80},
#endif
#if REAL_DIGITS == 113
    {113, -16381, 16384, put_f128, read_f128},
#endif
};
#define FORMATS_END (formats + sizeof formats / sizeof *formats)

/* Copies the digits of a decimal without the zeros at either end, and returns their count. */
static int significant_digits(char *digits, const char *decimal)
{
    int count = 0;
    for (; *decimal && *decimal != 'e'; decimal++) {
        if (*decimal >= (count ? '0' : '1')) {
            digits[count++] = *decimal;
        }
    }
    while (count > 0 && digits[count - 1] == '0') {
        count--;
    }
    digits[count] = '\0';
    return count;
}

static const char *rounded(real value, int count, int direction)
{
    static char decimal[64];
    char conversion[24];
    snprintf(conversion, sizeof conversion, "%%.%d" REAL_LENGTH "e", count - 1);
    fesetround(direction);
    print_real(decimal, sizeof decimal, conversion, value);
    fesetround(FE_TONEAREST);
    return decimal;
}

/* Check records every assertion that passes, which is too slow for these loops. */
static void require(bool holds, const char *decimal, real value, const char *fault)
{
    if (!holds) {
        ck_abort_msg("%s, for %s, %s", decimal, rounded(value, 40, FE_TONEAREST), fault);
    }
}

static void check_decimal(const char *decimal, real value, real (*read)(const char *))
{
    char digits[PLG_FLOAT_ROOM];
    const int count = significant_digits(digits, decimal);
    require(read(decimal) == value, decimal, value, "does not read back");
    if (count > 1) {
        require(read(rounded(value, count - 1, FE_DOWNWARD)) != value &&
                    read(rounded(value, count - 1, FE_UPWARD)) != value,
                decimal, value, "is not the shortest");
    }
    const char *nearest = rounded(value, count ? count : 1, FE_TONEAREST);
    char nearest_digits[PLG_FLOAT_ROOM];
    significant_digits(nearest_digits, nearest);
    require(strcmp(digits, nearest_digits) == 0 || read(nearest) != value, decimal, value,
            "is not the nearest");
}

static void check_value(const struct format *format, real value)
{
    check_decimal(ended(format->put(value)), value, format->read);
}

static void check_all_16_bit(char *(*put)(char *, uint16_t), real (*read)(const char *),
                             int fraction_bits)
{
    const int all_ones = 0x7fff >> fraction_bits;
    for (int bits = 0; bits < 0x8000; bits++) {
        const int biased = bits >> fraction_bits;
        const int fraction = bits % (1 << fraction_bits);
        char negated[PLG_FLOAT_ROOM + 1];
        snprintf(negated, sizeof negated, "%s", ended(put(text, (uint16_t)(bits | 0x8000))));
        ended(put(text, (uint16_t)bits));
        if (biased == all_ones) {
            ck_assert_str_eq(text, fraction ? "nan" : "inf");
            ck_assert_str_eq(negated, fraction ? "nan" : "-inf");
            continue;
        }
        const real value = (real)ldexp(biased ? fraction + (1 << fraction_bits) : fraction,
                                       (biased ? biased : 1) - all_ones / 2 - fraction_bits);
        check_decimal(text, value, read);
        require(negated[0] == '-' && strcmp(negated + 1, text) == 0, negated, -value, "is wrong");
    }
}

START_TEST(every_f16_is_shortest)
{
    check_all_16_bit(plg_put_f16, read_f16, 10);
}
END_TEST

START_TEST(every_bf16_is_shortest)
{
    check_all_16_bit(plg_put_bf16, read_bf16, 7);
}
END_TEST

START_TEST(powers_of_two_and_their_neighbours_are_shortest)
{
    for (const struct format *f = formats; f < FORMATS_END; f++) {
        const int stride = f->digits > 53 ? 211 : 1;
        for (int exponent = f->max_exponent - 1; exponent >= f->min_exponent; exponent -= stride) {
            const real power = scale_real(1, exponent);
            check_value(f, power);
            check_value(f, power + scale_real(power, 1 - f->digits));
            check_value(f, power - scale_real(power, -f->digits));
        }
    }
}
END_TEST

START_TEST(the_ends_of_each_range_are_shortest)
{
    for (const struct format *f = formats; f < FORMATS_END; f++) {
        const real smallest = scale_real(1, f->min_exponent - f->digits);
        for (int i = 0; i < 30; i++) {
            check_value(f, smallest * (real)(i + 1));
            check_value(f, scale_real(1, f->min_exponent - 1) + smallest * (real)(i - 15));
            check_value(f, scale_real(scale_real(1, f->digits) - (real)(i + 1),
                                      f->max_exponent - f->digits));
        }
    }
}
END_TEST

START_TEST(random_numbers_are_shortest)
{
    uint64_t seed = 3;
    for (const struct format *f = formats; f < FORMATS_END; f++) {
        for (int i = 0; i < (f->digits > 53 ? 5000 : 30000); i++) {
            /* Most lie near 1, where ties are likely and the C library is quick. */
            const int range = i % 16 ? 120 : f->max_exponent - 1;
            const int exponent = (int)(next_random(&seed) % (uint64_t)(2 * range)) - range;
            const unsigned long long high = next_random(&seed);
            const unsigned long long low = next_random(&seed);
            char hex[64];
            snprintf(hex, sizeof hex, "%s0x1.%016llx%016llxp%d", i % 3 ? "" : "-", high, low,
                     exponent);
            check_value(f, f->read(hex));
        }
    }
}
END_TEST

START_TEST(numbers_typed_with_few_digits_are_shortest)
{
    uint64_t seed = 4;
    for (const struct format *f = formats; f < FORMATS_END; f++) {
        for (int i = 0; i < 10000; i++) {
            char typed[64];
            snprintf(typed, sizeof typed, "%llue%d",
                     (unsigned long long)(next_random(&seed) >> (10 + i % 54)), i % 53 - 30);
            check_value(f, f->read(typed));
        }
    }
}
END_TEST

START_TEST(the_exponent_form_is_used_below_1e_minus_4_and_from_1e16)
{
    static const char *const examples[] = {
        "0",      "-0",      "6",       "-6",    "0.1",      "-12.375",         "1200",
        "0.0001", "0.00012", "9.9e-05", "1e-05", "1.5e-10",  "1e+16",           "-1.25e+16",
        "1e+23",  "inf",     "-inf",    "nan",   "123456.7", "9900000000000000"};
    for (const struct format *f = formats; f < FORMATS_END; f++) {
        for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
            ck_assert_str_eq(ended(f->put(f->read(examples[i]))), examples[i]);
        }
    }
}
END_TEST

START_TEST(wide_formats_print_on_machines_that_lack_them)
{
    ck_assert_str_eq(ended(plg_put_f80(text, 0xcccccccccccccccd, 0xbffb)), "-0.1");
    ck_assert_str_eq(ended(plg_put_f80(text, 1, 0)), "4e-4951");
    ck_assert_str_eq(ended(plg_put_f128(text, 1, 0)), "6e-4966");
    ck_assert_str_eq(ended(plg_put_f128(text, UINT64_MAX, 0x7ffeffffffffffff)),
                     "1.189731495357231765085759326628007e+4932");
}
END_TEST

START_TEST(f80_without_its_leading_bit_is_nan)
{
    ck_assert_str_eq(ended(plg_put_f80(text, 1, 0x3fff)), "nan");
    ck_assert_str_eq(ended(plg_put_f80(text, 0, 0xffff)), "nan");
}
END_TEST

SUITE("shortest", every_f16_is_shortest, every_bf16_is_shortest,
      powers_of_two_and_their_neighbours_are_shortest, the_ends_of_each_range_are_shortest,
      random_numbers_are_shortest, numbers_typed_with_few_digits_are_shortest,
      the_exponent_form_is_used_below_1e_minus_4_and_from_1e16,
      wide_formats_print_on_machines_that_lack_them, f80_without_its_leading_bit_is_nan)
