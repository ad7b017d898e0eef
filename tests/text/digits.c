/* Integers, against snprintf. */
#include "text/digits.h"
#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>

/* Exactly the promised room, so that AddressSanitizer sees a write beyond it. */
static char text[PLG_DIGITS_ROOM];

/* Check records every assertion that passes, which is too slow for these loops. */
static void expect(char *end, const char *expected)
{
    *end = '\0';
    if (strcmp(text, expected) != 0) {
        ck_abort_msg("got %s, expected %s", text, expected);
    }
}

static void check_integer(uint64_t value)
{
    char expected[32];
    snprintf(expected, sizeof expected, "%" PRIu64, value);
    expect(plg_put_u64(text, value), expected);
    expect(plg_put_u128(text, value, 0), expected);
    snprintf(expected, sizeof expected, "%" PRId64, (int64_t)value);
    expect(plg_put_i64(text, (int64_t)value), expected);
}

START_TEST(small_integers_match_snprintf)
{
    for (int64_t value = -2000; value <= 20000; value++) {
        check_integer((uint64_t)value);
    }
}
END_TEST

START_TEST(integers_around_powers_of_two_and_ten_match_snprintf)
{
    uint64_t ten = 1;
    for (int i = 0; i < 64; i++, ten *= 10) {
        for (uint64_t step = 0; step < 3; step++) {
            check_integer(ten + step - 1);
            check_integer(0 - ten + step - 1);
            check_integer((UINT64_C(1) << i) + step - 1);
        }
    }
}
END_TEST

START_TEST(random_integers_of_every_length_match_snprintf)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        check_integer(next_random(&seed) >> i % 64);
    }
}
END_TEST

START_TEST(padded_numbers_have_exactly_their_width)
{
    uint64_t seed = 2;
    uint32_t limit = 1;
    for (unsigned width = 1; width <= 9; width++) {
        limit *= 10;
        for (int i = 0; i < 3200; i++) {
            const uint32_t value = i ? (uint32_t)(next_random(&seed) % limit) >> i % 32 : limit - 1;
            char expected[16];
            snprintf(expected, sizeof expected, "%0*" PRIu32, (int)width, value);
            expect(plg_put_padded(text, value, width), expected);
        }
    }
}
END_TEST

START_TEST(integers_of_128_bits_keep_every_digit)
{
    expect(plg_put_u128(text, 0, 1), "18446744073709551616");
    expect(plg_put_u128(text, UINT64_MAX, UINT64_MAX), "340282366920938463463374607431768211455");
    expect(plg_put_u128(text, 0, UINT64_C(1) << 63), "170141183460469231731687303715884105728");
    expect(plg_put_u128(text, 0x098a224000000001, 0x4b3b4ca85a86c47a),
           "100000000000000000000000000000000000001");
}
END_TEST

SUITE("digits", small_integers_match_snprintf, integers_around_powers_of_two_and_ten_match_snprintf,
      random_integers_of_every_length_match_snprintf, padded_numbers_have_exactly_their_width,
      integers_of_128_bits_keep_every_digit)
