/* How each type that has no description prints. */
#include "support/support.h"

#include <limits.h>
#include <math.h>
#include <paramlog.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Expects the fields that a printf format gives. */
#define assert_logged_as(...)                                                                      \
    do {                                                                                           \
        char expected[1024];                                                                       \
        snprintf(expected, sizeof expected, __VA_ARGS__);                                          \
        assert_logged(expected);                                                                   \
    } while (0)

START_TEST(integers_print_in_decimal_to_their_limits)
{
    const int8_t a = INT8_MIN;
    const uint8_t b = UINT8_MAX;
    const short c = SHRT_MIN;
    const unsigned short d = USHRT_MAX;
    const char letter = 'A';
    const bool yes = true, no = false;
    PARAMLOG(a, b, c, d, letter, yes, no);
    assert_logged("a=-128 b=255 c=-32768 d=65535 letter=65 yes=true no=false");
    PARAMLOG(INT_MIN, UINT_MAX, LONG_MIN, ULONG_MAX, LLONG_MIN, ULLONG_MAX);
    assert_logged_as("INT_MIN=%d UINT_MAX=%u LONG_MIN=%ld ULONG_MAX=%lu LLONG_MIN=%lld "
                     "ULLONG_MAX=%llu",
                     INT_MIN, UINT_MAX, LONG_MIN, ULONG_MAX, LLONG_MIN, ULLONG_MAX);
}
END_TEST

START_TEST(bit_fields_keep_their_sign)
{
    __extension__ const struct {
        int small : 3;
        unsigned mask : 9;
        bool flag : 1;
        long long wide : 40;
    } s = {-3, 511, true, -5000000000};
    PARAMLOG(s.small, s.mask, s.flag, s.wide);
    assert_logged("s.small=-3 s.mask=511 s.flag=true s.wide=-5000000000");
}
END_TEST

START_TEST(floats_print_in_their_own_precision)
{
    const float f = 0.1F;
    const double widened = (double)f, six = 6, tiny = 1e-5;
    const long double l = -2.5L;
    PARAMLOG(f, widened, six, tiny, l, NAN, -INFINITY);
    assert_logged("f=0.1 widened=0.10000000149011612 six=6 tiny=1e-05 l=-2.5 NAN=nan "
                  "-INFINITY=-inf");
}
END_TEST

START_TEST(complex_numbers_print_both_parts)
{
    const union {
        float parts[2];
        float _Complex z;
    } f = {{0.1F, 2}};
    const double _Complex d = (double _Complex) - (f.z - 0.1F) + 1;
    const long double _Complex l = (long double _Complex)d;
    PARAMLOG(f.z, d, l);
    assert_logged("f.z=0.1+2i d=1-2i l=1-2i");
}
END_TEST

START_TEST(the_compilers_own_types_print)
{
    typedef float four_floats __attribute__((vector_size(16)));
    const four_floats vector = {1, 2, 3, 4};
    PARAMLOG(vector, vector[1]);
    assert_logged("vector=\"<16 bytes>\" vector[1]=2");
#ifdef __SIZEOF_INT128__
    __extension__ const unsigned __int128 top = ~(unsigned __int128)0;
    __extension__ const __int128 low = -((__int128)1 << 100);
    PARAMLOG(top, low);
    assert_logged("top=340282366920938463463374607431768211455 "
                  "low=-1267650600228229401496703205376");
#endif
#ifdef __BITINT_MAXWIDTH__
    __extension__ const _BitInt(7) odd = -1;
    PARAMLOG(odd);
    assert_logged("odd=\"<1 byte>\"");
#endif
#ifdef __FLT16_MANT_DIG__
    __extension__ const _Float16 half = (_Float16)0.1, halves[] = {1, -2};
    PARAMLOG(half, halves);
    assert_logged("half=0.1 halves=[1,-2]");
#endif
#ifdef __FLT64X_MANT_DIG__
    __extension__ const _Float32 a = 0.5;
    __extension__ const _Float32x b = 1.5;
    __extension__ const _Float64x c = 2.5;
    __extension__ const _Float128 d = 3.5;
    PARAMLOG(a, b, c, d);
    assert_logged("a=0.5 b=1.5 c=2.5 d=3.5");
#endif
}
END_TEST

START_TEST(qualifiers_change_nothing)
{
    volatile int changing = -1;
    register short fast = 2;
    const char *restrict name = "conv";
    _Atomic unsigned counter = 3;
    _Atomic double share = 0.5;
    const char *_Atomic label = "pool";
    volatile int pair[] = {4, 5};
    _Atomic int counters[] = {6, 7};
    PARAMLOG(changing, fast, name, counter, share, label, pair, counters);
    assert_logged("changing=-1 fast=2 name=conv counter=3 share=0.5 label=pool pair=[4,5] "
                  "counters=[6,7]");
}
END_TEST

START_TEST(strings_are_quoted_when_they_must_be)
{
    char word[] = "relu";
    char *plain = word;
    const char *empty = "", *none = NULL, *null = "null", *odd = "a b=\"c\"\\\n";
    PARAMLOG(plain, empty, none, null, odd, PARAMLOG_NAMED("literal", "x"));
    assert_logged("plain=relu empty=\"\" none=null null=\"null\" odd=\"a b=\\\"c\\\"\\\\\\n\" "
                  "literal=x");
    /* OpenTelemetry's and Vector's readers take an apostrophe for a quote. */
    const char *inside = "it's", *around = "'a'";
    PARAMLOG(inside, around);
    assert_logged("inside=\"it's\" around=\"'a'\"");
}
END_TEST

START_TEST(characters_are_not_read_past_their_end)
{
    const struct {
        char full[2], after[4];
    } s = {{'a', 'b'}, "cd"};
    const char *text = "abcdef";
    const char names[2][2] = {{'a', 'b'}, "c"};
    PARAMLOG(s.full, s.after, PARAMLOG_ARRAY(text, 3), names);
    assert_logged("s.full=ab s.after=cd text=abc names.0=ab names.1=c");
}
END_TEST

START_TEST(values_are_copied_before_the_macro_returns)
{
    char name[] = "before";
    int list[] = {1, 2};
    const char *pointer = name;
    PARAMLOG(name, pointer, list);
    memset(name, 'x', sizeof name - 1);
    memset(list, 0, sizeof list);
    assert_logged("name=before pointer=before list=[1,2]");
}
END_TEST

START_TEST(other_pointers_are_never_followed)
{
    void *raw = (void *)0x10;
    const float *data = raw;
    const uint8_t *bytes = raw;
    struct hidden *handle = raw;
    char **names = raw;
    int(*rows)[3] = raw;
    const char *buffer = raw;
    const int *none = NULL;
    PARAMLOG(raw, data, bytes, handle, names, rows, PARAMLOG_ADDRESS(buffer), none);
    assert_logged("raw=0x10 data=0x10 bytes=0x10 handle=0x10 names=0x10 rows=0x10 buffer=0x10 "
                  "none=null");
}
END_TEST

START_TEST(functions_print_as_addresses)
{
    int (*callback)(int) = abs;
    void (*unset)(void) = NULL;
    PARAMLOG(callback, abs, unset);
    assert_logged_as("callback=0x%jx abs=0x%jx unset=null", (uintmax_t)(uintptr_t)abs,
                     (uintmax_t)(uintptr_t)abs);
}
END_TEST

START_TEST(arrays_print_their_elements)
{
    const uint8_t bytes[] = {0, 255};
    const bool flags[] = {true, false};
    const float grid[2][2] = {{1, 2}, {3, 4.5F}};
    const char *const names[] = {"a b", NULL};
    void *const pointers[] = {(void *)0x10, NULL};
    PARAMLOG(bytes, flags, grid, names, pointers);
    assert_logged("bytes=[0,255] flags=[true,false] grid=[[1,2],[3,4.5]] names.0=\"a b\" "
                  "names.1=null pointers=[0x10,null]");
}
END_TEST

START_TEST(a_long_array_is_cut_and_says_so)
{
    int hundred[100];
    char kept[512];
    size_t length = 0;
    for (int i = 0; i < 100; i++) {
        hundred[i] = i;
        length += i < 64 ? (size_t)sprintf(kept + length, "%d,", i) : 0;
    }
    PARAMLOG(hundred);
    assert_logged_as("hundred=[%s...+36]", kept);
}
END_TEST

extern const char defined_later[];

START_TEST(an_array_of_unknown_length_prints_as_an_address)
{
    static const int pair[2];
    PARAMLOG(PARAMLOG_ADDRESS(pair));
    assert_logged_as("pair=" ADDRESS_FORMAT, (uintptr_t)pair);
    PARAMLOG(defined_later, PARAMLOG_ARRAY(defined_later, 1));
    assert_logged_as("defined_later=" ADDRESS_FORMAT " defined_later_2=a",
                     (uintptr_t)defined_later);
}
END_TEST

const char defined_later[] = {'a', 'b'};

START_TEST(a_count_says_how_many_elements_to_print)
{
    const int64_t dims[] = {1, 224, 3};
    const int64_t *p = dims, *none = NULL;
    const int pairs[2][2] = {{1, 2}, {3, 4}};
    const size_t two = 2;
    PARAMLOG(PARAMLOG_ARRAY(p, two), PARAMLOG_SHAPE(dims, 3), PARAMLOG_ARRAY(pairs, 1));
    assert_logged("p=[1,224] dims=1x224x3 pairs=[[1,2]]");
    PARAMLOG(PARAMLOG_ARRAY(p, 0), PARAMLOG_SHAPE(dims, 0), PARAMLOG_ARRAY(none, 2));
    assert_logged("p=[] dims=scalar none=null");
    PARAMLOG(PARAMLOG_ARRAY(p, -3));
    assert_logged("p=\"<count -3>\"");
}
END_TEST

START_TEST(a_count_does_not_reach_past_an_array)
{
    const struct {
        int pair[2], after;
    } s = {{1, 2}, 777};
    PARAMLOG(PARAMLOG_ARRAY(s.pair, 3));
    assert_logged("s.pair=[1,2,...+1]");
}
END_TEST

struct pair {
    int32_t items[2];
};
struct huge {
    char bytes[5000];
};

static struct pair make_pair(int32_t a, int32_t b)
{
    return (struct pair){{a, b}};
}

START_TEST(other_values_print_their_size)
{
    const union {
        int16_t i;
        char c[6];
    } either = {1};
    const enum { NEGATIVE = -4 } plain = NEGATIVE;
    static struct huge huge;
    PARAMLOG(either, plain, huge);
    assert_logged("either=\"<6 bytes>\" plain=-4 huge=\"<5000 bytes>\"");
}
END_TEST

START_TEST(rvalues_print_as_variables_do)
{
    const int n = 1;
    PARAMLOG(make_pair(1, 2), make_pair(3, 4).items);
    assert_logged("make_pair(1,2)=\"<8 bytes>\" make_pair(3,4).items=[3,4]");
    PARAMLOG(PARAMLOG_NAMED("list", ((const int[]){5, 6})), (float)n / 4, -n);
    assert_logged("list=[5,6] (float)n/4=0.25 -n=-1");
}
END_TEST

SUITE("values", integers_print_in_decimal_to_their_limits, bit_fields_keep_their_sign,
      floats_print_in_their_own_precision, complex_numbers_print_both_parts,
      the_compilers_own_types_print, qualifiers_change_nothing,
      strings_are_quoted_when_they_must_be, characters_are_not_read_past_their_end,
      values_are_copied_before_the_macro_returns, other_pointers_are_never_followed,
      functions_print_as_addresses, arrays_print_their_elements, a_long_array_is_cut_and_says_so,
      an_array_of_unknown_length_prints_as_an_address, a_count_says_how_many_elements_to_print,
      a_count_does_not_reach_past_an_array, other_values_print_their_size,
      rvalues_print_as_variables_do)
