/* Logging is no cancellation point, even if a printer, a view or a tensor's hook is one. */
#include "support/support.h"

#include <paramlog/values.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct printed {
    int n;
};
struct viewed {
    int n;
};

static int print(char *buffer, size_t size, const struct printed *p)
{
    pthread_testcancel();
    return snprintf(buffer, size, "p%d", p->n);
}
#define PARAMLOG_PRINTER struct printed, print
#include <paramlog/describe.h>

static int view(const struct viewed *v)
{
    pthread_testcancel();
    return v->n;
}
#define PARAMLOG_VIEW struct viewed, int, view
#include <paramlog/describe.h>

static const void *map(void *user)
{
    pthread_testcancel();
    return user;
}

static __attribute__((noinline)) void log_while_cancelled(void *text)
{
    const struct printed p = {1};
    const struct viewed v = {2};
    float element = 3;
    paramlog_tensor t;
    memset(&t, 0, sizeof t);
    t.info.dtype = PARAMLOG_F32;
    t.map = map;
    t.user = &element;
    pthread_cancel(pthread_self());
    for (int i = 0; i < 2; i++) {
        PARAMLOG(p, v, i);
        (void)PARAMLOG_CALL(strlen, "");
        PARAMLOG_SCOPE(v, p);
    }
    PARAMLOG_STATS(t, p);
    paramlog_to_string((char *)text, 8, p);
}

/* This frame has no variables, since ASan does not clean up one that a cancellation ends. */
static void *log_and_be_cancelled(void *text)
{
    log_while_cancelled(text);
    pthread_testcancel();
    return NULL;
}

static void check_in_mode(const char *mode)
{
    char text[8] = "";
    pthread_t thread;
    void *result = NULL;
    ck_assert_int_eq(paramlog_set("mode", mode), 0);
    ck_assert_int_eq(pthread_create(&thread, NULL, log_and_be_cancelled, text), 0);
    ck_assert_int_eq(pthread_join(thread, &result), 0);
    ck_assert_ptr_eq(result, PTHREAD_CANCELED);
    ck_assert_str_eq(text, "p1");
}

static void check_lines(void)
{
    const char *lines = new_lines();
    ck_assert_ptr_nonnull(strstr(lines, " p=p1 v=2 i=1\n"));
    ck_assert_ptr_nonnull(strstr(lines, " v=2 p=p1\n"));
    ck_assert_ptr_nonnull(strstr(lines, " t.min=3 "));
}

START_TEST(a_thread_is_cancelled_only_after_its_calls_in_sync_mode)
{
    check_in_mode("sync");
    check_lines();
}
END_TEST

START_TEST(the_same_in_async_mode)
{
    check_in_mode("async");
    check_lines();
}
END_TEST

START_TEST(the_same_in_recorder_mode)
{
    ck_assert_int_eq(paramlog_set("output", "test.rec"), 0);
    check_in_mode("recorder");
}
END_TEST

#ifdef __cplusplus
struct ending {
    int *status;
    int getter() const
    {
        pthread_exit(status);
    }
};
#define PARAMLOG_STRUCT ending, getter()
#include <paramlog/describe.h>

struct printed_ending : ending {
};
static int print_ending(char *, size_t, const printed_ending *e)
{
    return e->getter();
}
#define PARAMLOG_PRINTER printed_ending, print_ending
#include <paramlog/describe.h>

template <class Ending> static void *log_ending(void *status)
{
    Ending e;
    e.status = static_cast<int *>(status);
    PARAMLOG(e);
    return nullptr;
}

START_TEST(a_getter_or_a_printer_may_end_its_thread)
{
    void *(*const starts[])(void *) = {log_ending<ending>, log_ending<printed_ending>};
    for (const auto start : starts) {
        int status = 0;
        pthread_t thread;
        void *result = nullptr;
        ck_assert_int_eq(pthread_create(&thread, nullptr, start, &status), 0);
        ck_assert_int_eq(pthread_join(thread, &result), 0);
        ck_assert_ptr_eq(result, &status);
    }
    PARAMLOG(1);
    ck_assert_ptr_nonnull(strstr(new_lines(), " 1=1\n"));
}
END_TEST
#define ONLY_IN_CXX , a_getter_or_a_printer_may_end_its_thread
#else
#define ONLY_IN_CXX
#endif

SUITE("cancellation", a_thread_is_cancelled_only_after_its_calls_in_sync_mode,
      the_same_in_async_mode, the_same_in_recorder_mode ONLY_IN_CXX)
