/* Fatal signals: the last lines are written, and the process dies as it would have. */
#include "support/scenario.h"

#include <sched.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
static int chosen;

static char *forbidden_page(void)
{
    return mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void fault(void)
{
    *(volatile char *)forbidden_page() = 1;
}

/* Not every processor traps on a division, or has the same illegal instruction. */
static void *die(void *unused)
{
    if (chosen == SIGSEGV) {
        fault();
    } else if (chosen == SIGBUS) {
        const int empty = open("empty", O_RDWR | O_CREAT, 0600);
        *(volatile char *)mmap(NULL, 1, PROT_WRITE, MAP_SHARED, empty, 0) = 1;
    } else if (chosen == SIGABRT) {
        abort();
    }
    raise(chosen);
    return unused;
}

static void die_on_main(void)
{
    start_load(1, 3);
    log_lines(0, 1000);
    die(NULL);
}

static void die_on_silent_threads(void)
{
    start_load(1, 2);
    log_lines(0, 1000);
    pthread_detach(start_thread(die, 0));
    pthread_join(start_thread(die, 0), NULL);
}

static void die_on_writer(void)
{
    start_load(1, 3);
    AWAIT(writer_tid())
    const int writer = writer_tid();
    log_lines(0, 1000);
    syscall(SYS_tgkill, getpid(), writer, chosen);
    for (;;) {
        pause();
    }
}

static void expect_death(void (*scenario)(void), int signal)
{
    chosen = signal;
    expect_end(start(scenario), -signal);
    ck_assert_int_gt(expect_all_lines(LOG_FILE).total, 0);
    ck_assert_int_eq(unlink(LOG_FILE), 0);
    memset(shared, 0, sizeof *shared);
}

static void expect_each_death(void (*scenario)(void))
{
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++) {
        expect_death(scenario, fatal_signals[i]);
    }
}

START_TEST(each_fatal_signal_keeps_every_line)
{
    expect_each_death(die_on_main);
}

START_TEST(two_threads_that_never_logged_can_crash_at_once)
{
    expect_each_death(die_on_silent_threads);
}

START_TEST(a_fatal_signal_on_the_writer_keeps_every_line)
{
    expect_each_death(die_on_writer);
}

START_TEST(sigkill_keeps_every_line)
{
    expect_death(die_on_main, SIGKILL);
}

static void dump_core(void)
{
    struct rlimit core;
    REQUIRE(getrlimit(RLIMIT_CORE, &core) == 0);
    core.rlim_cur = core.rlim_max;
    REQUIRE(setrlimit(RLIMIT_CORE, &core) == 0);
    log_lines(0, 10);
    fault();
}

START_TEST(a_crash_still_dumps_core)
{
    char pattern[8] = "";
    struct rlimit core;
    const int fd = open("/proc/sys/kernel/core_pattern", O_RDONLY);
    SKIP_UNLESS(!INSTRUMENTED && fd >= 0 && read(fd, pattern, 4) == 4 &&
                    strcmp(pattern, "core") == 0 && getrlimit(RLIMIT_CORE, &core) == 0 &&
                    core.rlim_max == RLIM_INFINITY,
                "no sanitizer or emulator, and cores that go to the working directory")
    ck_assert(WCOREDUMP(expect_end(start(dump_core), -SIGSEGV)));
    expect_all_lines(LOG_FILE);
}

static volatile bool bottomless = true;

static __attribute__((noinline)) int recurse(const volatile char *outer)
{
    volatile char frame[256] = {*outer};
    return bottomless ? recurse(frame) + frame[1] : 0;
}

static void *overflow_stack(void *unused)
{
    log_lines(0, 1000);
    recurse("");
    return unused;
}

static void overflow_on_main(void)
{
    REQUIRE(setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20}) == 0);
    overflow_stack(NULL);
}

static void overflow_on_thread(void)
{
    pthread_join(start_thread(overflow_stack, 0), NULL);
}

START_TEST(a_stack_overflow_keeps_every_line)
{
    SKIP_UNLESS(!UNDER_TSAN, "a build without TSan, whose own stack overflows first")
    expect_death(overflow_on_main, SIGSEGV);
    expect_death(overflow_on_thread, SIGSEGV);
}

static void crash_at_line_500(void *overflow, paramlog_level level, const char *line, size_t length)
{
    (void)level, (void)length;
    if (strstr(line, " n=500 ")) {
        overflow ? (void)recurse("") : fault();
    }
}

static void crash_in_callback(void *overflow)
{
    REQUIRE(paramlog_set_callback(crash_at_line_500, overflow) == 0 &&
            paramlog_set("output2", "callback") == 0);
    log_lines(0, 1000);
    for (;;) {
        pause();
    }
}

static void fault_in_callback(void)
{
    crash_in_callback(NULL);
}

static void overflow_in_callback(void)
{
    crash_in_callback(&chosen);
}

START_TEST(a_crash_in_a_callback_leaves_every_line_in_the_file)
{
    for (int overflow = 0; overflow <= !UNDER_TSAN; overflow++) {
        expect_end(start(overflow ? overflow_in_callback : fault_in_callback), -SIGSEGV);
        /* The lines that the callback missed are counted. */
        ck_assert(mode_is("sync") || tally_text(file_text(ERROR_FILE)).dropped > 0);
        ck_assert_int_eq(unlink(ERROR_FILE), 0);
        ck_assert_int_ge(expect_all_lines(LOG_FILE).total, 500);
        ck_assert_int_eq(unlink(LOG_FILE), 0);
        memset(shared, 0, sizeof *shared);
    }
}

static void crash_while_capturing(void)
{
    REQUIRE(paramlog_set("pointers", "trust") == 0);
    log_lines(0, 1000);
    log_padded(0, forbidden_page());
}

START_TEST(a_crash_in_mid_record_keeps_the_lines_before_it)
{
    expect_death(crash_while_capturing, SIGSEGV);
}

static void flush_and_leave(int signal)
{
    paramlog_flush(); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    _exit(signal);
}

static void crash_with_own_handler(void)
{
    signal(SIGSEGV, flush_and_leave);
    log_lines(0, 1000);
    fault();
}

START_TEST(the_hosts_handler_stays_and_can_flush)
{
    expect_end(start(crash_with_own_handler), SIGSEGV);
    expect_all_lines(LOG_FILE);
}

static int handled_signals(void)
{
    int count = 0;
    struct sigaction action;
    for (int number = 1; number < 32; number++) {
        count += sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL;
    }
    return count;
}

static void switch_handlers(void)
{
    const int before = handled_signals();
    log_lines(0, 1);
    REQUIRE(handled_signals() == before && paramlog_set("crash_handler", "on") == 0);
    REQUIRE((handled_signals() > before) == mode_is("async"));
    REQUIRE(paramlog_set("crash_handler", "off") == 0 && handled_signals() == before);
}

START_TEST(only_async_mode_has_handlers_and_a_setting_removes_them)
{
    ck_assert_int_eq(setenv("PARAMLOG_CRASH_HANDLER", "off", 1), 0);
    run(switch_handlers);
}

static struct sigaction previous;
static sigjmp_buf recovery;
static bool recovers;

static void chain(int signal, siginfo_t *info, void *context)
{
    previous.sa_sigaction(signal, info, context);
    if (recovers) {
        siglongjmp(recovery, 1);
    }
}

static void fault_under_chain(void)
{
    const struct sigaction ours = {.sa_sigaction = chain, .sa_flags = SA_SIGINFO};
    log_lines(0, 100);
    REQUIRE(sigaction(SIGSEGV, &ours, &previous) == 0);
    for (volatile int i = 0; i < 3; i++) {
        if (!sigsetjmp(recovery, 1)) {
            fault();
        }
        log_lines(0, 100);
    }
    start_load(1, 1);
}

START_TEST(a_host_can_chain_to_our_handler_and_carry_on)
{
    SKIP_UNLESS(!UNDER_TSAN, "a build without TSan, which loses track of a jump from a handler")
    recovers = true;
    run(fault_under_chain);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).lines[0], 400);
}

START_TEST(a_chained_fault_that_no_one_mends_ends_the_process)
{
    expect_death(fault_under_chain, SIGSEGV);
}

static void be_process_one(void)
{
    shared->step = unshare(CLONE_NEWPID) == 0;
    int status = 0;
    const pid_t child = shared->step ? fork() : -1;
    if (child == 0) {
        log_lines(0, 100);
        REQUIRE(getpid() == 1 && kill(1, SIGABRT) == 0);
        start_load(1, 1);
        log_lines(0, 100);
        fault();
    }
    REQUIRE(child < 0 || (waitpid(child, &status, 0) == child && WTERMSIG(status) == SIGSEGV));
    _exit(0);
}

START_TEST(process_one_logs_on_after_a_signal_that_it_ignores)
{
    SKIP_UNLESS(!EMULATED, "no emulator, which cannot end itself as process 1")
    run(be_process_one);
    SKIP_UNLESS(shared->step, "the right to make a pid namespace")
    ck_assert_int_eq(expect_all_lines(LOG_FILE).lines[0], 200);
}

MODED_SUITE("crashes", {each_fatal_signal_keeps_every_line, EVERY_MODE},
            {two_threads_that_never_logged_can_crash_at_once, EVERY_MODE},
            {a_fatal_signal_on_the_writer_keeps_every_line, "async"},
            {sigkill_keeps_every_line, "sync recorder"}, {a_crash_still_dumps_core, EVERY_MODE},
            {a_stack_overflow_keeps_every_line, EVERY_MODE},
            {a_crash_in_a_callback_leaves_every_line_in_the_file, WRITING_MODES},
            {a_crash_in_mid_record_keeps_the_lines_before_it, EVERY_MODE},
            {the_hosts_handler_stays_and_can_flush, EVERY_MODE},
            {only_async_mode_has_handlers_and_a_setting_removes_them, EVERY_MODE},
            {a_host_can_chain_to_our_handler_and_carry_on, "async"},
            {a_chained_fault_that_no_one_mends_ends_the_process, "async"},
            {process_one_logs_on_after_a_signal_that_it_ignores, EVERY_MODE})
