/* The checks, as C and as C++, with logging on and off. Each is true or false in the same cases; a
 * build that logs must also give the line. */
#include "support/support.h"

#include <errno.h>
#include <math.h>
#include <paramlog/check.h>
#include <stdio.h>
#ifdef __cplusplus
#include <memory>
#include <string>
#endif

#if PARAMLOG_ENABLED
#define assert_reported(fields) assert_logged("msg=\"check failed: " fields)
#else
#define assert_reported(fields) ck_assert_str_eq(file_text(LOG_FILE), "")
#endif

/* Not macros, which would expand the operands before the check saw them. */
static void passes(bool result)
{
    ck_assert(result);
    assert_nothing_logged();
}

static void fails(bool result)
{
    ck_assert(!result);
}

#define MAX_GROUPS 4
#define BOTH_SIDES left, right

START_TEST(a_failure_names_the_condition_and_the_further_arguments)
{
    const char *layer = "conv1";
    const int n = 7, sizes[] = {1, 2};
    passes(PARAMLOG_CHECK(n));
    passes(PARAMLOG_CHECK(0.5 * n - 3, layer));
    fails(PARAMLOG_CHECK(n % 2 == 0));
    assert_reported("n % 2 == 0\"");
    fails(PARAMLOG_CHECK(n < MAX_GROUPS, layer, PARAMLOG_ARRAY(sizes, 2), PARAMLOG_NAMED("k", n)));
    assert_reported("n < MAX_GROUPS\" layer=conv1 sizes=[1,2] k=7");
}
END_TEST

START_TEST(keys_are_as_written)
{
    const struct {
        unsigned groups : 4;
    } value = {9}, *cfg = &value;
    const int left = 1, right = 2;
    fails(PARAMLOG_CHECK_LE(cfg->groups, MAX_GROUPS, MAX_GROUPS));
    assert_reported("cfg->groups <= MAX_GROUPS\" cfg.groups=9 MAX_GROUPS=4 MAX_GROUPS_2=4");
    errno = 2;
    fails(PARAMLOG_CHECK_EQ(errno, 0));
    ck_assert_int_eq(errno, 2);
    assert_reported("errno == 0\" errno=2 0=0");
    fails(PARAMLOG_CHECK_GT(left, right, BOTH_SIDES));
    assert_reported("left > right\" left=1 right=2 left_2=1 right_2=2");
    fails(PARAMLOG_CHECK_NE(PARAMLOG_NAMED("sum", left + 1), right));
    assert_reported("PARAMLOG_NAMED(\\\"sum\\\", left + 1) != right\" sum=2 right=2");
}
END_TEST

/* The results of == != < <= > >=, as the digits of a number that starts with 1. */
#define ALL_SIX(a, b)                                                                              \
    (1000000 + 100000 * PARAMLOG_CHECK_EQ(a, b) + 10000 * PARAMLOG_CHECK_NE(a, b) +                \
     1000 * PARAMLOG_CHECK_LT(a, b) + 100 * PARAMLOG_CHECK_LE(a, b) +                              \
     10 * PARAMLOG_CHECK_GT(a, b) + PARAMLOG_CHECK_GE(a, b))
enum { LESS = 1011100, EQUAL = 1100101, GREATER = 1010011, UNORDERED = 1010000 };

static int signed_with_unsigned(int a, uint64_t b)
{
    return ALL_SIX(a, b);
}

static int real_with_integer(float a, int b)
{
    return ALL_SIX(a, b);
}

START_TEST(numbers_compare_by_value)
{
    ck_assert_int_eq(signed_with_unsigned(-1, UINT64_MAX), LESS);
    ck_assert_int_eq(signed_with_unsigned(-1, 0), LESS);
    ck_assert_int_eq(signed_with_unsigned(0, 0), EQUAL);
    ck_assert_int_eq(signed_with_unsigned(1, 0), GREATER);
    ck_assert_int_eq(signed_with_unsigned(1, UINT64_MAX), LESS);
    ck_assert_int_eq(real_with_integer(16777216.0F, 16777217), LESS);
    ck_assert_int_eq(real_with_integer(-0.0F, 0), EQUAL);
    ck_assert_int_eq(real_with_integer(-0.5F, -1), GREATER);
    ck_assert_int_eq(real_with_integer(NAN, -1), UNORDERED);
    ck_assert_int_eq(real_with_integer(NAN, 1), UNORDERED);
    new_lines();
    const unsigned most = UINT32_MAX;
    const bool yes = true;
    passes(PARAMLOG_CHECK_GT(most, -1) && PARAMLOG_CHECK_LT(-2, -1L) && PARAMLOG_CHECK_EQ(yes, 1));
    fails(PARAMLOG_CHECK_EQ(most, -1));
    assert_reported("most == -1\" most=4294967295 -1=-1");
    const float scale = NAN;
    fails(PARAMLOG_CHECK_GE(scale, 0.5));
    assert_reported("scale >= 0.5\" scale=nan 0.5=0.5");
}
END_TEST

START_TEST(pointers_compare_by_address_and_are_not_followed)
{
    const char text[2] = {'a', 'b'}, *end = text + 2, *none = NULL;
    passes(PARAMLOG_CHECK_LT(text, end) && PARAMLOG_CHECK_EQ(none, NULL) &&
           PARAMLOG_CHECK_NE(0, end));
    passes(PARAMLOG_CHECK_NOT_NULL(text) && PARAMLOG_CHECK_NOT_NULL(fails));
    fails(PARAMLOG_CHECK_NOT_NULL(none, MAX_GROUPS));
    assert_reported("none != NULL\" none=null MAX_GROUPS=4");
    fails(PARAMLOG_CHECK_EQ(end, none));
#if PARAMLOG_ENABLED
    char expected[80];
    snprintf(expected, sizeof expected,
             "msg=\"check failed: end == none\" end=" ADDRESS_FORMAT " none=null", (uintptr_t)end);
    assert_logged(expected);
#endif
}
END_TEST

START_TEST(a_set_holds_its_members_only)
{
    const paramlog_data_type dtype = PARAMLOG_F16;
    const int n = -1;
    passes(PARAMLOG_CHECK_ONE_OF(dtype, (PARAMLOG_F32, PARAMLOG_F16)));
    passes(PARAMLOG_CHECK_ONE_OF(n, (-1, 2.5)));
    fails(PARAMLOG_CHECK_ONE_OF(dtype, (PARAMLOG_F32), n));
    assert_reported("dtype is one of (PARAMLOG_F32)\" dtype=f16 n=-1");
    fails(PARAMLOG_CHECK_ONE_OF(n, (1, UINT32_MAX, MAX_GROUPS)));
    assert_reported("n is one of (1, UINT32_MAX, MAX_GROUPS)\" n=-1");
}
END_TEST

static paramlog_tensor_info matrix(int64_t rows, int64_t columns)
{
    static paramlog_tensor_info zero;
    paramlog_tensor_info info = zero;
    info.rank = 2;
    info.shape[0] = rows;
    info.shape[1] = columns;
    info.shape[2] = rows * 100 + columns;
    info.dtype = PARAMLOG_F32;
    info.layout = PARAMLOG_NC;
    return info;
}
#define MATRIX(key, shape) " " key ".shape=" shape " " key ".dtype=f32 " key ".layout=nc"

START_TEST(shapes_name_the_dimension_at_fault)
{
    static paramlog_tensor t;
    const paramlog_tensor *pointer = &t;
    paramlog_tensor_info a = matrix(2, 3);
    t.info = matrix(2, 4);
    passes(PARAMLOG_CHECK_SAME_SHAPE(t, matrix(2, 4)) && PARAMLOG_CHECK_NO_LARGER(&a, pointer) &&
           PARAMLOG_CHECK_NO_LARGER(a, a));
    fails(PARAMLOG_CHECK_SAME_SHAPE(a, &t));
    assert_reported("a has the shape of &t\" fault.cause=extent fault.dim=1" MATRIX("a", "2x3")
                        MATRIX("t", "2x4"));
    a = matrix(3, 5);
    fails(PARAMLOG_CHECK_NO_LARGER(a, t, MAX_GROUPS));
    assert_reported("a is no larger than t\" fault.cause=extent fault.dim=0" MATRIX("a", "3x5")
                        MATRIX("t", "2x4") " MAX_GROUPS=4");
    a.rank = 1;
    fails(PARAMLOG_CHECK_NO_LARGER(a, t));
    assert_reported("a is no larger than t\" fault.cause=rank" MATRIX("a", "3") MATRIX("t", "2x4"));
    for (a.rank = -1; a.rank < 12; a.rank++) {
        const bool same = PARAMLOG_CHECK_SAME_SHAPE(a, a);
        ck_assert(same == (a.rank >= 0 && a.rank <= PARAMLOG_MAX_RANK));
    }
}
END_TEST

START_TEST(types_and_layouts_are_checked_apart_and_null_fails)
{
    const paramlog_tensor_info a = matrix(2, 3);
    const paramlog_tensor *none = NULL;
    paramlog_tensor_info b = matrix(4, 5);
    b.dtype = PARAMLOG_F16;
    passes(PARAMLOG_CHECK_SAME_LAYOUT(a, b));
    fails(PARAMLOG_CHECK_SAME_DTYPE(a, b));
    assert_reported("a has the dtype of b\" fault.cause=dtype" MATRIX(
        "a", "2x3") " b.shape=4x5 b.dtype=f16 b.layout=nc");
    b = a;
    b.layout = PARAMLOG_TNC;
    passes(PARAMLOG_CHECK_SAME_DTYPE(a, b));
    fails(PARAMLOG_CHECK_SAME_LAYOUT(a, b));
    assert_reported("a has the layout of b\" fault.cause=layout" MATRIX(
        "a", "2x3") " b.shape=2x3 b.dtype=f32 b.layout=tnc");
    b = a;
    b.blocking = "";
    passes(PARAMLOG_CHECK_SAME_LAYOUT(a, b));
    b.blocking = "aB8b";
    passes(PARAMLOG_CHECK_SAME_LAYOUT(b, b));
    fails(PARAMLOG_CHECK_SAME_LAYOUT(a, b));
    assert_reported("a has the layout of b\" fault.cause=blocking" MATRIX("a", "2x3") MATRIX(
        "b", "2x3") " b.blocking=aB8b b.padded_shape=2x8 b.outer_strides=[8,8]");
    fails(PARAMLOG_CHECK_SAME_SHAPE(none, NULL));
    assert_reported("none has the shape of NULL\" fault.cause=null_pointer none=null NULL=null");
    fails(PARAMLOG_CHECK_SAME_DTYPE(a, none) || PARAMLOG_CHECK_SAME_LAYOUT(none, a));
}
END_TEST

START_TEST(a_permutation_names_the_axes_at_fault)
{
    const uint16_t order[] = {2, 0, 2, 1};
    const int64_t wide[] = {1, 256, -1}, *axes = wide, *none = NULL;
    int n = 4;
    fails(PARAMLOG_CHECK_PERMUTATION(order, n));
    assert_reported("order is a permutation\" fault.cause=repeated fault.index=2 fault.axis=2 "
                    "fault.missing=3 order=[2,0,2,1] n=4");
    passes(PARAMLOG_CHECK_PERMUTATION(order + 1, 3) && PARAMLOG_CHECK_PERMUTATION(none, 0));
    fails(PARAMLOG_CHECK_PERMUTATION(axes, 3, n));
    assert_reported("axes is a permutation\" fault.cause=out_of_range fault.index=1 "
                    "fault.missing=0 axes=[1,256,-1] 3=3 n=4");
    n = 5;
    fails(PARAMLOG_CHECK_PERMUTATION(order, n));
    assert_reported("order is a permutation\" fault.cause=count order=[2,0,2,1] n=5");
    fails(PARAMLOG_CHECK_PERMUTATION(none, n));
    assert_reported("none is a permutation\" fault.cause=null_pointer none=null n=5");
}
END_TEST

START_TEST(exactly_the_permutations_pass)
{
    int passed = 0;
    for (int code = 0; code < 6 * 6 * 6 * 6; code++) {
        const int order[] = {code % 6 - 1, code / 6 % 6 - 1, code / 36 % 6 - 1, code / 216 - 1};
        passed += PARAMLOG_CHECK_PERMUTATION(order, 4);
    }
    ck_assert_int_eq(passed, 24);
    signed char many[65];
    for (int i = 0; i < 65; i++) {
        many[i] = (signed char)i;
    }
    for (int n = -1; n <= 65; n++) {
        const bool valid = PARAMLOG_CHECK_PERMUTATION(many, n);
        ck_assert(valid == (n >= 0 && n <= 64));
    }
}
END_TEST

static int operands, further;

static int counted(int value)
{
    operands++;
    return value;
}

/* Runs each kind of check once, which has 12 operands in all. */
static int run_each_kind(int i)
{
    const int orders[2][2] = {{1, 0}, {1, 1}};
    const int *const pointers[] = {&i, NULL};
    operands = further = 0;
    int passed = PARAMLOG_CHECK(!counted(i), further++);
    passed += PARAMLOG_CHECK_EQ(counted(i), counted(0), further++);
    passed += PARAMLOG_CHECK_NOT_NULL(pointers[counted(i)], further++);
    passed += PARAMLOG_CHECK_ONE_OF(counted(i), (counted(0), counted(2), counted(3)), further++);
    passed += PARAMLOG_CHECK_SAME_SHAPE(matrix(1, counted(i)), matrix(1, counted(0)), further++);
    passed += PARAMLOG_CHECK_PERMUTATION(orders[counted(i)], counted(2), further++);
    ck_assert_int_eq(operands, 12);
    return passed;
}

START_TEST(operands_are_evaluated_once_and_the_rest_only_for_a_line)
{
    ck_assert_int_eq(run_each_kind(0), 6);
    ck_assert_int_eq(further, 0);
    ck_assert_int_eq(run_each_kind(1), 0);
    ck_assert_int_eq(further, PARAMLOG_ENABLED ? 6 : 0);
    new_lines();
    ck_assert_int_eq(paramlog_set("filter", "func:run_each_kind=off"), 0);
    ck_assert_int_eq(run_each_kind(1), 0);
    ck_assert_int_eq(further, 0);
    assert_nothing_logged();
}
END_TEST

START_TEST(checks_nest_and_log_as_statements_and_initialisers)
{
    const int n = 1;
    PARAMLOG_CHECK_EQ(PARAMLOG_CHECK_EQ(n, 1), true);
    PARAMLOG_CHECK(n > 1);
    assert_reported("n > 1\"");
    const bool constant = PARAMLOG_CHECK(n > 2);
    fails(constant);
    assert_reported("n > 2\"");
}
END_TEST

#ifdef __cplusplus
enum class mode { fast, exact };

struct layer {
    static const int most = 4;
    std::string text = std::string(20, 'a');
    const std::string &name() const
    {
        return text;
    }
};

template <class T> constexpr bool is_small(T n)
{
    return PARAMLOG_CHECK_LE(n, layer::most);
}
static_assert(is_small(4U) && is_small(3.5));

START_TEST(objects_use_their_own_operators_and_temporaries_live_to_be_logged)
{
    const std::unique_ptr<int> none;
    const mode chosen = mode::exact;
    passes(PARAMLOG_CHECK_NOT_NULL(std::make_unique<int>(1)) &&
           PARAMLOG_CHECK_ONE_OF(std::string("b"), ("a", "b")));
    fails(PARAMLOG_CHECK_NOT_NULL(none));
    assert_reported("none != NULL\" none=null");
    fails(PARAMLOG_CHECK_EQ(layer().name(), "b"));
    assert_reported("layer().name() == \\\"b\\\"\" layer().name()=aaaaaaaaaaaaaaaaaaaa 'b'=b");
    fails(PARAMLOG_CHECK_EQ(chosen, mode::fast));
    assert_reported("chosen == mode::fast\" chosen=1 mode::fast=0");
    passes(PARAMLOG_CHECK_ONE_OF(4, (1, layer::most)));
    fails(is_small(5));
    assert_reported("n <= layer::most\" n=5 layer::most=4");
}
END_TEST
#define OBJECT_TESTS objects_use_their_own_operators_and_temporaries_live_to_be_logged,
#else
#define OBJECT_TESTS
#endif

SUITE("checks", OBJECT_TESTS a_failure_names_the_condition_and_the_further_arguments,
      keys_are_as_written, numbers_compare_by_value,
      pointers_compare_by_address_and_are_not_followed, a_set_holds_its_members_only,
      shapes_name_the_dimension_at_fault, types_and_layouts_are_checked_apart_and_null_fails,
      a_permutation_names_the_axes_at_fault, exactly_the_permutations_pass,
      operands_are_evaluated_once_and_the_rest_only_for_a_line,
      checks_nest_and_log_as_statements_and_initialisers)
