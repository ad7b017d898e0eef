/* Many threads through one logger. */
#include "support/support.h"

#include <paramlog.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 8 };

static long lines_each;
static atomic_int stop;

/* Check runs each test in a forked child, where the default is sync. */
__attribute__((constructor)) static void use_async(void)
{
    setenv("PARAMLOG_MODE", "async", 1);
}

static void run_threads(int count, void *(*run)(void *))
{
    pthread_t threads[THREADS];
    for (intptr_t i = 0; i < count; i++) {
        ck_assert_int_eq(pthread_create(threads + i, NULL, run, (void *)i), 0);
    }
    for (int i = 0; i < count; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    }
}

static void *count_up(void *argument)
{
    const intptr_t thread = (intptr_t)argument;
    for (long n = 0; n < lines_each; n++) {
        const long sum = n + (long)thread;
        PARAMLOG(thread, n, sum);
    }
    return NULL;
}

struct tally {
    long written, dropped;
};

/* Fails unless each line is whole, and follows its thread's last in count and in time. */
static struct tally read_counts(int gaps_allowed)
{
    struct tally tally = {0, 0};
    long next[THREADS] = {0};
    char line[256], times[THREADS][32] = {""};
    paramlog_flush();
    FILE *file = fopen(LOG_FILE, "r");
    ck_assert_ptr_nonnull(file);
    while (fgets(line, sizeof line, file)) {
        const char *drops = strstr(line, " dropped="), *fields = strstr(line, " thread=");
        long thread, n, sum;
        char end;
        if (drops) {
            tally.dropped += atol(drops + 9);
            continue;
        }
        if (!fields ||
            sscanf(fields, " thread=%ld n=%ld sum=%ld%c", &thread, &n, &sum, &end) != 4 ||
            end != '\n' || sum != n + thread || strncmp(line, "ts=", 3) != 0 ||
            (gaps_allowed ? n < next[thread] : n != next[thread]) ||
            memcmp(line + 3, times[thread], 30) <= 0) {
            ck_abort_msg("torn or out of order: %s", line);
        }
        memcpy(times[thread], line + 3, 30);
        next[thread] = n + 1;
        tally.written++;
    }
    fclose(file);
    return tally;
}

static void expect_all_lines(long each)
{
    lines_each = each;
    run_threads(THREADS, count_up);
    const struct tally tally = read_counts(0);
    ck_assert_int_eq(tally.written, THREADS * each);
    ck_assert_int_eq(tally.dropped, 0);
}

START_TEST(eight_threads_give_a_million_whole_lines_in_order)
{
    expect_all_lines(1000000 / THREADS);
}
END_TEST

START_TEST(sync_mode_gives_whole_lines_in_order)
{
    ck_assert_int_eq(paramlog_set("mode", "sync"), 0);
    expect_all_lines(2000);
}
END_TEST

START_TEST(sync_mode_writes_before_the_call_returns)
{
    ck_assert_int_eq(paramlog_set("mode", "sync"), 0);
    PARAMLOG(7);
    ck_assert_ptr_nonnull(strstr(file_text(LOG_FILE), " 7=7\n"));
}
END_TEST

/* Long enough for the writer to be in its deepest sleep. */
START_TEST(async_mode_writes_without_a_flush_after_a_quiet_spell)
{
    PARAMLOG(1);
    usleep(400000);
    PARAMLOG(2);
    while (!strstr(file_text(LOG_FILE), " 2=2\n")) {
        usleep(1000);
    }
    ck_assert_ptr_nonnull(strstr(file_text(LOG_FILE), " 1=1\n"));
}
END_TEST

static void hold_writer(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user, (void)level, (void)line, (void)length;
    while (!stop) {
        usleep(1000);
    }
}

START_TEST(dropping_never_waits_and_counts_every_line)
{
    ck_assert_int_eq(paramlog_set_callback(hold_writer, NULL), 0);
    ck_assert_int_eq(paramlog_set("output2", "callback"), 0);
    ck_assert_int_eq(paramlog_set("mode", "async"), 0);
    ck_assert_int_eq(paramlog_set("overflow", "drop"), 0);
    lines_each = 50000;
    count_up(NULL);
    stop = 1;
    const struct tally tally = read_counts(1);
    ck_assert_int_gt(tally.dropped, 0);
    ck_assert_int_eq(tally.written + tally.dropped, lines_each);
}
END_TEST

static void *change_settings(void *unused)
{
    static const char *const changes[][2] = {
        {"mode", "sync"},       {"level", "debug"},           {"fields", "run=2"},
        {"mode", "async"},      {"filter", "func:other=off"}, {"output", LOG_FILE},
        {"output2", "two.log"}, {"output2_format", "json"},   {"output2", "none"}};
    for (size_t i = 0; !stop; i = (i + 1) % (sizeof changes / sizeof *changes)) {
        ck_assert_int_eq(paramlog_set(changes[i][0], changes[i][1]), 0);
    }
    return unused;
}

START_TEST(settings_change_while_threads_log)
{
    pthread_t changer;
    ck_assert_int_eq(pthread_create(&changer, NULL, change_settings, NULL), 0);
    lines_each = 10000;
    run_threads(4, count_up);
    stop = 1;
    ck_assert_int_eq(pthread_join(changer, NULL), 0);
    ck_assert_int_eq(read_counts(0).written, 4 * lines_each);
}
END_TEST

enum { TURNS = 20000 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int turn;

static void *take_turns(void *argument)
{
    pthread_mutex_lock(&mutex);
    while (turn < TURNS) {
        if (turn % 2 == (intptr_t)argument) {
            PARAMLOG(turn);
            turn++;
            pthread_cond_signal(&changed);
        } else {
            pthread_cond_wait(&changed, &mutex);
        }
    }
    pthread_mutex_unlock(&mutex);
    return NULL;
}

START_TEST(threads_that_take_turns_appear_in_turn)
{
    run_threads(2, take_turns);
    char *text = strdup(new_lines()), *rest = text;
    int expected = 0;
    for (const char *line; (line = strtok_r(rest, "\n", &rest)); expected++) {
        if (atoi(strrchr(line, '=') + 1) != expected) {
            ck_abort_msg("turn %d is missing before: %s", expected, line);
        }
    }
    free(text);
    ck_assert_int_eq(expected, TURNS);
}
END_TEST

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Over many segments of the counter, and at every point within one. */
START_TEST(times_are_within_a_millisecond_of_the_system_clock)
{
    for (int i = 0; i < 300; i++) {
        const double before = seconds_now();
        PARAMLOG();
        const double after = seconds_now();
        struct tm date = {0};
        double seconds;
        const int found = sscanf(new_lines(), "ts=%d-%d-%dT%d:%d:%lf", &date.tm_year, &date.tm_mon,
                                 &date.tm_mday, &date.tm_hour, &date.tm_min, &seconds);
        ck_assert_int_eq(found, 6);
        date.tm_year -= 1900;
        date.tm_mon--;
        const double logged = (double)timegm(&date) + seconds;
        ck_assert_double_ge(logged, before - 1e-3);
        ck_assert_double_le(logged, after + 1e-3);
        usleep(1000);
    }
}
END_TEST

SUITE("threads", eight_threads_give_a_million_whole_lines_in_order,
      sync_mode_gives_whole_lines_in_order, sync_mode_writes_before_the_call_returns,
      async_mode_writes_without_a_flush_after_a_quiet_spell,
      dropping_never_waits_and_counts_every_line, settings_change_while_threads_log,
      threads_that_take_turns_appear_in_turn, times_are_within_a_millisecond_of_the_system_clock)
