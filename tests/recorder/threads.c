/* The recorder inside one process, where the sanitizers can watch it. */
#include "support/support.h"
#include "tool/reader/recorder.h"

#include <paramlog.h>
#include <paramlog/lstm.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 6, LINES = 40000 };

static void *log_lines(void *unused)
{
    for (int n = 0; n < LINES; n++) {
        PARAMLOG(n);
    }
    return unused;
}

static struct plg_snapshot snapshot;

static struct plg_recovery recover_log(void)
{
    snapshot = plg_take_snapshot(LOG_FILE);
    const struct plg_recovery recovery = plg_recover_records(snapshot.bytes, snapshot.size);
    ck_assert(snapshot.live && !recovery.damaged && !recovery.undefined);
    return recovery;
}

static void start_recorder(void)
{
    ck_assert_int_eq(paramlog_set("mode", "recorder"), 0);
    ck_assert_int_eq(paramlog_set("recorder_size", "1M"), 0);
}

START_TEST(threads_share_the_blocks_and_every_record_is_accounted_for)
{
    pthread_t threads[THREADS];
    start_recorder();
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(threads + i, NULL, log_lines, NULL), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    }
    struct plg_recovery recovery = recover_log();
    ck_assert_uint_gt(recovery.overwritten, 0);
    ck_assert_uint_eq(recovery.count + recovery.overwritten, (uint64_t)THREADS * LINES);
    plg_free_recovery(&recovery);
}
END_TEST

enum { BURST = 100, SHORT_THREADS = 300 };
static pthread_barrier_t all_alive;

static void *log_once(void *barrier)
{
    PARAMLOG();
    if (barrier) {
        pthread_barrier_wait(barrier);
    }
    return NULL;
}

/* The burst has more threads than the file has blocks. */
START_TEST(threads_that_have_ended_hold_no_block)
{
    pthread_t threads[BURST];
    start_recorder();
    ck_assert_int_eq(pthread_barrier_init(&all_alive, NULL, BURST), 0);
    log_lines(NULL);
    for (int i = 0; i < BURST; i++) {
        ck_assert_int_eq(pthread_create(threads + i, NULL, log_once, &all_alive), 0);
    }
    for (int i = 0; i < BURST; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    }
    log_lines(NULL);
    log_lines(NULL);
    struct plg_recovery recovery = recover_log();
    ck_assert_uint_gt(recovery.count, LINES / 2);
    ck_assert_uint_lt(recovery.header.dropped, BURST);
    ck_assert_uint_eq(recovery.count + recovery.overwritten + recovery.header.dropped,
                      3 * LINES + BURST);
    plg_free_recovery(&recovery);
}
END_TEST

START_TEST(short_threads_do_not_spend_a_block_each)
{
    start_recorder();
    for (int i = 0; i < SHORT_THREADS; i++) {
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, log_once, NULL), 0);
        ck_assert_int_eq(pthread_join(thread, NULL), 0);
    }
    struct plg_recovery recovery = recover_log();
    ck_assert(recovery.count == SHORT_THREADS && recovery.overwritten == 0);
    plg_free_recovery(&recovery);
}
END_TEST

enum { CHANGES = 400 };

/* Each change of the fields takes room among the definitions. */
static void use_up_definitions(void)
{
    char fields[1000];
    ck_assert_ptr_nonnull(freopen("warnings", "w", stderr));
    start_recorder();
    for (int i = 0; i < CHANGES; i++) {
        snprintf(fields, sizeof fields, "key=%0900d", i);
        ck_assert_int_eq(paramlog_set("fields", fields), 0);
        PARAMLOG(i);
    }
}

static int with_fields;

static void check_fields(struct plg_slice line)
{
    char text[2000];
    snprintf(text, sizeof text, "%.*s", (int)line.length, line.text);
    const char *key = strstr(text, " key=\"");
    if (key) {
        ck_assert_int_eq(atoi(key + strlen(" key=\"")), atoi(strrchr(text, '=') + 1));
        with_fields++;
    }
}

START_TEST(fields_that_find_no_room_are_left_out_and_not_shown_as_they_were)
{
    use_up_definitions();
    struct plg_recovery recovery = recover_log();
    plg_render_recovery(&recovery, PLG_STYLE_LOGFMT, check_fields);
    ck_assert(recovery.count == CHANGES && with_fields > CHANGES / 2 && with_fields < CHANGES);
    const char *warning = strstr(file_text("warnings"), "no room for new fields");
    ck_assert(warning && !strstr(warning + 1, "no room for new fields"));
    plg_free_recovery(&recovery);
}
END_TEST

START_TEST(sites_that_find_no_room_are_counted)
{
    static const paramlog_lstm_params params;
    use_up_definitions();
    PARAMLOG(params);
    PARAMLOG(params);
    struct plg_recovery recovery = recover_log();
    ck_assert(recovery.count == CHANGES && recovery.header.dropped == 2);
    ck_assert_ptr_nonnull(strstr(file_text("warnings"), "no room for more call sites"));
    plg_free_recovery(&recovery);
}
END_TEST

SUITE("recorder", threads_share_the_blocks_and_every_record_is_accounted_for,
      threads_that_have_ended_hold_no_block, short_threads_do_not_spend_a_block_each,
      fields_that_find_no_room_are_left_out_and_not_shown_as_they_were,
      sites_that_find_no_room_are_counted)
