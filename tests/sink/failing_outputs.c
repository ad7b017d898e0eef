/* Outputs that fill up, break, stall, or are closed or shared. */
#include "support/scenario.h"

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/time.h>

static int ends[2];

static void log_to_pipe(void)
{
    REQUIRE(dup2(ends[1], 1) == 1 && close(ends[0]) == 0 && close(ends[1]) == 0);
    REQUIRE(paramlog_set("output", "stdout") == 0);
}

static void expect_resumption(const char *path, const char *cause)
{
    const struct tally t = tally_text(file_text(path));
    ck_assert(t.dropped > 0 && t.cut <= 2 && !t.cut_ending);
    ck_assert_int_eq(t.missing, t.dropped);
    ck_assert_int_eq(t.total + t.dropped, total_returned());
    ck_assert_int_eq(tally_text(file_text(ERROR_FILE)).warnings, 1);
    ck_assert_ptr_nonnull(strstr(file_text(ERROR_FILE), cause));
}

static void exceed_size_limit(void)
{
    struct rlimit before;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, before.rlim_max}) == 0);
    log_lines(0, 1000);
    paramlog_flush();
    REQUIRE(setrlimit(RLIMIT_FSIZE, &before) == 0);
    log_lines(0, 10);
}

START_TEST(a_size_limit_raises_no_signal_and_output_resumes_with_the_count)
{
    run(exceed_size_limit);
    expect_resumption(LOG_FILE, strerror(EFBIG));
}

static void fill_disk(void)
{
    shared->step = mkdir("disk", 0700) == 0 && unshare(CLONE_NEWNS) == 0 &&
                   mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
                   mount("test", "disk", "tmpfs", 0, "size=256k") == 0;
    if (shared->step) {
        const int ballast = open("disk/ballast", O_WRONLY | O_CREAT, 0600);
        REQUIRE(posix_fallocate(ballast, 0, 128 << 10) == 0 &&
                paramlog_set("output", "disk/log") == 0);
        log_lines(0, 3000);
        paramlog_flush();
        REQUIRE(ftruncate(ballast, 0) == 0);
        log_lines(0, 10);
        paramlog_flush();
        REQUIRE(mode_is("recorder") || system("cp disk/log " LOG_FILE) == 0);
    }
}

START_TEST(a_full_disk_gives_one_warning_and_output_resumes_with_the_count)
{
    run(fill_disk);
    SKIP_UNLESS(shared->step, "the right to mount in a namespace of its own")
    expect_resumption(LOG_FILE, strerror(ENOSPC));
}

START_TEST(a_recorder_that_the_disk_cannot_hold_warns_and_lines_go_to_stderr)
{
    run(fill_disk);
    SKIP_UNLESS(shared->step, "the right to mount in a namespace of its own")
    ck_assert_ptr_nonnull(strstr(file_text(ERROR_FILE), strerror(ENOSPC)));
    const struct tally t = tally_text(file_text(ERROR_FILE));
    ck_assert(t.total == 3010 && t.warnings == 1);
}

static void outlast_reader(void)
{
    FILE *head = popen("head -n 1 >" LOG_FILE, "w");
    REQUIRE(head && dup2(fileno(head), 1) == 1 && dup2(1, 2) == 2 &&
            paramlog_set("output", "stderr") == 0);
    log_lines(0, 5000);
    paramlog_flush();
    REQUIRE(wait(NULL) > 0);
    log_lines(0, 100);
    paramlog_flush();
    shared->step = 1;
    REQUIRE(write(1, "x", 1) == 1);
}

START_TEST(a_reader_that_leaves_kills_only_at_the_hosts_own_write)
{
    expect_end(start(outlast_reader), -SIGPIPE);
    ck_assert_int_eq(shared->step, 1);
    ck_assert_int_eq(tally_text(file_text(LOG_FILE)).total, 1);
}

static int first_closed, last_closed, open_flags;

static void reuse_descriptors(void)
{
    log_lines(0, 1);
    paramlog_flush();
    for (int fd = first_closed; fd <= last_closed; fd++) {
        close(fd);
    }
    for (int fd = first_closed; fd <= last_closed; fd++) {
        /* One file on both streams would be a redirection. */
        REQUIRE(open(fd == 1 ? "data1" : "data", O_RDWR | O_CREAT | open_flags, 0600) >= 0);
    }
    log_lines(0, 10);
}

static void expect_untouched_data(int first, int last, int flags)
{
    first_closed = first, last_closed = last, open_flags = flags;
    memset(shared, 0, sizeof *shared);
    run(reuse_descriptors);
    ck_assert_str_eq(file_text("data"), "");
    ck_assert_str_eq(file_text("data1"), "");
}

START_TEST(after_a_close_all_the_log_is_opened_again)
{
    expect_untouched_data(0, 250, 0);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 11);
}

/* The two are opened again in the other order, so the first gets the number that the second had. */
static void exchange_descriptors(void)
{
    REQUIRE(paramlog_set("output", "none") == 0 && paramlog_set("output2", "second") == 0 &&
            paramlog_set("output", LOG_FILE) == 0);
    log_lines(0, 1);
    paramlog_flush();
    for (int fd = 3; fd <= 250; fd++) {
        close(fd);
    }
    log_lines(0, 10);
}

START_TEST(an_output_does_not_take_another_outputs_file_for_its_own)
{
    run(exchange_descriptors);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 11);
    ck_assert_int_eq(expect_all_lines("second").total, 11);
}

START_TEST(a_data_file_in_the_place_of_stderr_gets_no_line)
{
    ck_assert_int_eq(setenv("PARAMLOG_OUTPUT", "stderr", 1), 0);
    expect_untouched_data(0, 250, 0);
    expect_untouched_data(2, 2, O_CLOEXEC);
}

static void redirect_stderr(void)
{
    REQUIRE(paramlog_set("output", "stderr") == 0 && freopen(LOG_FILE, "a", stderr));
    log_lines(0, 10);
    paramlog_flush();
    REQUIRE(freopen("/dev/null", "r", stdin) &&
            dup2(open("daemon.log", O_WRONLY | O_CREAT, 0600), 2) == 2);
    log_lines(1, 20);
}

START_TEST(lines_follow_freopen_and_dup2)
{
    run(redirect_stderr);
    ck_assert_int_eq(tally_text(file_text(LOG_FILE)).total, 10);
    ck_assert_int_eq(tally_text(file_text("daemon.log")).total, 20);
}

enum { PROCESSES = 8 };
static int own_source;

static void log_many_lengths(void)
{
    static char padding[3800];
    memset(padding, 'x', sizeof padding - 1);
    for (size_t i = 0; i < 500; i++) {
        log_padded(own_source, padding + i * 97 % sizeof padding);
    }
}

static void ignore(int signal)
{
    (void)signal;
}

static void log_to_pipe_under_timer(void)
{
    log_to_pipe();
    REQUIRE(sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL) == 0);
    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL) == 0);
    log_many_lengths();
    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL) == 0);
}

static void share_output(bool piped)
{
    pid_t pids[PROCESSES];
    for (own_source = 0; own_source < PROCESSES; own_source++) {
        pids[own_source] = start(piped ? log_to_pipe_under_timer : log_many_lengths);
    }
    if (piped) {
        close(ends[1]);
        copy_to_file(ends[0], LOG_FILE);
    }
    for (int i = 0; i < PROCESSES; i++) {
        expect_end(pids[i], 0);
    }
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, PROCESSES * 500);
}

START_TEST(processes_that_share_a_file_write_whole_lines)
{
    share_output(false);
}

START_TEST(processes_that_share_a_pipe_write_whole_lines_through_signals)
{
    ck_assert_int_eq(pipe(ends), 0);
    share_output(true);
}

START_TEST(processes_that_share_a_nonblocking_pipe_write_whole_lines)
{
    ck_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
    share_output(true);
}

static char long_padding[10000];

static void log_long_lines(void)
{
    log_to_pipe();
    memset(long_padding, 'x', sizeof long_padding - 1);
    for (int i = 0; i < 300; i++) {
        log_padded(0, long_padding);
    }
}

START_TEST(long_lines_stay_whole_through_short_writes)
{
    ck_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0 &&
              fcntl(ends[1], F_SETPIPE_SZ, 4096) > 0);
    const pid_t pid = start(log_long_lines);
    close(ends[1]);
    copy_to_file(ends[0], LOG_FILE);
    expect_end(pid, 0);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 300);
}

static void log_without_end(void)
{
    log_to_pipe();
    for (;;) {
        log_lines(0, 1);
    }
}

START_TEST(a_stalled_reader_holds_the_caller_but_not_a_signal)
{
    for (int i = 0; i < 2; i++) {
        const int signal = i ? SIGABRT : SIGTERM;
        int queued = 0;
        memset(shared, 0, sizeof *shared);
        ck_assert_int_eq(pipe(ends), 0);
        const pid_t pid = start(log_without_end);
        AWAIT(ioctl(ends[0], FIONREAD, &queued) != 0 || queued > 0)
        nap(200000);
        ck_assert_int_lt(total_returned(), 20000);
        ck_assert_int_eq(kill(pid, signal), 0);
        expect_end(pid, -signal);
    }
}

static void leave(int signal)
{
    shared->step = 2;
    exit(signal - SIGTERM); /* NOLINT(bugprone-signal-handler,cert-sig30-c): as many programs do */
}

/* The writer is napping, so it is this thread that fills the pipe. */
static void stall_in_flush(void)
{
    log_to_pipe();
    signal(SIGTERM, leave);
    log_lines(0, 1);
    nap(50000);
    log_lines(0, 1500);
    shared->step = 1;
    paramlog_flush();
}

START_TEST(exit_from_a_handler_resumes_a_stalled_write)
{
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, which objects to exit in a handler")
    int queued = 0, before = -1;
    ck_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETPIPE_SZ, 65536) > 0);
    const pid_t pid = start(stall_in_flush);
    close(ends[1]);
    while (!shared->step || queued < 30000 || queued != before) {
        before = queued;
        nap(50000);
        ck_assert_int_eq(ioctl(ends[0], FIONREAD, &queued), 0);
    }
    ck_assert_int_eq(kill(pid, SIGTERM), 0);
    AWAIT(shared->step == 2)
    copy_to_file(ends[0], LOG_FILE);
    expect_end(pid, 0);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 1501);
}

static void expect_exit_past_stall(void (*scenario)(void))
{
    ck_assert(pipe(ends) == 0 && setenv("PARAMLOG_OVERFLOW", "drop", 1) == 0);
    run(scenario);
    close(ends[1]);
    copy_to_file(ends[0], LOG_FILE);
    const long warned = tally_text(file_text(ERROR_FILE)).dropped;
    const struct tally t = tally_text(file_text(LOG_FILE));
    ck_assert(t.total > 0 && warned > 0 && t.cut == 0);
    ck_assert_int_eq(t.total + t.dropped + warned, total_returned());
}

static void flood_pipe(void)
{
    log_to_pipe();
    log_lines(0, 1);
    const long before = status_field(0, "VmData:");
    log_lines(0, 50000);
    REQUIRE(INSTRUMENTED || status_field(0, "VmData:") == before);
}

START_TEST(with_drop_a_stalled_reader_costs_only_counted_lines)
{
    expect_exit_past_stall(flood_pipe);
    MEMORY_WAS_MEASURED
}

START_TEST(with_drop_a_long_line_does_not_hang_in_a_full_pipe)
{
    expect_exit_past_stall(log_long_lines);
}

MODED_SUITE("outputs",
            {a_size_limit_raises_no_signal_and_output_resumes_with_the_count, WRITING_MODES},
            {a_full_disk_gives_one_warning_and_output_resumes_with_the_count, WRITING_MODES},
            {a_recorder_that_the_disk_cannot_hold_warns_and_lines_go_to_stderr, "recorder"},
            {a_reader_that_leaves_kills_only_at_the_hosts_own_write, WRITING_MODES},
            {after_a_close_all_the_log_is_opened_again, EVERY_MODE},
            {an_output_does_not_take_another_outputs_file_for_its_own, WRITING_MODES},
            {a_data_file_in_the_place_of_stderr_gets_no_line, WRITING_MODES},
            {lines_follow_freopen_and_dup2, WRITING_MODES},
            {processes_that_share_a_file_write_whole_lines, WRITING_MODES},
            {processes_that_share_a_pipe_write_whole_lines_through_signals, WRITING_MODES},
            {processes_that_share_a_nonblocking_pipe_write_whole_lines, WRITING_MODES},
            {long_lines_stay_whole_through_short_writes, WRITING_MODES},
            {a_stalled_reader_holds_the_caller_but_not_a_signal, WRITING_MODES},
            {exit_from_a_handler_resumes_a_stalled_write, "async"},
            {with_drop_a_stalled_reader_costs_only_counted_lines, WRITING_MODES},
            {with_drop_a_long_line_does_not_hang_in_a_full_pipe, WRITING_MODES})
