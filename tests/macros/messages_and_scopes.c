/* Messages, scopes, wrapped calls, and the macros for hot loops. */
#define PARAMLOG_MIN_LEVEL PARAMLOG_DEBUG
#include "support/support.h"

#include <paramlog.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* What follows caller= on each new line, with every duration taken out. */
static const char *new_events(void)
{
    static char events[4096];
    char *out = events;
    for (const char *in = new_lines(); (in = strstr(in, " caller="));) {
        for (in = strchr(in + 1, ' ') + 1; in[-1] != '\n'; in++) {
            in += strncmp(in, " duration_ns=", 13) == 0 ? 13 + strspn(in + 13, "0123456789") : 0;
            *out++ = *in;
        }
    }
    *out = '\0';
    return events;
}

START_TEST(a_message_comes_before_the_arguments)
{
    const int msg = 3;
    const char *text = "made at run time";
    PARAMLOG_MSG(PARAMLOG_WARN, "bad, \"shape\"", msg);
    assert_logged("msg=\"bad, \\\"shape\\\"\" arg.msg=3");
    PARAMLOG_MSG(PARAMLOG_INFO, text);
    assert_logged("msg=\"made at run time\"");
}
END_TEST

START_TEST(printf_formats_its_message_and_marks_a_cut)
{
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%s %03d\n", "layer", 7);
    assert_logged("msg=\"layer 007\\n\"");
    PARAMLOG_PRINTF(PARAMLOG_INFO, "a%cb", 0);
    assert_logged("msg=\"a\\u0000b\"");
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%16384d", 1);
    ck_assert_str_eq(new_fields() + strlen("msg=\"") + 16383, "1\"");
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%20000d", 1);
    const char *fields = new_fields();
    ck_assert_str_eq(fields + strlen("msg=\"") + 16384, "...\" truncated=true");
}
END_TEST

START_TEST(a_level_that_is_too_high_counts_as_an_error)
{
    volatile int level = 1000;
    int evaluated = 0;
    for (int pass = 0; pass < 3; pass++) {
        ck_assert_int_eq(paramlog_set("level", pass == 1 ? "error" : "off"), 0);
        PARAMLOG_AT(level, PARAMLOG_NAMED("n", ++evaluated));
    }
    ck_assert_int_eq(evaluated, 1);
    ck_assert_ptr_nonnull(strstr(new_lines(), " level=error "));
}
END_TEST

START_TEST(levels_below_the_minimum_stay_out_whatever_the_setting)
{
    int evaluated = 0;
    volatile int level = PARAMLOG_TRACE;
    ck_assert_int_eq(paramlog_set("level", "trace"), 0);
    PARAMLOG_AT(PARAMLOG_TRACE, evaluated++);
    PARAMLOG_AT(level, evaluated++);
    PARAMLOG_AT(PARAMLOG_DEBUG, evaluated);
    assert_logged("evaluated=0");
}
END_TEST

static int leave_by(int way)
{
    for (;;) {
        PARAMLOG_SCOPE(way);
        if (way == 0) {
            return 0;
        }
        if (way == 1) {
            break;
        }
        goto out;
    }
out:
    return way;
}

START_TEST(a_scope_ends_on_every_way_out_and_shows_its_nesting)
{
    {
        PARAMLOG_SCOPE();
        int sum = leave_by(0);
        sum += leave_by(1);
        sum += PARAMLOG_CALL(leave_by, 2);
        ck_assert_int_eq(sum, 3);
    }
    ck_assert_str_eq(new_events(), "event=enter span_id=1 span_depth=0\n"
                                   "event=enter span_id=2 span_depth=1 way=0\n"
                                   "event=exit span_id=2 span_depth=1\n"
                                   "event=enter span_id=3 span_depth=1 way=1\n"
                                   "event=exit span_id=3 span_depth=1\n"
                                   "event=enter call=leave_by span_id=4 span_depth=1 2=2\n"
                                   "event=enter span_id=5 span_depth=2 way=2\n"
                                   "event=exit span_id=5 span_depth=2\n"
                                   "event=exit call=leave_by span_id=4 span_depth=1 result=2\n"
                                   "event=exit span_id=1 span_depth=0\n");
}
END_TEST

START_TEST(an_exit_is_logged_if_and_only_if_its_entry_was)
{
    {
        PARAMLOG_SCOPE();
        paramlog_set("level", "off");
        PARAMLOG_SCOPE();
        paramlog_set("level", "warn");
    }
    ck_assert_str_eq(new_events(),
                     "event=enter span_id=1 span_depth=0\nevent=exit span_id=1 span_depth=0\n");
}
END_TEST

START_TEST(a_duration_covers_the_call)
{
    const int result = PARAMLOG_CALL(usleep, 20000);
    ck_assert_int_eq(result, 0);
    ck_assert_int_ge(atoll(strstr(new_lines(), "duration_ns=") + 12), 20000000);
}
END_TEST

START_TEST(the_entry_is_logged_before_a_call_that_never_returns)
{
    static jmp_buf back;
    if (setjmp(back) == 0) {
        PARAMLOG_CALL(longjmp, PARAMLOG_ADDRESS(back), 1);
    }
    ck_assert_ptr_nonnull(strstr(new_fields(), "event=enter call=longjmp "));
}
END_TEST

START_TEST(once_and_every_count_only_wanted_calls)
{
    ck_assert_int_eq(paramlog_set("level", "off"), 0);
    for (int i = 0; i < 9; i++) {
        PARAMLOG_ONCE(PARAMLOG_INFO, PARAMLOG_NAMED("once", i));
        PARAMLOG_EVERY(PARAMLOG_INFO, 3, i);
        ck_assert_int_eq(paramlog_set("level", "info"), 0);
    }
    ck_assert_str_eq(new_events(), "once=1\ni=1\ni=4\ni=7\n");
}
END_TEST

static void log_hourly(int i, int *evaluated)
{
    PARAMLOG_EVERY_MS(PARAMLOG_INFO, 3600 * 1000, i, PARAMLOG_NAMED("n", ++*evaluated));
}

START_TEST(a_period_starts_with_the_first_wanted_call)
{
    int evaluated = 0;
    ck_assert_int_eq(paramlog_set("level", "off"), 0);
    for (int i = 0; i < 4; i++) {
        log_hourly(i, &evaluated);
        PARAMLOG_EVERY_MS(PARAMLOG_INFO, 2 - i * 2, PARAMLOG_NAMED("always", i));
        ck_assert_int_eq(paramlog_set("level", "info"), 0);
    }
    ck_assert_str_eq(new_events(), "i=1 n=1\nalways=1\nalways=2\nalways=3\n");
    ck_assert_int_eq(evaluated, 1);
}
END_TEST

enum { PERIOD_MS = 20, PERIODS = 5 };
static atomic_int periodic_lines;

static void *log_periodically(void *unused)
{
    while (periodic_lines <= PERIODS) {
        PARAMLOG_EVERY_MS(PARAMLOG_INFO, PERIOD_MS, ++periodic_lines);
    }
    return unused;
}

START_TEST(threads_share_one_line_a_period)
{
    struct timespec start, end;
    pthread_t other;
    clock_gettime(CLOCK_MONOTONIC, &start);
    ck_assert_int_eq(pthread_create(&other, NULL, log_periodically, NULL), 0);
    log_periodically(NULL);
    pthread_join(other, NULL);
    clock_gettime(CLOCK_MONOTONIC, &end);
    ck_assert_int_ge((end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec,
                     (periodic_lines - 1) * 1000000LL * PERIOD_MS);
}
END_TEST

START_TEST(if_new_logs_each_set_of_values_once)
{
    for (int i = 0; i < 12; i++) {
        char name[] = {(char)('a' + i % 2), '\0', (char)i};
        const int size = i % 3 / 2;
        PARAMLOG_IF_NEW(PARAMLOG_INFO, name, size);
    }
    ck_assert_str_eq(new_events(), "name=a size=0\nname=b size=0\nname=a size=1\nname=b size=1\n");
}
END_TEST

#define TWICE(call)                                                                                \
    call;                                                                                          \
    call

START_TEST(if_new_keeps_apart_sites_that_look_alike)
{
    for (int i = 0; i < 2; i++) {
        TWICE(PARAMLOG_IF_NEW(PARAMLOG_INFO, 1));
    }
    ck_assert_str_eq(new_events(), "1=1\n1=1\n");
}
END_TEST

START_TEST(if_new_loses_no_value_when_its_memory_is_full)
{
    int lines = 0;
    for (int i = 0; i < 20000; i++) {
        PARAMLOG_IF_NEW(PARAMLOG_INFO, i);
    }
    for (const char *text = new_lines(); *text; text++) {
        lines += *text == '\n';
    }
    ck_assert_int_eq(lines, 20000);
}
END_TEST

SUITE("macros", a_message_comes_before_the_arguments, printf_formats_its_message_and_marks_a_cut,
      a_level_that_is_too_high_counts_as_an_error,
      levels_below_the_minimum_stay_out_whatever_the_setting,
      a_scope_ends_on_every_way_out_and_shows_its_nesting,
      an_exit_is_logged_if_and_only_if_its_entry_was, a_duration_covers_the_call,
      the_entry_is_logged_before_a_call_that_never_returns, once_and_every_count_only_wanted_calls,
      a_period_starts_with_the_first_wanted_call, threads_share_one_line_a_period,
      if_new_logs_each_set_of_values_once, if_new_keeps_apart_sites_that_look_alike,
      if_new_loses_no_value_when_its_memory_is_full)
