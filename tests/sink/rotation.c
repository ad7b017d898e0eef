/* Real logrotate, and output_size, while threads and processes log. */
#include "support/forbid.h"
#include "support/scenario.h"

#include <glob.h>
#include <linux/ioctl.h>
#include <linux/userfaultfd.h>
#include <sys/mman.h>

#define LOGROTATE "PATH=$PATH:/usr/sbin:/sbin logrotate"

static void log_until_told(void)
{
    start_load(0, 2);
    AWAIT(shared->step)
}

static off_t log_size(void)
{
    struct stat status;
    return stat(LOG_FILE, &status) == 0 ? status.st_size : 0;
}

/* Each rotation waits for lines to reach the file under its own name again. */
static void rotate_thrice(const char *directive)
{
    char directory[4096];
    FILE *rules = fdopen(open("rules", O_WRONLY | O_CREAT, 0600), "w");
    ck_assert(rules && getcwd(directory, sizeof directory));
    fprintf(rules, "\"%s/" LOG_FILE "\" {\nrotate 9\n%s\n}\n", directory, directive);
    ck_assert_int_eq(fclose(rules), 0);
    const pid_t pid = start(log_until_told);
    for (int i = 0; i < 3; i++) {
        AWAIT(log_size() > 0)
        ck_assert_int_eq(system(LOGROTATE " --force --state state rules"), 0);
    }
    AWAIT(log_size() > 0)
    shared->step = 1;
    expect_end(pid, 0);
    ck_assert_int_eq(system("cat " LOG_FILE ".3 " LOG_FILE ".2 " LOG_FILE ".1 " LOG_FILE " >all"),
                     0);
}

static bool has_logrotate(void)
{
    return system(LOGROTATE " --version >version 2>&1") == 0;
}

START_TEST(output_leaves_a_renamed_file_and_loses_nothing)
{
    SKIP_UNLESS(has_logrotate(), "logrotate")
    rotate_thrice("nocreate");
    expect_all_lines("all");
}

/* logrotate itself loses what comes between its copy and its truncation. */
START_TEST(copytruncate_leaves_no_nul_bytes)
{
    struct stat status;
    SKIP_UNLESS(has_logrotate(), "logrotate")
    rotate_thrice("copytruncate");
    ck_assert(stat("all", &status) == 0 && strlen(file_text("all")) == (size_t)status.st_size);
    const struct tally t = tally_text(file_text(LOG_FILE));
    ck_assert(t.total > 0 && t.cut == 0);
}

enum { LIMIT = 64 << 10, LONGEST_LINE = 200, SHARERS = 4 };

static off_t size_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    return status.st_size;
}

static void log_many(void)
{
    log_lines(0, 5000);
}

static struct tally tally_both_files(void)
{
    ck_assert_int_eq(system("cat " LOG_FILE ".1 " LOG_FILE " >all"), 0);
    ck_assert_str_eq(file_text(ERROR_FILE), "");
    return tally_text(file_text("all"));
}

START_TEST(two_files_of_output_size_hold_the_last_lines)
{
    ck_assert_int_eq(setenv("PARAMLOG_OUTPUT_SIZE", "64K", 1), 0);
    run(log_many);
    ck_assert(size_of(LOG_FILE ".1") >= LIMIT && size_of(LOG_FILE ".1") < LIMIT + LONGEST_LINE);
    ck_assert(size_of(LOG_FILE) < LIMIT + LONGEST_LINE && access(LOG_FILE ".2", F_OK) != 0);
    const struct tally t = tally_both_files();
    const long first = atol(strstr(file_text("all"), " n=") + 3);
    ck_assert(first > 0 && first + t.total == 5000 && !t.cut && !t.cut_ending);
}

static void *log_a_thousand(void *source)
{
    log_lines((int)(intptr_t)source, 1000);
    return NULL;
}

static void log_on_threads(void)
{
    pthread_t threads[SHARERS];
    for (int source = 0; source < SHARERS; source++) {
        threads[source] = start_thread(log_a_thousand, source);
    }
    for (int source = 0; source < SHARERS; source++) {
        pthread_join(threads[source], NULL);
    }
}

/* The lines fill more than one file and less than two. */
START_TEST(threads_lose_nothing_at_a_switch_and_keep_to_the_limit)
{
    ck_assert_int_eq(setenv("PARAMLOG_OUTPUT_SIZE", "384K", 1), 0);
    run(log_on_threads);
    ck_assert_int_ge(size_of(LOG_FILE ".1"), 6 * LIMIT);
    /* A thread that a busy machine keeps waiting counts as stopped, and the others go on. */
    ck_assert_int_lt(size_of(LOG_FILE ".1"), 7 * LIMIT);
    tally_both_files();
    ck_assert_int_eq(expect_all_lines("all").total, SHARERS * 1000);
}

static void make_file(const char *path, mode_t mode, const char *text)
{
    const int fd = open(path, O_WRONLY | O_CREAT, 0);
    ck_assert(fchmod(fd, mode) == 0 && write(fd, text, strlen(text)) >= 0 && close(fd) == 0);
}

static unsigned mode_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status.st_mode & 0777;
}

/* The umask would add to the first mode, and take from the second. */
START_TEST(a_new_file_has_the_mode_of_the_one_that_it_follows)
{
    const mode_t modes[] = {0600, 0662};
    umask(022);
    ck_assert_int_eq(setenv("PARAMLOG_OUTPUT_SIZE", "1K", 1), 0);
    for (int i = 0; i < 2; i++) {
        make_file(LOG_FILE, modes[i], "");
        run(log_many);
        run(log_on_threads);
        ck_assert(mode_of(LOG_FILE) == modes[i] && mode_of(LOG_FILE ".1") == modes[i]);
        ck_assert(unlink(LOG_FILE) == 0 && unlink(LOG_FILE ".1") == 0);
    }
}

START_TEST(a_run_starts_on_a_fresh_line_after_one_that_was_cut)
{
    make_file(LOG_FILE, 0600, "ts=20");
    run(log_on_threads);
    ck_assert_int_eq(strncmp(file_text(LOG_FILE), "ts=20\nts=", 9), 0);
    const struct tally t = tally_text(file_text(LOG_FILE));
    ck_assert(t.total == SHARERS * 1000 && t.cut == 1);
}

static void log_to_stderr_in_two_files(void)
{
    REQUIRE(paramlog_set("output", "stderr") == 0);
    log_on_threads();
    paramlog_flush();
    REQUIRE(freopen("second", "a", stderr));
    log_lines(SHARERS, 1);
}

START_TEST(so_does_a_run_that_logs_to_stderr_and_each_file_that_it_is_redirected_to)
{
    SKIP_UNLESS(ON_LINUX_BACKEND, "the linux back end")
    make_file(ERROR_FILE, 0600, "ts=20");
    make_file("second", 0600, "ts=21");
    run(log_to_stderr_in_two_files);
    ck_assert_int_eq(strncmp(file_text(ERROR_FILE), "ts=20\nts=", 9), 0);
    ck_assert_int_eq(strncmp(file_text("second"), "ts=21\nts=", 9), 0);
    const struct tally t = tally_text(file_text(ERROR_FILE));
    ck_assert(t.total == SHARERS * 1000 && t.cut == 1);
}

static void log_to_locked_stderr(void)
{
    struct flock lock = {.l_type = F_WRLCK};
    REQUIRE(fcntl(2, F_SETLK, &lock) == 0 && paramlog_set("output", "stderr") == 0);
    log_lines(0, 1);
    paramlog_flush();
    REQUIRE(fcntl(2, F_OFD_GETLK, &lock) == 0 && lock.l_type == F_WRLCK);
}

START_TEST(the_host_keeps_its_lock_on_stderr)
{
    make_file(ERROR_FILE, 0600, "earlier\n");
    run(log_to_locked_stderr);
    ck_assert_int_eq(tally_text(file_text(ERROR_FILE)).total, 1);
}

enum { LONG_WRITE = 8 << 20 };

static void *append_long_line(void *text)
{
    const int fd = open(LOG_FILE, O_WRONLY | O_CREAT | O_APPEND, 0600);
    REQUIRE(write(fd, text, LONG_WRITE) == LONG_WRITE);
    return NULL;
}

static void await_step_and_log(void)
{
    AWAIT(shared->step)
    log_lines(0, 1);
}

/* The end of the text is not in memory until the test supplies it. So that write stands still with
 * half of its line in the file, as it does when a busy machine runs something else. musl's
 * ioctl takes an int, which these requests do not fit. */
START_TEST(a_line_that_another_is_still_writing_is_not_taken_for_cut)
{
    SKIP_UNLESS(!SANITIZED && !EMULATED, "a plain build, in which only the kernel reads the text")
    const size_t half = LONG_WRITE / 2;
    char *text = mmap(NULL, LONG_WRITE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const int faults = (int)syscall(SYS_userfaultfd, O_CLOEXEC);
    struct uffdio_register watched = {
        {(uintptr_t)text + half, half}, UFFDIO_REGISTER_MODE_MISSING, 0};
    SKIP_UNLESS(faults >= 0 &&
                    syscall(SYS_ioctl, faults, UFFDIO_API, &(struct uffdio_api){.api = UFFD_API}) ==
                        0 &&
                    syscall(SYS_ioctl, faults, UFFDIO_REGISTER, &watched) == 0,
                "the right to use userfaultfd")
    memset(text, 'x', half);
    const pid_t pid = start(await_step_and_log);
    const pthread_t thread = start_thread(append_long_line, (intptr_t)text);
    struct uffd_msg fault;
    ck_assert_int_eq(read(faults, &fault, sizeof fault), sizeof fault);
    shared->step = 1;
    nap(100000);
    char *rest = memset(
        mmap(NULL, half, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 'x', half);
    rest[half - 1] = '\n';
    struct uffdio_copy supply = {.dst = watched.range.start, .src = (uintptr_t)rest, .len = half};
    ck_assert_int_eq(syscall(SYS_ioctl, faults, UFFDIO_COPY, &supply), 0);
    pthread_join(thread, NULL);
    expect_end(pid, 0);
    ck_assert_int_eq(system("tail -n +2 " LOG_FILE " >rest"), 0);
    ck_assert_int_eq(expect_all_lines("rest").total, 1);
}

static unsigned fatal_call;

static void die_during_a_move(void)
{
    shared->step = forbid(fatal_call, 0, SECCOMP_RET_KILL_PROCESS);
    log_many();
}

START_TEST(a_kill_during_a_move_leaves_the_file_and_no_draft)
{
    SKIP_UNLESS(ON_LINUX_BACKEND, "the linux back end")
    const unsigned calls[] = {SYS_flock, SYS_fchown, SYS_fchmod, SYS_linkat, SYS_renameat2};
    ck_assert_int_eq(setenv("PARAMLOG_OUTPUT_SIZE", "64K", 1), 0);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        int status;
        glob_t drafts;
        fatal_call = calls[i];
        memset(shared, 0, sizeof *shared);
        make_file(LOG_FILE, 0600, "");
        ck_assert_int_gt(waitpid(start(die_during_a_move), &status, 0), 0);
        SKIP_UNLESS(shared->step && !EMULATED, "seccomp")
        ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS);
        ck_assert_int_eq(glob("*.new*", 0, NULL, &drafts), GLOB_NOMATCH);
        ck_assert_int_eq(tally_text(file_text(LOG_FILE)).total, shared->returned[0]);
        ck_assert(mode_of(LOG_FILE) == 0600 && unlink(LOG_FILE) == 0);
    }
}

/* Each round fills the file once, and the next starts when the test has taken the old one away. */
enum { ROUNDS = 25, LINES_A_ROUND = 100 };

static void share_the_file(void)
{
    log_lines(SHARERS, 1);
    for (int source = 0; source < SHARERS; source++) {
        if (fork() == 0) {
            REQUIRE(SANITIZED || EMULATED || paramlog_set("mode", getenv("PARAMLOG_MODE")) == 0);
            for (int round = 0; round < ROUNDS; round++) {
                AWAIT(shared->step >= SHARERS * round + round)
                log_lines(source, LINES_A_ROUND);
                paramlog_flush();
                shared->step++;
            }
            _exit(0);
        }
    }
    for (int status; wait(&status) > 0;) {
        REQUIRE(status == 0);
    }
}

START_TEST(processes_that_share_a_file_lose_nothing_at_a_switch)
{
    ck_assert_int_eq(setenv("PARAMLOG_OUTPUT_SIZE", "64K", 1), 0);
    const pid_t pid = start(share_the_file);
    int switches = 0;
    for (int round = 0; round < ROUNDS; round++) {
        AWAIT(shared->step == SHARERS * (round + 1) + round)
        if (access(LOG_FILE ".1", F_OK) == 0) {
            ck_assert_int_ge(size_of(LOG_FILE ".1"), LIMIT);
            ck_assert_int_eq(system("cat " LOG_FILE ".1 >>all && rm " LOG_FILE ".1"), 0);
            switches++;
        }
        shared->step++;
    }
    expect_end(pid, 0);
    ck_assert_int_eq(system("cat " LOG_FILE " >>all"), 0);
    ck_assert_int_eq(expect_all_lines("all").total, 1 + SHARERS * ROUNDS * LINES_A_ROUND);
    ck_assert_int_ge(switches, ROUNDS / 3);
}

START_TEST(a_link_stays_and_a_record_of_many_lines_is_not_split)
{
    ck_assert(setenv("PARAMLOG_OUTPUT_SIZE", "4K", 1) == 0 &&
              setenv("PARAMLOG_FORMAT", "pretty", 1) == 0);
    ck_assert_int_eq(symlink("real", LOG_FILE), 0);
    run(log_many);
    ck_assert_int_eq(size_of(LOG_FILE), sizeof "real" - 1);
    ck_assert(strstr(file_text("real.1"), "\n ") && file_text("real.1")[0] != ' ');
    ck_assert(file_text("real")[0] != ' ');
}

START_TEST(a_file_that_cannot_be_moved_grows_after_one_warning)
{
    ck_assert(setenv("PARAMLOG_OUTPUT_SIZE", "64K", 1) == 0 && mkdir(LOG_FILE ".1", 0777) == 0);
    run(log_many);
    ck_assert_int_eq(tally_text(file_text(LOG_FILE)).total, 5000);
    ck_assert_int_eq(tally_text(file_text(ERROR_FILE)).warnings, 1);
    ck_assert_ptr_nonnull(strstr(file_text(ERROR_FILE), "will grow past output_size"));
}

MODED_SUITE("rotation", {two_files_of_output_size_hold_the_last_lines, WRITING_MODES},
            {threads_lose_nothing_at_a_switch_and_keep_to_the_limit, WRITING_MODES},
            {a_new_file_has_the_mode_of_the_one_that_it_follows, EVERY_MODE},
            {a_run_starts_on_a_fresh_line_after_one_that_was_cut, WRITING_MODES},
            {so_does_a_run_that_logs_to_stderr_and_each_file_that_it_is_redirected_to,
             WRITING_MODES},
            {the_host_keeps_its_lock_on_stderr, "sync"},
            {a_line_that_another_is_still_writing_is_not_taken_for_cut, "sync"},
            {a_kill_during_a_move_leaves_the_file_and_no_draft, "sync"},
            {processes_that_share_a_file_lose_nothing_at_a_switch, WRITING_MODES},
            {a_link_stays_and_a_record_of_many_lines_is_not_split, WRITING_MODES},
            {a_file_that_cannot_be_moved_grows_after_one_warning, WRITING_MODES},
            {output_leaves_a_renamed_file_and_loses_nothing, WRITING_MODES},
            {copytruncate_leaves_no_nul_bytes, WRITING_MODES})
