/* Where lines go. */
#include "support/support.h"

#include <errno.h>
#include <fenv.h>
#include <paramlog.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void set(const char *key, const char *value)
{
    ck_assert_int_eq(paramlog_set(key, value), 0);
}

START_TEST(lines_go_to_stderr_at_once_by_default)
{
    char expected[128];
    unsetenv("PARAMLOG_OUTPUT");
    ck_assert_ptr_nonnull(freopen("stderr", "w", stderr));
    PARAMLOG(1);
    snprintf(expected, sizeof expected,
             "Z level=info pid=%d tid=%d func=%s caller=destinations.c:%d", getpid(), getpid(),
             "lines_go_to_stderr_at_once_by_default_fn", __LINE__ - 3);
    ck_assert_mem_eq(file_text("stderr") + strlen("ts=2026-12-25T09:47:15.419147123"), expected,
                     strlen(expected));
}
END_TEST

START_TEST(each_output_has_its_format_and_level)
{
    ck_assert_ptr_nonnull(freopen("stdout", "w", stdout));
    set("output2", "errors.json");
    set("output2_format", "json");
    set("output2_level", "error");
    set("output3", "STDOUT");
    PARAMLOG(1);
    assert_logged("1=1");
    PARAMLOG_AT(PARAMLOG_ERROR, 2);
    assert_logged("2=2");
    const char *json = file_text("errors.json");
    ck_assert_str_eq(strstr(json, ",\"args\""), ",\"args\":{\"2\":2}}\n");
    ck_assert(strstr(file_text("stdout"), " 1=1\n") && strstr(file_text("stdout"), " 2=2\n"));
}
END_TEST

START_TEST(earlier_lines_stay_with_the_earlier_output_and_files_are_appended_to)
{
    PARAMLOG(1);
    set("output", "other.log");
    PARAMLOG(2);
    assert_logged("1=1");
    set("output", LOG_FILE);
    PARAMLOG(3);
    assert_logged("3=3");
    ck_assert_str_eq(strrchr(file_text("other.log"), ' '), " 2=2\n");
}
END_TEST

START_TEST(a_path_takes_patterns_and_does_not_follow_chdir)
{
    char host[256] = "", path[512];
    setenv("RANK", "3%p", 1);
    setenv("PARAMLOG_OUTPUT", "%h-%e{RANK}-%p-%%.log", 1);
    set("level", "info");
    ck_assert(mkdir("inner", 0777) == 0 && chdir("inner") == 0);
    PARAMLOG(1);
    paramlog_flush();
    ck_assert_int_eq(gethostname(host, sizeof host - 1), 0);
    snprintf(path, sizeof path, "../%s-3%%p-%d-%%.log", host, getpid());
    ck_assert_ptr_nonnull(strstr(file_text(path), " 1=1\n"));
}
END_TEST

struct received {
    int count, set_result;
    paramlog_level level;
    char line[512];
};

static void receive(void *user, paramlog_level level, const char *line, size_t length)
{
    struct received *received = user;
    ck_assert_uint_eq(strlen(line), length);
    snprintf(received->line, sizeof received->line, "%s", line);
    received->level = level;
    received->count++;
    received->set_result = paramlog_set("level", "off");
    paramlog_flush();
    errno = EIO;
}

START_TEST(a_callback_gets_each_line_until_it_is_removed)
{
    struct received received = {0};
    ck_assert_int_eq(paramlog_set_callback(receive, &received), 0);
    set("output2", "callback");
    PARAMLOG_AT(PARAMLOG_WARN, 1);
    ck_assert(received.count == 1 && received.level == PARAMLOG_WARN);
    ck_assert_str_eq(strrchr(received.line, ' '), " 1=1");
    ck_assert_int_eq(received.set_result, -EDEADLK);

    set("mode", "async");
    PARAMLOG(2);
    ck_assert_int_eq(paramlog_set_callback(NULL, NULL), 0);
    ck_assert_int_eq(received.count, 2);
    PARAMLOG(3);
    ck_assert_ptr_nonnull(freopen("warnings", "w", stderr));
    set("output2", "none");
    ck_assert_int_eq(received.count, 2);
    ck_assert_str_eq(file_text("warnings"),
                     "paramlog: lines were not written to callback: dropped=1\n");
}
END_TEST

START_TEST(errno_and_the_floating_point_flags_stay_as_they_were)
{
    static const char *const outputs[] = {LOG_FILE, "/dev/full", "callback"};
    static const union {
        uint32_t bits;
        float value;
    } signalling = {0x7f800001};
    const double third = 1.0 / 3;
    struct received received = {0};
    ck_assert_ptr_nonnull(freopen("warnings", "w", stderr));
    for (int i = 0; i < 6; i++) {
        char text[32];
        feclearexcept(FE_ALL_EXCEPT);
        errno = EDOM;
        {
            PARAMLOG_SCOPE(third, signalling.value);
            PARAMLOG_IF_NEW(PARAMLOG_INFO, i);
            paramlog_to_string(text, sizeof text, third);
        }
        paramlog_flush();
        paramlog_set_callback(receive, &received);
        paramlog_set("output", outputs[i % 3]);
        paramlog_set("mode", i < 3 ? "sync" : "async");
        const int error = errno, flags = fetestexcept(FE_ALL_EXCEPT);
        ck_assert_int_eq(error, EDOM);
        ck_assert_int_eq(flags, 0);
    }
    ck_assert_int_eq(paramlog_set_callback(NULL, NULL), 0);
}
END_TEST

SUITE("outputs", lines_go_to_stderr_at_once_by_default, each_output_has_its_format_and_level,
      earlier_lines_stay_with_the_earlier_output_and_files_are_appended_to,
      a_path_takes_patterns_and_does_not_follow_chdir,
      a_callback_gets_each_line_until_it_is_removed,
      errno_and_the_floating_point_flags_stay_as_they_were)
