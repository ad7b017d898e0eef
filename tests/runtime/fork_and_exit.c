/* fork, exec, and the ways in which threads and processes end. */
#include "support/scenario.h"

#include <limits.h>
#include <sys/time.h>

enum { CHILDREN = 20 };

/* A child of a threaded process may start a thread, and a test's own threads may outlive main. */
const char *__tsan_default_options(void);
__attribute__((visibility("default"))) const char *__tsan_default_options(void)
{
    return "die_after_fork=0:atexit_sleep_ms=0";
}

static void await_success(pid_t child)
{
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

/* A sanitizer's checks at exit look for the parent's threads. */
static void fork_under_load(void)
{
    start_load(1, 3);
    for (int i = 0; i < CHILDREN; i++) {
        log_lines(0, 50);
        const pid_t child = fork();
        if (child == 0) {
            log_lines(10 + i, 50);
            i % 2 || SANITIZED ? _exit(0) : exit(0);
        }
        await_success(child);
    }
}

START_TEST(fork_under_load_gives_every_line_once_under_its_own_pid)
{
    run(fork_under_load);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).lines[10 + CHILDREN - 1], 50);
}

static void become_daemon(void)
{
    log_lines(0, 1000);
    if (fork() == 0) {
        log_lines(1, 10);
        shared->step = 1;
    }
    _exit(0);
}

START_TEST(a_child_opens_its_own_file_and_the_parent_may_leave_at_once)
{
    ck_assert_int_eq(setenv("PARAMLOG_OUTPUT", "%p.log", 1), 0);
    run(become_daemon);
    AWAIT(shared->step)
    for (int source = 0; source < 2; source++) {
        char path[32];
        snprintf(path, sizeof path, "%d.log", (int)shared->pid[source]);
        const struct tally t = tally_text(log_text(path));
        ck_assert(t.total == shared->returned[source] && t.total == t.lines[source]);
    }
}

static void choose_mode_in_child(void)
{
    log_lines(0, 1);
    for (int source = 1; source <= 3; source++) {
        REQUIRE(paramlog_set("overflow", source == 3 ? "drop" : "wait") == 0);
        const pid_t child = fork();
        if (child == 0) {
            REQUIRE(source != 2 || paramlog_set("mode", "async") == 0);
            log_lines(source, 10);
            REQUIRE(status_field(0, "Threads:") == (source == 1 ? 1 : 2));
            quick_exit(0);
        }
        await_success(child);
    }
}

START_TEST(a_child_is_async_only_if_it_asks_or_must_not_wait)
{
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, under which a child cannot start threads")
    SKIP_UNLESS(!EMULATED, "no emulator, under which a child cannot start threads")
    run(choose_mode_in_child);
    expect_all_lines(LOG_FILE);
}

static void list_descriptors_after_exec(void)
{
    log_lines(0, 1);
    paramlog_flush();
    REQUIRE(freopen("listing", "w", stdout));
    execlp("ls", "ls", "-l", "/proc/self/fd/", (char *)NULL);
}

START_TEST(the_log_is_closed_at_exec)
{
    run(list_descriptors_after_exec);
    ck_assert(strstr(file_text("listing"), ERROR_FILE) && !strstr(file_text("listing"), LOG_FILE));
    expect_all_lines(LOG_FILE);
}

static void *hold_stdio(void *unused)
{
    flockfile(stdout);
    flockfile(stderr);
    shared->step = 1;
    AWAIT(shared->step == 2)
    funlockfile(stderr);
    funlockfile(stdout);
    return unused;
}

static void log_past_stdio(void)
{
    const pthread_t holder = start_thread(hold_stdio, 0);
    AWAIT(shared->step)
    REQUIRE(paramlog_set("output", "stderr") == 0);
    log_lines(0, 10);
    paramlog_flush();
    shared->step = 2;
    pthread_join(holder, NULL);
}

START_TEST(a_held_stdio_lock_stops_no_line)
{
    run(log_past_stdio);
    ck_assert_int_eq(tally_text(file_text(ERROR_FILE)).total, 10);
}

static bool logs_at_exit;

static void log_at_exit(void)
{
    if (logs_at_exit) {
        log_lines(0, 10);
    }
}

__attribute__((destructor)) static void ordinary_destructor(void)
{
    log_at_exit();
}

__attribute__((destructor(101))) static void last_destructor(void)
{
    log_at_exit();
}

static void exit_under_load(void)
{
    logs_at_exit = atexit(log_at_exit) == 0;
    start_load(1, 3);
    log_lines(0, 1000);
}

START_TEST(exit_under_load_keeps_lines_from_exit_handlers_and_destructors)
{
    run(exit_under_load);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).lines[0], 1030);
}

static void exit_quickly(void)
{
    logs_at_exit = at_quick_exit(log_at_exit) == 0;
    log_lines(0, 1000);
    quick_exit(0);
}

START_TEST(quick_exit_keeps_every_line)
{
    run(exit_quickly);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 1010);
}

static void log_last_words(void)
{
    log_lines(2, 10);
}

static void *outlive_main(void *unused)
{
    nap(20000);
    log_lines(1, 100);
    return unused;
}

static void end_main_thread(void)
{
    REQUIRE(atexit(log_last_words) == 0);
    log_lines(0, 100);
    pthread_detach(start_thread(outlive_main, 0));
    pthread_exit(NULL);
}

START_TEST(the_writer_does_not_keep_a_process_alive_after_pthread_exit)
{
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, which needs the main thread")
    SKIP_UNLESS(ON_GLIBC, "glibc: musl 1.2.3 hangs when a forked child's main thread ends first")
    run(end_main_thread);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 210);
}

static void leave(int signal)
{
    exit(signal - SIGALRM); /* NOLINT(bugprone-signal-handler,cert-sig30-c): as many programs do */
}

static void exit_from_handler(void)
{
    log_lines(0, 1);
    signal(SIGALRM, leave);
    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 2000}}, NULL) == 0);
    for (;;) {
        log_lines(0, 10);
        paramlog_flush();
    }
}

START_TEST(exit_from_a_handler_neither_loses_nor_repeats_a_line)
{
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, which objects to exit in a handler")
    for (int i = 0; i < 20; i++) {
        run(exit_from_handler);
        expect_all_lines(LOG_FILE);
        ck_assert_int_eq(unlink(LOG_FILE), 0);
        memset(shared, 0, sizeof *shared);
    }
}

static pthread_key_t key;

/* TSan lets go of a thread in the last round. */
static void log_in_each_round(void *round)
{
    log_lines(1, 1);
    if ((intptr_t)round < PTHREAD_DESTRUCTOR_ITERATIONS - UNDER_TSAN) {
        pthread_setspecific(key, (char *)round + 1);
    }
}

static void *set_key(void *round)
{
    log_lines(1, 1);
    pthread_setspecific(key, round);
    return NULL;
}

static void end_thread_with_key(void)
{
    log_lines(0, 1);
    REQUIRE(pthread_key_create(&key, log_in_each_round) == 0);
    pthread_join(start_thread(set_key, 1), NULL);
}

START_TEST(a_thread_local_destructor_can_log_after_ours_has_run)
{
    run(end_thread_with_key);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).lines[1],
                     1 + PTHREAD_DESTRUCTOR_ITERATIONS - UNDER_TSAN);
}

static void *log_until_cancelled(void *unused)
{
    for (;;) {
        log_lines(1, 10);
        pthread_testcancel();
    }
    return unused;
}

static void cancel_thread(void)
{
    const pthread_t thread = start_thread(log_until_cancelled, 0);
    AWAIT(shared->returned[1] > 100)
    REQUIRE(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
    REQUIRE(shared->begun[1] == shared->returned[1]);
    log_lines(0, 10);
}

START_TEST(a_call_is_no_cancellation_point)
{
    run(cancel_thread);
    expect_all_lines(LOG_FILE);
}

static void *log_ten(void *unused)
{
    log_lines(0, 10);
    paramlog_flush();
    return unused;
}

static void log_on_small_stack(void)
{
    /* glibc's least on x86-64. That of musl, 2 KiB, does not hold a line. */
    const size_t size = PTHREAD_STACK_MIN > 16384 ? (size_t)PTHREAD_STACK_MIN : 16384;
    pthread_attr_t small;
    pthread_t thread;
    REQUIRE(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, size) == 0);
    REQUIRE(pthread_create(&thread, &small, log_ten, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

START_TEST(the_first_line_fits_on_a_small_stack)
{
    run(log_on_small_stack);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 10);
}

MODED_SUITE("processes", {fork_under_load_gives_every_line_once_under_its_own_pid, EVERY_MODE},
            {a_child_opens_its_own_file_and_the_parent_may_leave_at_once, EVERY_MODE},
            {a_child_is_async_only_if_it_asks_or_must_not_wait, "async"},
            {the_log_is_closed_at_exec, EVERY_MODE}, {a_held_stdio_lock_stops_no_line, EVERY_MODE},
            {exit_under_load_keeps_lines_from_exit_handlers_and_destructors, EVERY_MODE},
            {quick_exit_keeps_every_line, EVERY_MODE},
            {the_writer_does_not_keep_a_process_alive_after_pthread_exit, EVERY_MODE},
            {exit_from_a_handler_neither_loses_nor_repeats_a_line, EVERY_MODE},
            {a_thread_local_destructor_can_log_after_ours_has_run, EVERY_MODE},
            {a_call_is_no_cancellation_point, EVERY_MODE},
            {the_first_line_fits_on_a_small_stack, EVERY_MODE})
