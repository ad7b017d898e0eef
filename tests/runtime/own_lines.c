/* In sync mode each thread writes its own line and waits for no other. In every mode, a thread may
 * leave a call by a jump. */
#include "support/forbid.h"
#include "support/scenario.h"

#include <glob.h>
#include <paramlog/values.h>
#include <setjmp.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <termios.h>

enum { THREADS = 4 };

static atomic_int threads_done;

static void *log_without_futex(void *source)
{
    shared->step = forbid(SYS_futex, 0, SECCOMP_RET_TRAP);
    log_lines((int)(intptr_t)source, 3000);
    threads_done++;
    for (;;) {
        pause();
    }
    return NULL;
}

static void log_on_threads_without_futex(void)
{
    log_lines(THREADS, 1);
    for (int source = 0; source < THREADS; source++) {
        start_thread(log_without_futex, source);
    }
    AWAIT(threads_done == THREADS)
    _exit(0);
}

START_TEST(threads_that_share_a_file_make_no_futex_call)
{
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, which makes calls of its own")
    run(log_on_threads_without_futex);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, THREADS * 3000 + 1);
    SKIP_UNLESS(shared->step, "seccomp")
}

static int ends[2];

static void log_to_terminal_without_futex(void)
{
    REQUIRE(dup2(ends[1], 1) == 1 && paramlog_set("output", "stdout") == 0);
    log_on_threads_without_futex();
}

static void copy_from_reader(void (*scenario)(void))
{
    const pid_t pid = start(scenario);
    close(ends[1]);
    copy_to_file(ends[0], LOG_FILE);
    expect_end(pid, 0);
}

START_TEST(threads_that_share_a_terminal_make_no_futex_call)
{
    struct termios raw;
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, which makes calls of its own")
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY);
    SKIP_UNLESS(ends[0] >= 0 && unlockpt(ends[0]) == 0, "a pseudo-terminal")
    ends[1] = open(ptsname(ends[0]), O_RDWR | O_NOCTTY);
    ck_assert_int_eq(tcgetattr(ends[1], &raw), 0);
    cfmakeraw(&raw);
    ck_assert_int_eq(tcsetattr(ends[1], TCSANOW, &raw), 0);
    copy_from_reader(log_to_terminal_without_futex);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, THREADS * 3000 + 1);
    SKIP_UNLESS(shared->step, "seccomp")
}

static void *log_long_and_short(void *source)
{
    char long_text[9000] = "";
    memset(long_text, 'x', sizeof long_text - 1);
    for (int i = 0; i < 200; i++) {
        log_padded((int)(intptr_t)source, i % 2 ? long_text : "");
    }
    return NULL;
}

static void run_threads(void *(*body)(void *), void (*meanwhile)(void))
{
    pthread_t threads[THREADS];
    for (int source = 0; source < THREADS; source++) {
        threads[source] = start_thread(body, source);
    }
    if (meanwhile) {
        meanwhile();
    }
    for (int source = 0; source < THREADS; source++) {
        pthread_join(threads[source], NULL);
    }
}

static void log_to_pipe(void)
{
    REQUIRE(dup2(ends[1], 1) == 1 && paramlog_set("output", "stdout") == 0);
}

static void share_pipe(void)
{
    log_to_pipe();
    run_threads(log_long_and_short, NULL);
}

START_TEST(threads_that_share_a_pipe_keep_long_lines_whole)
{
    ck_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETPIPE_SZ, 4096) > 0);
    copy_from_reader(share_pipe);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, THREADS * 200);
}

static void *log_until_told(void *source)
{
    while (!shared->step) {
        log_lines((int)(intptr_t)source, 1);
        nap(source ? 100 : 0);
    }
    return NULL;
}

static void log_on_threads_until_told(void)
{
    log_lines(THREADS, 1);
    run_threads(log_until_told, NULL);
}

/* Thread 0 spends most of its time inside the library. */
START_TEST(a_thread_that_a_debugger_has_stopped_holds_up_no_other)
{
    const pid_t pid = start(log_on_threads_until_told);
    AWAIT(shared->returned[0] > 10)
    const pid_t tid = shared->tid[0];
    const bool traced = ptrace(PTRACE_SEIZE, tid, NULL, NULL) == 0;
    for (int stop = 1; traced && stop <= 50; stop++) {
        ck_assert(ptrace(PTRACE_INTERRUPT, tid, NULL, NULL) == 0 &&
                  waitpid(tid, NULL, __WALL) == tid);
        const long others = shared->returned[1], own = shared->returned[0];
        AWAIT(shared->returned[1] > others + 2)
        ck_assert_int_eq(ptrace(stop < 50 ? PTRACE_CONT : PTRACE_DETACH, tid, NULL, NULL), 0);
        AWAIT(shared->returned[0] > own)
    }
    shared->step = 1;
    expect_end(pid, 0);
    expect_all_lines(LOG_FILE);
    SKIP_UNLESS(traced, "the right to trace a child")
}

static __attribute__((noinline)) int open_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 400; fd++) {
        count += fcntl(fd, F_GETFD) >= 0;
    }
    return count;
}

/* The one file gets lines only while the field is set, so a line that mixes two states shows. */
static void switch_outputs(void)
{
    for (int round = 0; round < 100; round++) {
        REQUIRE(paramlog_set("fields", "to=other") == 0 && paramlog_set("output2", "other") == 0);
        nap(200);
        REQUIRE(paramlog_set("output2", "none") == 0 && paramlog_set("fields", "to=log") == 0);
        REQUIRE(paramlog_set("output", LOG_FILE) == 0);
    }
    shared->step = 1;
}

static void change_settings_under_load(void)
{
    log_lines(THREADS, 1);
    const int before = open_descriptors();
    run_threads(log_until_told, switch_outputs);
    REQUIRE(open_descriptors() == before);
}

START_TEST(a_change_of_outputs_loses_no_line_and_no_descriptor)
{
    run(change_settings_under_load);
    expect_all_lines(LOG_FILE);
    ck_assert(strstr(file_text("other"), " to=other ") && !strstr(file_text("other"), " to=log "));
}

static sigjmp_buf back;

static void jump_back(int signal)
{
    siglongjmp(back, signal);
}

static void *log_hundred(void *source)
{
    log_lines((int)(intptr_t)source, 100);
    shared->tid[(intptr_t)source] = 0; /* the source may go on in another thread */
    return NULL;
}

/* The timer's first tick comes at a different place in each round. */
static void log_until_timer(long microseconds, bool logs_again)
{
    if (!sigsetjmp(back, 1)) {
        const struct itimerval once = {.it_value = {0, microseconds}};
        REQUIRE(setitimer(ITIMER_REAL, &once, NULL) == 0);
        for (;;) {
            log_lines(0, 1);
        }
    }
    if (logs_again) {
        pthread_join(start_thread(log_hundred, 2), NULL);
        log_lines(1, 1); /* from as deep in the stack as the call that was left */
    }
}

enum { JUMPS = 100 };

static bool can_be_cancelled(void)
{
    int state;
    REQUIRE(pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &state) == 0);
    return state == PTHREAD_CANCEL_ENABLE;
}

static void jump_often(void)
{
    REQUIRE(sigaction(SIGALRM, &(struct sigaction){.sa_handler = jump_back}, NULL) == 0);
    log_lines(1, 1);
    for (int round = 0; round < JUMPS; round++) {
        log_until_timer(100 + round, true);
    }
    REQUIRE(can_be_cancelled());
    REQUIRE(paramlog_set("level", "debug") == 0);
}

START_TEST(after_a_jump_from_a_handler_every_thread_logs_on)
{
    SKIP_UNLESS(!UNDER_TSAN, "a build without TSan, which loses track of a jump from a handler")
    ck_assert_int_eq(setenv("PARAMLOG_RECORDER_SIZE", "128M", 1), 0);
    run(jump_often);
    const struct tally t = tally_text(log_text(LOG_FILE));
    ck_assert(t.lines[0] >= shared->returned[0] && t.lines[2] == JUMPS * 100 && !t.cut);
    ck_assert_int_eq(t.lines[1], JUMPS + 1);
    ck_assert_int_le(t.dropped, mode_is("sync") ? 0 : JUMPS);
}

static void log_in_handler(int signal)
{
    (void)signal;
    log_lines(1, 1);
}

enum { INTERRUPTIONS = 10000 };

static void interrupt_often(void)
{
    REQUIRE(sigaction(SIGALRM, &(struct sigaction){.sa_handler = log_in_handler}, NULL) == 0);
    log_lines(0, 1);
    for (int round = 0; round < INTERRUPTIONS; round++) {
        const struct itimerval once = {.it_value = {0, 10 + round % 10}};
        REQUIRE(setitimer(ITIMER_REAL, &once, NULL) == 0);
        while (shared->returned[1] == round) {
            log_lines(0, 1);
        }
    }
}

START_TEST(a_handler_loses_no_line_wherever_it_interrupts)
{
    SKIP_UNLESS(!INSTRUMENTED, "a plain build, in which a signal comes between any instructions")
    run(interrupt_often);
    const struct tally t = tally_text(log_text(LOG_FILE));
    ck_assert(t.lines[0] == shared->returned[0] && t.lines[1] == INTERRUPTIONS && !t.cut);
    ck_assert_int_eq(t.dropped, 0);
}

/* No one reads yet, so the jump comes from the wait for room, and this thread never logs again. */
static void jump_from_full_pipe(void)
{
    log_to_pipe();
    REQUIRE(sigaction(SIGALRM, &(struct sigaction){.sa_handler = jump_back}, NULL) == 0);
    log_until_timer(300000, false);
    shared->step = 1;
    pthread_join(start_thread(log_hundred, 1), NULL);
}

START_TEST(a_jump_from_a_full_pipe_holds_up_no_other_for_good)
{
    SKIP_UNLESS(!UNDER_TSAN, "a build without TSan, which loses track of a jump from a handler")
    ck_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETPIPE_SZ, 4096) > 0);
    const pid_t pid = start(jump_from_full_pipe);
    close(ends[1]);
    AWAIT(shared->step)
    copy_to_file(ends[0], LOG_FILE);
    expect_end(pid, 0);
    const struct tally t = tally_text(file_text(LOG_FILE));
    ck_assert(t.lines[0] == shared->returned[0] && t.lines[1] == 100 && !t.cut);
    ck_assert_int_eq(t.dropped, 1);
}

struct jumper {
    int value;
};

static int print_by_jumping(char *buffer, size_t size, const struct jumper *jumper)
{
    if (jumper->value) {
        siglongjmp(back, 1);
    }
    return snprintf(buffer, size, "0");
}
#define PARAMLOG_PRINTER struct jumper, print_by_jumping
#include <paramlog/describe.h>

static __attribute__((noinline)) void log_further_down(void)
{
    volatile char used[32768];
    for (size_t i = 0; i < sizeof used; i++) {
        used[i] = 0;
    }
    log_lines(1, 1 + used[0]);
}

static __attribute__((noinline)) void jump_from_further_down(void)
{
    volatile char unused[16384];
    unused[0] = 1;
    PARAMLOG((struct jumper){unused[0]});
}

static void jump_from_printer(void)
{
    for (volatile int round = 0; round < 2; round++) {
        if (!sigsetjmp(back, 1)) {
            PARAMLOG((struct jumper){1});
        }
        round ? log_further_down() : (void)paramlog_flush();
        log_lines(0, 10);
    }
    if (!sigsetjmp(back, 1)) {
        jump_from_further_down();
    }
#ifdef PARAMLOG_BACKEND_POSIX /* it cannot tell that a far frame is on the same stack */
    log_further_down();
#endif
    log_lines(2, 1);
}

START_TEST(a_jump_from_a_printer_costs_that_line_and_counts_it)
{
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, which moves variables off the stack")
    run(jump_from_printer);
    const struct tally t = tally_text(log_text(LOG_FILE));
    ck_assert(t.lines[0] == 20 && t.lines[1] == shared->returned[1] && t.lines[2] == 1 &&
              t.dropped == 3 && !t.cut);
}

static int read_or_jump(void *jumps, int64_t first, int64_t count, float *out)
{
    (void)first;
    if (*(const bool *)jumps) {
        siglongjmp(back, 1);
    }
    memset(out, 0, (size_t)count * sizeof *out);
    return 0;
}

static __attribute__((noinline)) void convert_or_read(bool reads, bool jumps)
{
    char text[16];
    const paramlog_tensor tensor = {.info = {.rank = 1, .shape = {4}, .dtype = PARAMLOG_F32},
                                    .read = read_or_jump,
                                    .user = &jumps};
    if (reads) {
        PARAMLOG_DUMP(&tensor);
    } else {
        paramlog_to_string(text, sizeof text, (struct jumper){jumps});
    }
}

static void jump_from_conversions_and_reads(void)
{
    REQUIRE(paramlog_set("dump_dir", "dumps") == 0);
    log_lines(0, 1);
    paramlog_flush();
    convert_or_read(false, false);
    convert_or_read(true, false);
    const long memory = status_field(0, "VmData:"), descriptors = open_descriptors();
    for (volatile int round = 0; round < JUMPS; round++) {
        if (!sigsetjmp(back, 1)) {
            convert_or_read(round % 2, true);
        }
        round % 4 < 2 ? paramlog_flush() : convert_or_read(false, false);
        REQUIRE(can_be_cancelled());
    }
    REQUIRE(open_descriptors() == descriptors);
    REQUIRE(INSTRUMENTED || status_field(0, "VmData:") < memory + 1024);
}

START_TEST(the_next_call_cleans_up_after_a_jump_from_to_string_or_a_tensor_read)
{
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, which moves variables off the stack")
    glob_t unfinished;
    run(jump_from_conversions_and_reads);
    ck_assert_int_eq(glob("dumps/*.tmp", 0, NULL, &unfinished), GLOB_NOMATCH);
    ck_assert_int_eq(tally_text(log_text(LOG_FILE)).dropped, JUMPS / 2);
}

static void jump_at_line_five(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user, (void)level, (void)length;
    if (strstr(line, " source=0 n=5 ")) {
        siglongjmp(back, 1);
    }
}

static void jump_from_callback(void)
{
    REQUIRE(paramlog_set_callback(jump_at_line_five, NULL) == 0 &&
            paramlog_set("output2", "callback") == 0);
    if (!sigsetjmp(back, 1)) {
        log_lines(0, 10);
    }
    paramlog_flush();
    pthread_join(start_thread(log_hundred, 1), NULL);
}

START_TEST(the_next_call_after_a_jump_from_the_callback_frees_the_others)
{
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, whose frames are larger than a page")
    run(jump_from_callback);
    const struct tally t = tally_text(file_text(LOG_FILE));
    ck_assert(t.lines[0] == 6 && t.lines[1] == 100 && t.dropped == 1 && !t.cut);
}

static void *log_flat_out(void *source)
{
    while (!shared->step) {
        log_lines((int)(intptr_t)source, 1);
    }
    return NULL;
}

/* The child gives up what its parent's other threads were using, wherever they were. */
static void fork_often(void)
{
    REQUIRE(paramlog_set("output", "/dev/null") == 0);
    const pthread_t thread = start_thread(log_flat_out, 0);
    for (int i = 0; i < (INSTRUMENTED ? 20 : 1000); i++) {
        int status;
        const pid_t child = fork();
        if (child == 0) {
            log_lines(1, 2);
            _exit(0);
        }
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    }
    shared->step = 1;
    pthread_join(thread, NULL);
}

START_TEST(a_child_can_log_whenever_it_was_forked)
{
    run(fork_often);
    ck_assert(shared->returned[1] >= 40 && !*file_text(ERROR_FILE));
}

static void log_and_flush(int signal)
{
    (void)signal;
    log_lines(1, 1);
    paramlog_flush();
    shared->step = 1;
}

static void flush_inside_long_line(void)
{
    log_to_pipe();
    REQUIRE(sigaction(SIGALRM, &(struct sigaction){.sa_handler = log_and_flush}, NULL) == 0 &&
            setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 300000}}, NULL) == 0);
    log_long_and_short(0);
}

static void jump_without_mask(void)
{
    sigset_t blocked;
    const struct sigaction action = {.sa_handler = jump_back, .sa_flags = (int)SA_NODEFER};
    log_to_pipe();
    REQUIRE(sigaction(SIGALRM, &action, NULL) == 0 &&
            setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 300000}}, NULL) == 0);
    if (!sigsetjmp(back, 0)) {
        log_long_and_short(0);
    }
    shared->step = 1;
    log_lines(1, 1);
    REQUIRE(pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGPIPE) &&
            !sigismember(&blocked, SIGSEGV));
}

/* The pipe takes a part of the first long line, and is not read until the handler has run. */
static struct tally interrupt_long_line(void (*scenario)(void))
{
    ck_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETPIPE_SZ, 8192) > 0);
    const pid_t pid = start(scenario);
    close(ends[1]);
    AWAIT(shared->step)
    copy_to_file(ends[0], LOG_FILE);
    expect_end(pid, 0);
    return tally_text(file_text(LOG_FILE));
}

START_TEST(a_handler_that_flushes_leaves_the_line_that_it_interrupted_whole)
{
    SKIP_UNLESS(!UNDER_TSAN, "a build without TSan, which holds signals back")
    const struct tally t = interrupt_long_line(flush_inside_long_line);
    ck_assert(t.lines[0] == 200 && t.dropped == 1 && !t.cut);
}

START_TEST(a_jump_that_restores_no_mask_leaves_no_signal_of_ours_blocked)
{
    SKIP_UNLESS(!UNDER_TSAN, "a build without TSan, which loses track of a jump from a handler")
    const struct tally t = interrupt_long_line(jump_without_mask);
    ck_assert(t.lines[1] == 1 && t.dropped == 1 && t.cut == 1);
}

/* As an emulator does that looks at the first argument before the memory. */
static void log_with_useless_probe(void)
{
    shared->step = forbid(SYS_rt_sigprocmask, ~0U, SECCOMP_RET_ERRNO | EINVAL);
    const char *bad = (const char *)0x7f10, *good = "text";
    PARAMLOG(bad, good);
}

START_TEST(a_probe_that_passes_all_memory_is_not_used)
{
    run(log_with_useless_probe);
    ck_assert_ptr_nonnull(strstr(file_text(LOG_FILE), " bad=\"<unreadable 0x7f10>\" good=text\n"));
    SKIP_UNLESS(shared->step, "seccomp")
}

MODED_SUITE("own_lines", {threads_that_share_a_file_make_no_futex_call, "sync"},
            {threads_that_share_a_terminal_make_no_futex_call, "sync"},
            {threads_that_share_a_pipe_keep_long_lines_whole, WRITING_MODES},
            {a_thread_that_a_debugger_has_stopped_holds_up_no_other, WRITING_MODES},
            {a_change_of_outputs_loses_no_line_and_no_descriptor, WRITING_MODES},
            {a_handler_loses_no_line_wherever_it_interrupts, "sync"},
            {after_a_jump_from_a_handler_every_thread_logs_on, EVERY_MODE},
            {a_jump_from_a_full_pipe_holds_up_no_other_for_good, "sync"},
            {a_jump_from_a_printer_costs_that_line_and_counts_it, EVERY_MODE},
            {the_next_call_cleans_up_after_a_jump_from_to_string_or_a_tensor_read, EVERY_MODE},
            {the_next_call_after_a_jump_from_the_callback_frees_the_others, "sync"},
            {a_child_can_log_whenever_it_was_forked, "sync"},
            {a_handler_that_flushes_leaves_the_line_that_it_interrupted_whole, "sync"},
            {a_jump_that_restores_no_mask_leaves_no_signal_of_ours_blocked, "sync"},
            {a_probe_that_passes_all_memory_is_not_used, "sync"})
