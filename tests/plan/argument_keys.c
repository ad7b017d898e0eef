/* Argument lists: their length, their keys, and when they are evaluated. */
#include "support/support.h"

#include <errno.h>
#include <paramlog.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <string.h>

static int calls;

static int next(void)
{
    return ++calls;
}

static int add(int a, int b)
{
    return a + b;
}

START_TEST(no_arguments_give_a_line_that_names_the_place)
{
    char expected[256];
    snprintf(expected, sizeof expected, " func=%s caller=argument_keys.c:%d\n", __func__,
             __LINE__ + 1);
    PARAMLOG();
    ck_assert_pstr_eq(strstr(new_lines(), " func="), expected);
    PARAMLOG_AT(PARAMLOG_WARN);
    ck_assert_ptr_nonnull(strstr(new_lines(), " level=warn "));
}
END_TEST

#define EIGHT(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7
enum { EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e), EIGHT(f), EIGHT(g), EIGHT(h) };

START_TEST(each_of_64_arguments_keeps_its_name_and_value)
{
    char expected[1024];
    size_t length = 0;
    for (int i = 0; i < 64; i++) {
        length += (size_t)sprintf(expected + length, " %c%d=%d", 'a' + i / 8, i % 8, i);
    }
    PARAMLOG(a0, a1, a2, a3, a4, a5, a6, a7, b0, b1, b2, b3, b4, b5, b6, b7, c0, c1, c2, c3, c4, c5,
             c6, c7, d0, d1, d2, d3, d4, d5, d6, d7, e0, e1, e2, e3, e4, e5, e6, e7, f0, f1, f2, f3,
             f4, f5, f6, f7, g0, g1, g2, g3, g4, g5, g6, g7, h0, h1, h2, h3, h4, h5, h6, h7);
    assert_logged(expected + 1);
    PARAMLOG_AT(PARAMLOG_ERROR, EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e), EIGHT(f),
                EIGHT(g), EIGHT(h));
    assert_logged(expected + 1);
}
END_TEST

START_TEST(a_key_is_the_text_before_macro_expansion)
{
#define MAX_DIM 6
#define TWICE(x) (2 * (x))
    errno = 2;
    PARAMLOG(MAX_DIM, errno);
    assert_logged("MAX_DIM=6 errno=2");
    PARAMLOG_AT(PARAMLOG_WARN, TWICE(MAX_DIM), NULL);
    assert_logged("TWICE(MAX_DIM)=12 NULL=null");
    PARAMLOG_MSG(PARAMLOG_WARN, "a, b", MAX_DIM);
    assert_logged("msg=\"a, b\" MAX_DIM=6");
}
END_TEST

START_TEST(a_macro_of_the_users_may_pass_arguments_on)
{
#define TRACE_LAYER(...) PARAMLOG_AT(PARAMLOG_WARN, layer, __VA_ARGS__)
    const int layer = 3;
    const int dims[] = {4, 5};
    TRACE_LAYER(PARAMLOG_SHAPE(dims, 2), PARAMLOG_NAMED("first", dims[0]), dims[1]);
    assert_logged("layer=3 dims=4x5 first=4 dims[1]=5");
}
END_TEST

START_TEST(keys_lose_arrows_ampersands_and_spaces)
{
    const struct {
        int stride;
    } config = {2}, *cfg = &config;
    const char letter = 0;
    const int n = 5;
    PARAMLOG(cfg->stride, &letter, n + 1, n & 4, *&n);
    assert_logged("cfg.stride=2 letter=\"\" n+1=6 n&4=4 *&n=5");
}
END_TEST

START_TEST(commas_in_brackets_and_quotes_split_nothing)
{
    const int last = 9;
    PARAMLOG(add(1, add(2, 3)), ',', ')', last);
    assert_logged("add(1,add(2,3))=6 ','=44 ')'=41 last=9");
}
END_TEST

START_TEST(no_key_holds_a_space_an_equals_sign_or_a_quote)
{
    const int n = 5;
    PARAMLOG(n == 5, strlen("a=\", (b"), '"', n >= 6, sizeof n);
    assert_logged("n~~5=1 strlen('a~/',(b')=7 '''=34 n>~6=0 sizeof_n=4");
}
END_TEST

START_TEST(a_long_initialiser_is_left_out_of_a_key)
{
    const int width = 3, height = 4;
    PARAMLOG(((int[]){1, 2}), ((int[]){width, height, width * height}));
    assert_logged("((int[]){1,2})=[1,2] int[]=[3,4,12]");
    PARAMLOG(add(1, (int[]){width, '}', height, width}[2]), ((int[]){width, height, width + 1})[2]);
    assert_logged("add(1,(int[]){}[2])=5 ((int[]){})[2]=4");
    PARAMLOG_STATS((&(paramlog_tensor){.info = {.rank = 1, .shape = {width}}, .name = "x"}));
    const char *const line = new_lines();
    ck_assert_ptr_nonnull(strstr(line, " paramlog_tensor.shape=3"));
    ck_assert_ptr_null(strchr(line, '{'));
}
END_TEST

START_TEST(keys_are_unique)
{
    const int ts = 1, level = 2, pid = 3, tid = 4, func = 5, caller = 6, msg = 7, n = 8, n_2 = 9;
    PARAMLOG(ts, level, pid, tid, func, caller, msg);
    assert_logged("arg.ts=1 arg.level=2 arg.pid=3 arg.tid=4 arg.func=5 arg.caller=6 arg.msg=7");
    PARAMLOG(n, n, n);
    assert_logged("n=8 n_2=8 n_3=8");
    PARAMLOG(n_2, n, n, PARAMLOG_NAMED("level", n));
    assert_logged("n_2=9 n=8 n_3=8 arg.level=8");
}
END_TEST

START_TEST(an_empty_name_leaves_an_argument_its_own)
{
    const int n = 8;
    PARAMLOG(PARAMLOG_NAMED("", n));
    assert_logged("n=8");
}
END_TEST

START_TEST(a_wanted_argument_is_evaluated_once)
{
    const int table[3][2] = {{1, 2}, {3, 4}, {5, 6}};
    int row = 0;
    PARAMLOG(next(), table[row++]);
    assert_logged("next()=1 table[row++]=[1,2]");
    PARAMLOG(PARAMLOG_NAMED("part", PARAMLOG_ARRAY(table[row++], next())));
    assert_logged("part=[3,4]");
    PARAMLOG_AT(next() ? PARAMLOG_WARN : PARAMLOG_ERROR);
    assert_logged("");
    ck_assert_int_eq(calls, 3);
    ck_assert_int_eq(row, 2);
}
END_TEST

START_TEST(an_unwanted_argument_is_not_evaluated)
{
    const int *nowhere = NULL;
    for (int i = 0; i < 2; i++) {
        PARAMLOG_AT(PARAMLOG_DEBUG, next(), *nowhere, PARAMLOG_ARRAY(nowhere, next()));
    }
    ck_assert_int_eq(paramlog_set("level", "off"), 0);
    PARAMLOG(next());
    PARAMLOG_SCOPE(next());
    assert_nothing_logged();
    ck_assert_int_eq(calls, 0);
}
END_TEST

/* __typeof__ evaluates an operand whose type has a run-time size. */
#pragma GCC diagnostic ignored "-Wvla"
START_TEST(a_variable_length_array_is_evaluated_once)
{
    const int n = next() + 3;
    float matrix[n][n];
    float(*cursor)[n] = matrix;
    int row = 0;
    char expected[128];
    matrix[1][0] = 0.5F;
    PARAMLOG(matrix[row++], cursor++);
    snprintf(expected, sizeof expected, "matrix[row++]=" ADDRESS_FORMAT " cursor++=" ADDRESS_FORMAT,
             (uintptr_t)matrix, (uintptr_t)matrix);
    assert_logged(expected);
    PARAMLOG(PARAMLOG_ARRAY(matrix[row++], 1));
    assert_logged("matrix[row++]=[0.5]");
    ck_assert_int_eq(row, 2);
    ck_assert_ptr_eq(cursor, matrix + 1);
    float(*cursors[1])[n] = {cursor};
    PARAMLOG(matrix, cursors);
    snprintf(expected, sizeof expected, "matrix=" ADDRESS_FORMAT " cursors=[" ADDRESS_FORMAT "]",
             (uintptr_t)matrix, (uintptr_t)cursor);
    assert_logged(expected);
}
END_TEST

START_TEST(two_calls_on_one_line_stay_apart)
{
    const int first = 1;
    const char *second = "two";
    /* clang-format off */
    PARAMLOG(first); PARAMLOG(second, first);
    /* clang-format on */
    const char *lines = new_lines();
    ck_assert_ptr_nonnull(strstr(lines, " first=1\nts="));
    ck_assert_pstr_eq(strstr(lines, " second="), " second=two first=1\n");
}
END_TEST

START_TEST(an_argument_may_log_too)
{
    char text[8];
    PARAMLOG(PARAMLOG_NAMED("length", paramlog_to_string(text, sizeof text, 123)), calls);
    assert_logged("length=3 calls=0");
    PARAMLOG(PARAMLOG_NAMED("sum", PARAMLOG_CALL(add, next(), 2)));
    const char *lines = new_lines();
    ck_assert_ptr_nonnull(strstr(lines, " result=3 "));
    ck_assert_pstr_eq(strstr(lines, " sum="), " sum=3\n");
    ck_assert_int_eq(calls, 1);
}
END_TEST

START_TEST(to_string_keeps_the_contract_of_snprintf)
{
    const int list[] = {10, -20, 300};
    for (size_t size = 0; size < 16; size++) {
        char ours[20], theirs[20];
        memset(ours, '#', sizeof ours);
        memset(theirs, '#', sizeof theirs);
        const int length = snprintf(theirs, size, "[%d,%d,%d]", list[0], list[1], list[2]);
        const int ours_length = paramlog_to_string(ours, size, list);
        ck_assert_int_eq(ours_length, length);
        ck_assert_mem_eq(ours, theirs, sizeof ours);
    }
    const int measured = paramlog_to_string(NULL, 0, list);
    ck_assert_int_eq(measured, 12);
    assert_nothing_logged();
}
END_TEST

START_TEST(to_string_evaluates_once_at_any_level)
{
    char text[8];
    char *cursor = text;
    size_t size = sizeof text;
    ck_assert_int_eq(paramlog_set("level", "off"), 0);
    paramlog_to_string(cursor++, size--, next());
    ck_assert_str_eq(text, "1");
    ck_assert(calls == 1 && cursor == text + 1 && size == sizeof text - 1);
}
END_TEST

SUITE("lists", no_arguments_give_a_line_that_names_the_place,
      each_of_64_arguments_keeps_its_name_and_value, a_key_is_the_text_before_macro_expansion,
      a_macro_of_the_users_may_pass_arguments_on, keys_lose_arrows_ampersands_and_spaces,
      commas_in_brackets_and_quotes_split_nothing, no_key_holds_a_space_an_equals_sign_or_a_quote,
      a_long_initialiser_is_left_out_of_a_key, keys_are_unique,
      an_empty_name_leaves_an_argument_its_own, a_wanted_argument_is_evaluated_once,
      an_unwanted_argument_is_not_evaluated, a_variable_length_array_is_evaluated_once,
      two_calls_on_one_line_stay_apart, an_argument_may_log_too,
      to_string_keeps_the_contract_of_snprintf, to_string_evaluates_once_at_any_level)
