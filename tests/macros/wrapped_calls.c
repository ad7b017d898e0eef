/* PARAMLOG_CALL passes arguments and results on as the plain call would. */
#include "support/support.h"

#include <paramlog.h>
#include <stdio.h>
#include <string.h>

static int calls;

static int next(void)
{
    return ++calls;
}

static void reset(void)
{
    calls = 0;
}

static float sum(const float *items, size_t count, const float *start)
{
    float total = start ? *start : 0;
    for (size_t i = 0; i < count; i++) {
        total += items[i];
    }
    return total;
}

struct big {
    int items[2000];
};

static struct big bumped(struct big big)
{
    big.items[1999]++;
    return big;
}

static void assert_has(const char *lines, const char *part)
{
    ck_assert_msg(strstr(lines, part), "no '%s' in: %s", part, lines);
}

START_TEST(a_call_may_have_no_arguments_and_no_result)
{
    const int first = PARAMLOG_CALL(next);
    ck_assert_int_eq(first, 1);
    assert_has(new_lines(), " result=1 ");
    PARAMLOG_CALL(reset);
    ck_assert_int_eq(calls, 0);
    const char *lines = new_lines();
    assert_has(lines, " event=exit call=reset ");
    ck_assert_ptr_null(strstr(lines, "result="));
}
END_TEST

START_TEST(wrappers_and_null_constants_reach_the_function_bare)
{
    const float pair[] = {0.5F, 2};
    const float total = PARAMLOG_CALL(sum, PARAMLOG_ARRAY(pair, 1), PARAMLOG_NAMED("n", 2), 0);
    ck_assert(total == 2.5F);
    const char *lines = new_lines();
    assert_has(lines, " pair=[0.5] n=2 0=0\n");
    assert_has(lines, " result=2.5 ");
}
END_TEST

START_TEST(arguments_are_evaluated_once_at_any_level)
{
    const char *const levels[] = {"info", "off"};
    for (int i = 0; i < 2; i++) {
        char text[8] = "";
        int length = 0;
        ck_assert_int_eq(paramlog_set("level", levels[i]), 0);
        length = PARAMLOG_CALL(snprintf, text, sizeof text, "%d %d", next(), (length++, 7));
        ck_assert(length == 3 && calls == i + 1);
        ck_assert_str_eq(text, i ? "2 7" : "1 7");
    }
}
END_TEST

START_TEST(the_function_may_be_a_macro_or_an_expression)
{
#define SQUARE(x) ((x) * (x))
    int (*const table[])(void) = {next, NULL};
    int index = 0;
    const int counted = PARAMLOG_CALL(table[index++]);
    const int squared = PARAMLOG_CALL(SQUARE, counted + 2);
    ck_assert(counted == 1 && index == 1 && squared == 9);
}
END_TEST

START_TEST(calls_nest_and_pass_large_structs)
{
    static const struct big zero;
    const struct big twice = PARAMLOG_CALL(bumped, PARAMLOG_CALL(bumped, zero));
    ck_assert_int_eq(twice.items[1999], 2);
    assert_has(new_lines(), " result=\"<8000 bytes>\" ");
}
END_TEST

SUITE("calls", a_call_may_have_no_arguments_and_no_result,
      wrappers_and_null_constants_reach_the_function_bare,
      arguments_are_evaluated_once_at_any_level, the_function_may_be_a_macro_or_an_expression,
      calls_nest_and_pass_large_structs)
