/* A pixel value prints as the type that it says it has. */
#include "support/support.h"

#include <paramlog/pixel.h>

static const char *logged(paramlog_pixel_value v)
{
    PARAMLOG(v);
    return new_fields();
}

#define assert_pixel(TYPE, member, text, ...)                                                      \
    ck_assert_str_eq(                                                                              \
        logged((paramlog_pixel_value){PARAMLOG_PIXEL_##TYPE, {.member = __VA_ARGS__}}),            \
        "v.type=" #member " v." #member "=" text)

START_TEST(only_the_live_member_prints)
{
    assert_pixel(U8, u8, "255", UINT8_MAX);
    assert_pixel(S8, s8, "-128", INT8_MIN);
    assert_pixel(U16, u16, "65535", UINT16_MAX);
    assert_pixel(S16, s16, "-32768", INT16_MIN);
    assert_pixel(U32, u32, "4294967295", UINT32_MAX);
    assert_pixel(S32, s32, "-2147483648", INT32_MIN);
    assert_pixel(U64, u64, "18446744073709551615", UINT64_MAX);
    assert_pixel(S64, s64, "-9223372036854775808", INT64_MIN);
    assert_pixel(F32, f32, "0.1", 0.1F);
    assert_pixel(F64, f64, "1e-300", 1e-300);
    assert_pixel(RGB, rgb, "[1,2,3]", {1, 2, 3});
    assert_pixel(YUV, yuv, "[4,5,6]", {4, 5, 6});
    assert_pixel(RGBX, rgbx, "[7,8,9,255]", {7, 8, 9, 255});
}
END_TEST

START_TEST(half_floats_print_as_numbers)
{
    assert_pixel(F16, f16, "-1.5", 0xbe00);
    assert_pixel(F16, f16, "0", 0);
    assert_pixel(F16, f16, "65504", 0x7bff);
    assert_pixel(F16, f16, "5.9604645e-08", 1);
    assert_pixel(F16, f16, "6.097555e-05", 0x03ff);
    assert_pixel(F16, f16, "-inf", 0xfc00);
    assert_pixel(F16, f16, "nan", 0x7e00);
    assert_pixel(BF16, bf16, "-1.5", 0xbfc0);
    assert_pixel(BF16, bf16, "3.3895314e+38", 0x7f7f);
}
END_TEST

START_TEST(value_without_a_type_claims_none)
{
    ck_assert_str_eq(logged((paramlog_pixel_value){.u64 = 258}), "v.type=unknown v.bits=258");
    ck_assert_str_eq(logged((paramlog_pixel_value){.type = (paramlog_pixel_type)99}), "v.type=99");
}
END_TEST

SUITE("pixel", only_the_live_member_prints, half_floats_print_as_numbers,
      value_without_a_type_claims_none)
