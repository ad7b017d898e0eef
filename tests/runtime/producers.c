/* What a call costs and waits for, whatever interrupts it, and how the writer rests. */
#include "support/scenario.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

struct hook {
    void (*body)(void);
};

static int print_hook(char *buffer, size_t size, const struct hook *hook)
{
    hook->body();
    return snprintf(buffer, size, "ran");
}
#define PARAMLOG_PRINTER struct hook, print_hook
#include <paramlog/describe.h>

/* Logs the first line of a source, and calls `body` when its record is half made. */
static void log_with_hook(int source, void (*body)(void))
{
    const struct hook hook = {body};
    const long n = shared->begun[source]++;
    const bool whole = true;
    shared->pid[source] = getpid();
    shared->tid[source] = (int)syscall(SYS_gettid);
    PARAMLOG(source, n, hook, whole);
    shared->returned[source]++;
}

static void block(void)
{
    shared->step = 1;
    AWAIT(shared->step == 2)
}

static void *stop_in_mid_record(void *unused)
{
    log_with_hook(1, block);
    return unused;
}

static void pass_stopped_producer(void)
{
    const pthread_t stopped = start_thread(stop_in_mid_record, 0);
    AWAIT(shared->step == 1)
    log_lines(0, 30000); /* several laps of an async ring */
    paramlog_flush();
    REQUIRE(paramlog_set("level", "debug") == 0);
    shared->step = 3;
    pthread_join(stopped, NULL);
}

START_TEST(a_producer_stopped_in_mid_record_holds_up_no_other)
{
    const pid_t pid = start(pass_stopped_producer);
    AWAIT(shared->step == 3)
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 30000);
    shared->step = 2;
    expect_end(pid, 0);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).lines[1], 1);
}

static void hold_writer(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user, (void)level, (void)line, (void)length;
    if (mode_is("async")) {
        block();
    }
}

/* From here on, this thread may only read a clock, where the vDSO cannot, and end the process. */
static bool forbid_system_calls(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

/* The writer is held, so that however slow the machine, it does not fall asleep and need waking.
 * The library imports no allocator (imports.sh), so memory would take a system call. */
static void log_steadily(void)
{
    REQUIRE(paramlog_set_callback(hold_writer, NULL) == 0 &&
            paramlog_set("output2", "callback") == 0);
    log_lines(0, 1);
    AWAIT(shared->step || !mode_is("async"))
    if (forbid_system_calls()) {
        log_lines(0, 4000);
    }
    _exit(0);
}

/* Sync mode writes, which shows that the filter works. */
START_TEST(a_steady_producer_makes_no_system_call_unless_it_writes)
{
    int status;
    SKIP_UNLESS(!SANITIZED, "a build without a sanitizer, which makes calls of its own")
    ck_assert_int_gt(waitpid(start(log_steadily), &status, 0), 0);
    SKIP_UNLESS(status != 0 || shared->begun[0] > 1, "seccomp")
    ck_assert(mode_is("sync") ? WTERMSIG(status) == SIGSYS
                              : status == 0 && shared->returned[0] == 4001);
}

static void log_one(void)
{
    log_lines(1, 1);
}

static void log_inside_printer(void)
{
    log_lines(2, 1);
    log_with_hook(0, log_one);
}

START_TEST(a_call_inside_a_printer_is_a_counted_drop)
{
    run(log_inside_printer);
    const struct tally t = tally_text(log_text(LOG_FILE));
    ck_assert(t.lines[0] == 1 && t.lines[1] == 0 && t.dropped == 1 && t.cut == 0);
}

static void log_in_callback(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user, (void)line, (void)length;
    if (level == PARAMLOG_INFO) {
        log_one();
        paramlog_flush();
        REQUIRE(paramlog_set("level", "off") == -EDEADLK);
    }
}

static void log_inside_callback(void)
{
    REQUIRE(paramlog_set_callback(log_in_callback, NULL) == 0 &&
            paramlog_set("output2", "callback") == 0);
    log_lines(0, 100);
}

START_TEST(a_call_inside_a_callback_is_a_counted_drop)
{
    run(log_inside_callback);
    const struct tally t = tally_text(log_text(LOG_FILE));
    ck_assert(t.lines[0] == 100 && t.lines[1] == 0 && t.dropped == 100 && t.cut == 0);
}

static pid_t forked = -1;

static void fork_here(void)
{
    forked = fork();
}

static void fork_inside_printer(void)
{
    log_lines(0, 10);
    const struct hook hook = {fork_here};
    PARAMLOG(hook);
    if (forked == 0) {
        _exit(0);
    }
    REQUIRE(waitpid(forked, NULL, 0) == forked);
}

START_TEST(a_fork_inside_a_printer_finishes_the_line_in_both_processes)
{
    run(fork_inside_printer);
    const char *first = strstr(log_text(LOG_FILE), " hook=ran\n");
    ck_assert(first && strstr(first + 1, " hook=ran\n"));
    ck_assert_int_eq(tally_text(log_text(LOG_FILE)).total, 10);
}

static void log_in_handler(int signal)
{
    (void)signal;
    log_one();
}

static void log_under_timer(void)
{
    REQUIRE(sigaction(SIGALRM, &(struct sigaction){.sa_handler = log_in_handler}, NULL) == 0);
    const long threads = status_field(0, "Threads:");
    /* pthread_create is not safe in a handler. */
    REQUIRE(raise(SIGALRM) == 0 && shared->returned[1] == 1 &&
            status_field(0, "Threads:") == threads);
    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL) == 0);
    while (shared->returned[1] < 200) {
        log_lines(0, 10);
        nap(10);
    }
    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL) == 0);
}

START_TEST(a_call_in_a_handler_is_a_whole_line_or_a_counted_drop)
{
    run(log_under_timer);
    const struct tally t = tally_text(log_text(LOG_FILE));
    ck_assert(t.lines[0] == shared->returned[0] && t.lines[1] > 0 && t.cut == 0);
    ck_assert_int_eq(t.total + t.dropped, total_returned());
}

static void wait_for_signals(void)
{
    log_lines(0, 1);
    AWAIT(writer_tid())
    sigset_t wanted;
    int got;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGTERM);
    REQUIRE(pthread_sigmask(SIG_BLOCK, &wanted, NULL) == 0 && kill(getpid(), SIGTERM) == 0);
    log_lines(0, 30000); /* more than a ring, so the writer has run */
    REQUIRE(sigwait(&wanted, &got) == 0 && got == SIGTERM);
}

START_TEST(the_writer_takes_none_of_the_hosts_signals)
{
    run(wait_for_signals);
}

static void start_writer_from_real_time_thread(void)
{
    cpu_set_t all, one, writers;
    REQUIRE(sched_getaffinity(0, sizeof all, &all) == 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    shared->step = pthread_setschedparam(pthread_self(), SCHED_FIFO,
                                         &(struct sched_param){.sched_priority = 1}) == 0;
    log_lines(0, 1);
    AWAIT(writer_tid())
    REQUIRE(syscall(SYS_sched_getscheduler, writer_tid()) == SCHED_OTHER);
    REQUIRE(sched_getaffinity(writer_tid(), sizeof writers, &writers) == 0);
#ifndef PARAMLOG_BACKEND_POSIX
    REQUIRE(CPU_EQUAL(&writers, &all));
#endif
}

START_TEST(the_writer_takes_neither_the_core_nor_the_priority_of_its_starter)
{
    run(start_writer_from_real_time_thread);
    SKIP_UNLESS(shared->step, "the right to a real-time priority")
}

enum { SHORT_THREADS = INSTRUMENTED ? 2000 : 100000, AT_ONCE = 50 };

static void *log_number(void *number)
{
    PARAMLOG((intptr_t)number);
    return NULL;
}

static void run_short_threads(void)
{
    pthread_attr_t small;
    REQUIRE(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 256 << 10) == 0);
    const long before = status_field(0, "VmData:");
    for (intptr_t done = 0; done < SHORT_THREADS; done += AT_ONCE) {
        pthread_t threads[AT_ONCE];
        for (int i = 0; i < AT_ONCE; i++) {
            REQUIRE(pthread_create(threads + i, &small, log_number, (void *)(done + i)) == 0);
        }
        for (int i = 0; i < AT_ONCE; i++) {
            pthread_join(threads[i], NULL);
        }
    }
    /* In KiB: two for each thread would be too much. */
    REQUIRE(INSTRUMENTED || status_field(0, "VmData:") - before < 128 << 10);
}

START_TEST(short_lived_threads_take_bounded_memory_and_lose_no_line)
{
    static bool seen[SHORT_THREADS];
    long count = 0;
    run(run_short_threads);
    for (const char *end = log_text(LOG_FILE); (end = strchr(end, '\n')); end++, count++) {
        const char *digits = end;
        while (digits[-1] != '=') {
            digits--;
        }
        const unsigned long number = strtoul(digits, NULL, 10);
        if (number >= SHORT_THREADS || seen[number]) {
            ck_abort_msg("thread %lu has two lines", number);
        }
        seen[number] = true;
    }
    ck_assert_int_eq(count, SHORT_THREADS);
    MEMORY_WAS_MEASURED
}

enum { LARGEST = 1100 << 10 };

/* Every size near the limits, in steps of a record's alignment, and then more than two rings. */
static size_t next_size(size_t size)
{
    const bool near_limit = size < 64 || (size > 32000 && size < 33000);
    return size + (near_limit ? 8 : size < 50000 ? 97 : 99991);
}

/* Tens of laps of the ring, each ending at another offset. */
static void log_every_size(void)
{
    static char text[LARGEST + 1];
    memset(text, 'x', LARGEST);
    for (size_t size = 0; size < LARGEST; size = next_size(size)) {
        const char *half = text + LARGEST - size / 2, *again = half;
        PARAMLOG(size, half, again);
    }
}

START_TEST(a_record_of_any_size_is_whole_or_marked_as_cut)
{
    ck_assert_int_eq(setenv("PARAMLOG_RECORDER_SIZE", "128M", 1), 0);
    run(log_every_size);
    const char *line = log_text(LOG_FILE), *const last = line + strlen(line);
    for (size_t size = 0; size < LARGEST; size = next_size(size)) {
        const char *end = memchr(line, '\n', (size_t)(last - line));
        ck_assert(end && end - line < 32768);
        const char *values = memmem(line, (size_t)(end - line), " size=", 6);
        ck_assert(values && strtoul(values + 6, NULL, 10) == size);
        size_t letters = 0;
        for (; values < end; values++) {
            letters += *values == 'x';
        }
        const bool marked = memcmp(end - 15, " truncated=true", 15) == 0;
        ck_assert_msg(marked ? size > 32000 : letters == size / 2 * 2, "size %zu", size);
        line = end + 1;
    }
    ck_assert(line == last);
}

static int64_t now_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static off_t log_size(void)
{
    struct stat status;
    return stat(LOG_FILE, &status) == 0 ? status.st_size : 0;
}

/* Wake-ups are counted, not timed: two a second cost far less than 0.1% of a core. The posix back
 * end cannot sleep until it is woken, and looks a hundred times a second. */
#ifdef PARAMLOG_BACKEND_POSIX
enum { FIRST_NAPS = 400, IDLE_NAP_NS = 10000000 };
#else
enum { FIRST_NAPS = 40, IDLE_NAP_NS = 500000000 };
#endif

static long writer_naps(void)
{
    return status_field(writer_tid(), "\nvoluntary_ctxt_switches:");
}

static void go_idle(void)
{
    const int64_t start = now_ns(CLOCK_MONOTONIC);
    const long threads = status_field(0, "Threads:");
    PARAMLOG_AT(PARAMLOG_DEBUG, threads);
    REQUIRE(paramlog_set("level", "info") == 0 && status_field(0, "Threads:") == threads);
    log_lines(0, 1);
    if (!mode_is("async")) {
        REQUIRE(status_field(0, "Threads:") == threads);
        return;
    }
    AWAIT(log_size() > 0 && writer_tid())
    /* Under an emulator, the writer waits dozens of times before its first line is out. */
    const long emulated_start = EMULATED ? writer_naps() : 0;
    nap(1500000);
    const long naps = writer_naps() - emulated_start;
    REQUIRE(naps > 0 && naps < FIRST_NAPS + (now_ns(CLOCK_MONOTONIC) - start) / IDLE_NAP_NS);
    /* A busy machine gets more tries. A writer that no one woke would be late in each. */
    bool prompt = false;
    for (int tries = 0; tries < 30 && !prompt; tries++) {
        const off_t before = log_size();
        log_lines(0, 1);
        const int64_t returned = now_ns(CLOCK_MONOTONIC);
        AWAIT(log_size() > before)
        prompt = tries > 0 && now_ns(CLOCK_MONOTONIC) - returned < 50000000;
        nap(prompt ? 0 : 400000);
    }
    REQUIRE(prompt);
}

START_TEST(no_thread_comes_before_a_line_needs_one_and_it_sleeps_when_idle)
{
    run(go_idle);
    expect_all_lines(LOG_FILE);
}

static void log_times(void)
{
    for (int i = 0; i < 3000; i++) {
        const int64_t before = now_ns(CLOCK_REALTIME);
        PARAMLOG(before);
        if (i % 10 == 0) {
            nap(i % 1000 ? 300 : 40000);
        }
    }
}

/* The kernel cannot be asked whether the counter is fit, so it is not used. */
static void log_times_without_counter(void)
{
    struct rlimit files;
    REQUIRE(getrlimit(RLIMIT_NOFILE, &files) == 0 &&
            setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, files.rlim_max}) == 0);
    REQUIRE(paramlog_set("level", "info") == 0 && setrlimit(RLIMIT_NOFILE, &files) == 0);
    log_times();
}

/* Each time lies between the system's before its call, and before the next. */
static void expect_times(int64_t tolerance)
{
    int64_t previous = 0;
    int count = 0;
    for (const char *line = log_text(LOG_FILE); *line; line = strchr(line, '\n') + 1, count++) {
        struct tm date = {0};
        const char *rest = strptime(line, "ts=%Y-%m-%dT%H:%M:%S.", &date);
        ck_assert_ptr_nonnull(rest);
        const int64_t time = (int64_t)timegm(&date) * 1000000000 + strtol(rest, NULL, 10);
        const int64_t before = strtoll(strstr(line, " before=") + 8, NULL, 10);
        ck_assert_msg(time > previous && time >= before - tolerance &&
                          previous <= before + tolerance,
                      "%.200s", line);
        previous = time;
    }
    ck_assert_int_eq(count, 3000);
}

START_TEST(time_stays_within_a_millisecond_and_never_goes_back)
{
    run(log_times);
    expect_times(1000000);
}

START_TEST(without_a_fit_counter_time_is_the_systems)
{
    run(log_times_without_counter);
    expect_times(0);
}

MODED_SUITE("producers", {a_producer_stopped_in_mid_record_holds_up_no_other, EVERY_MODE},
            {a_steady_producer_makes_no_system_call_unless_it_writes, EVERY_MODE},
            {a_call_inside_a_printer_is_a_counted_drop, EVERY_MODE},
            {a_call_inside_a_callback_is_a_counted_drop, WRITING_MODES},
            {a_fork_inside_a_printer_finishes_the_line_in_both_processes, WRITING_MODES},
            {a_call_in_a_handler_is_a_whole_line_or_a_counted_drop, EVERY_MODE},
            {the_writer_takes_none_of_the_hosts_signals, "async"},
            {the_writer_takes_neither_the_core_nor_the_priority_of_its_starter, "async"},
            {short_lived_threads_take_bounded_memory_and_lose_no_line, EVERY_MODE},
            {a_record_of_any_size_is_whole_or_marked_as_cut, EVERY_MODE},
            {no_thread_comes_before_a_line_needs_one_and_it_sleeps_when_idle, EVERY_MODE},
            {time_stays_within_a_millisecond_and_never_goes_back, EVERY_MODE},
            {without_a_fit_counter_time_is_the_systems, EVERY_MODE})
