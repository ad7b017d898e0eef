/* What must still hold once sites write their own records. */
#if defined(__x86_64__) || defined(__aarch64__)
#define PARAMLOG_INLINE_ 1
#endif

#include "support/scenario.h"

#include <paramlog/detail/inline/cursor.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#if ON_GLIBC
#include <ucontext.h>
#endif

#define MILLISECOND 1000000
#define NO_COUNTER 7 /* a value of shared->step */

static long long system_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (long long)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Calls `log` until it takes the inline path, for which the library must first measure the counter.
 * Ends the scenario if that never happens. */
static void until_inline(void (*log)(void))
{
    const uint64_t before = paramlog_cursor_.records;
    for (const time_t start = time(NULL); paramlog_cursor_.records == before; nap(100)) {
        if (time(NULL) > start + 3) {
            REQUIRE(before == 0);
            shared->step = NO_COUNTER;
            exit(0);
        }
        log();
    }
}

#define RUN_OR_SKIP(scenario)                                                                      \
    run(scenario);                                                                                 \
    SKIP_UNLESS(shared->step != NO_COUNTER, "the processor's counter")

static long long number_in(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found ? strtoll(found + strlen(key), NULL, 10) : -1;
}

/* Copies the next line of `*text`, so that no search runs on into the others. */
static const char *next_line(const char **text)
{
    static char line[400];
    size_t length = 0;
    for (; **text && **text != '\n'; ++*text) {
        line[length] = **text;
        length += length + 1 < sizeof line;
    }
    line[length] = '\0';
    *text += **text == '\n';
    return length ? line : NULL;
}

static long long time_of(const char *line)
{
    struct tm date = {0};
    const char *fraction = strptime(line, "ts=%Y-%m-%dT%H:%M:%S.", &date);
    return fraction ? (long long)timegm(&date) * 1000000000 + strtoll(fraction, NULL, 10) : -1;
}

static void log_the_time(void)
{
    const long long before = system_ns();
    PARAMLOG(before);
    PARAMLOG(before); /* so soon after that the counter may not have moved */
}

static void log_times_and_die(void)
{
    until_inline(log_the_time);
    for (const long long start = system_ns(); system_ns() < start + 120LL * MILLISECOND; nap(20)) {
        log_the_time();
    }
    until_inline(log_the_time);
    paramlog_flush();
    raise(SIGKILL);
}

START_TEST(times_are_true_and_rise_even_in_a_dead_process)
{
    int status;
    ck_assert_int_gt(waitpid(start(log_times_and_die), &status, 0), 0);
    SKIP_UNLESS(shared->step != NO_COUNTER, "the processor's counter")
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    const char *text = log_text(LOG_FILE);
    long long last_time = 0, last_before = 0, count = 0;
    for (const char *line; (line = next_line(&text)); count++) {
        const long long time = time_of(line), before = number_in(line, " before=");
        if (time <= last_time || time < before - MILLISECOND ||
            (before != last_before && last_time > before + MILLISECOND)) {
            ck_abort_msg("after %lld: %s", last_time, line);
        }
        last_time = time;
        last_before = before;
    }
    ck_assert_int_gt(count, 10);
    ck_assert_int_lt(last_time, system_ns() + MILLISECOND);
}
END_TEST

static long long steady_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (long long)now.tv_sec * 1000000000 + now.tv_nsec;
}

static long long time_a_wait(long long wanted)
{
    const long long start = steady_ns();
    long long waited = 0;
    while (waited < wanted) {
        waited = steady_ns() - start;
    }
    return waited;
}

/* Each kind of exit is followed by a line that says how long its scope took at least and at most.
 */
static void time_scopes(long long wanted)
{
    long long start = steady_ns(), least;
    {
        PARAMLOG_SCOPE(wanted);
        least = time_a_wait(wanted);
    }
    PARAMLOG(least, PARAMLOG_NAMED("most", steady_ns() - start));
    start = steady_ns();
    least = PARAMLOG_CALL(time_a_wait, wanted);
    PARAMLOG(least, PARAMLOG_NAMED("most", steady_ns() - start));
    start = steady_ns();
    {
        PARAMLOG_SCOPE(wanted, PARAMLOG_OUT(least));
        least = time_a_wait(wanted);
    }
    PARAMLOG(least, PARAMLOG_NAMED("most", steady_ns() - start));
}

static void time_empty_scopes(void)
{
    time_scopes(0);
}

/* The longest outlasts the time for which a cursor knows the counter's rate. */
static void time_short_and_long_scopes(void)
{
    const long long waits[] = {0, 300, 20000, 3LL * MILLISECOND, 0, 20LL * MILLISECOND};
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        until_inline(time_empty_scopes);
        PARAMLOG_SCOPE();
        time_scopes(waits[i]);
    }
}

START_TEST(durations_agree_with_the_steady_clock)
{
    RUN_OR_SKIP(time_short_and_long_scopes)
    const char *text = log_text(LOG_FILE);
    const long long error = EMULATED ? 1200 : 200; /* QEMU's counter moves once a microsecond. */
    long long id = -1, depth = -1, duration = -1, result = -1, count = 0;
    for (const char *line; (line = next_line(&text));) {
        const long long least = number_in(line, " least="), most = number_in(line, " most=");
        if (strstr(line, " event=enter") && strstr(line, " wanted=")) {
            ck_assert_int_gt(number_in(line, " span_id="), id);
            id = number_in(line, " span_id=");
            depth = number_in(line, " span_depth=");
            ck_assert(depth == 1 || (depth == 0 && number_in(line, " wanted=") == 0));
        } else if (number_in(line, " span_id=") == id && id != -1) {
            ck_assert_int_eq(number_in(line, " span_depth="), depth);
            duration = number_in(line, " duration_ns=");
            result = number_in(line, " result=");
        } else if (most != -1) {
            ck_assert(result == -1 || result == least);
            ck_assert_int_ge(duration, least > error ? least - least / 200 - error : 0);
            ck_assert_int_le(duration, most + most / 200 + error);
            duration = -1;
            count++;
        }
    }
    ck_assert_int_ge(count, 36);
}
END_TEST

enum { TURNS = 20000 };
static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;

static void take_turn(void)
{
    pthread_mutex_lock(&turn_lock);
    const long turn = shared->begun[0]++, thread = syscall(SYS_gettid);
    PARAMLOG(turn, thread);
    pthread_mutex_unlock(&turn_lock);
}

static void *take_turns(void *unused)
{
    until_inline(take_turn);
    for (int i = 0; i < TURNS; i++) {
        take_turn();
    }
    return unused;
}

/* The second and the third thread share a lane, one after the other. */
static void log_under_a_lock(void)
{
    until_inline(take_turn);
    for (int i = 0; i < 2; i++) {
        const pthread_t other = start_thread(take_turns, 0);
        take_turns(NULL);
        pthread_join(other, NULL);
    }
}

/* Only lines of one time may change places. A slow counter gives those, as qemu's does. */
static void expect_turns_in_order(const char *path)
{
    const char *text = log_text(path);
    const long turns = shared->begun[0];
    long long *time_of_place = calloc((size_t)turns, sizeof *time_of_place);
    long long *time_of_turn = calloc((size_t)turns, sizeof *time_of_turn);
    long count = 0;
    for (const char *line; (line = next_line(&text)); count++) {
        const long long turn = number_in(line, " turn=");
        if (count >= turns || turn >= turns ||
            number_in(line, " tid=") != number_in(line, " thread=")) {
            ck_abort_msg("line %ld: %s", count, line);
        }
        time_of_place[count] = time_of_turn[turn] = time_of(line);
    }
    ck_assert_int_eq(count, turns);
    for (long turn = 0; turn < turns; turn++) {
        if (time_of_place[turn] != time_of_turn[turn]) {
            ck_abort_msg("turn %ld is out of place", turn);
        }
    }
    free(time_of_place);
    free(time_of_turn);
}

START_TEST(lines_keep_their_thread_and_the_order_of_the_hosts_lock)
{
    RUN_OR_SKIP(log_under_a_lock)
    expect_turns_in_order(LOG_FILE);
}
END_TEST

static void change_output(void)
{
    until_inline(take_turn);
    until_inline(take_turn);
    shared->begun[0] = 0;
    REQUIRE(paramlog_set("output", "second") == 0);
    until_inline(take_turn);
}

START_TEST(a_change_of_output_holds_from_the_next_line)
{
    RUN_OR_SKIP(change_output)
    expect_turns_in_order("second");
}
END_TEST

/* With overflow=drop, a child stays in async mode. */
static void log_in_a_child(void)
{
    REQUIRE(paramlog_set("overflow", "drop") == 0 && paramlog_set("output", "%p.log") == 0);
    until_inline(take_turn);
    const pid_t child = fork();
    if (child == 0) {
        shared->pid[0] = getpid();
        shared->begun[0] = 0;
        until_inline(take_turn);
        exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

START_TEST(a_forked_child_has_its_own_lines)
{
    SKIP_UNLESS(!UNDER_TSAN && !EMULATED, "a thread in a forked child")
    RUN_OR_SKIP(log_in_a_child)
    char path[32];
    snprintf(path, sizeof path, "%d.log", shared->pid[0]);
    expect_turns_in_order(path);
}
END_TEST

static const char *string = "fine";

static void log_string(void)
{
    PARAMLOG(string);
}

static void start_checking(void)
{
    until_inline(log_string);
    REQUIRE(paramlog_set("pointers", "check") == 0);
    string = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 3; i++) {
        log_string();
    }
}

START_TEST(checked_pointers_end_the_inline_path)
{
    RUN_OR_SKIP(start_checking)
    ck_assert_ptr_nonnull(strstr(log_text(LOG_FILE), " string=\"<unreadable 0x"));
}
END_TEST

enum { LONG_TEXT = 3000, LONG_SCOPES = 400 };

/* A scope has no code of its own, so the library writes it at the cursor. */
static void log_long_scope(void)
{
    static char text[LONG_TEXT + 1];
    const char *const whole = memset(text, 'x', LONG_TEXT);
    const long turn = shared->begun[0]++;
    PARAMLOG_SCOPE(whole, turn);
}

static void log_long_scopes(void)
{
    until_inline(take_turn);
    shared->begun[0] = 0;
    for (int i = 0; i < LONG_SCOPES; i++) {
        until_inline(log_long_scope);
    }
}

START_TEST(no_value_is_cut_where_the_cursors_room_ends)
{
    RUN_OR_SKIP(log_long_scopes)
    long turn = 0;
    for (const char *at = log_text(LOG_FILE); (at = strstr(at, " whole=")); turn++) {
        at += strlen(" whole=");
        ck_assert_uint_eq(strspn(at, "x"), LONG_TEXT);
        ck_assert_int_eq(strncmp(at + LONG_TEXT, " turn=", strlen(" turn=")), 0);
        ck_assert_int_eq(number_in(at, " turn="), turn);
    }
    ck_assert_int_eq(turn, shared->begun[0]);
}
END_TEST

#if ON_GLIBC
static ucontext_t fiber, carrier;

/* One function, so that a compiler could keep the first thread's cursor for the second. */
static void log_in_fiber(void)
{
    for (;;) {
        const long turn = shared->begun[0]++, thread = syscall(SYS_gettid);
        PARAMLOG(turn, thread);
        swapcontext(&fiber, &carrier);
    }
}

static void resume_fiber(void)
{
    swapcontext(&carrier, &fiber);
}

static void *carry_fiber(void *unused)
{
    until_inline(resume_fiber);
    return unused;
}

static void move_a_fiber(void)
{
    static char stack[256 << 10];
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&fiber, log_in_fiber, 0);
    carry_fiber(NULL);
    pthread_join(start_thread(carry_fiber, 0), NULL);
    carry_fiber(NULL);
}
#endif

START_TEST(a_fiber_logs_as_the_thread_that_runs_it)
{
    SKIP_UNLESS(ON_GLIBC && !SANITIZED, "swapcontext, and a build without sanitizers")
#if ON_GLIBC
    RUN_OR_SKIP(move_a_fiber)
    ck_assert_int_ne(shared->begun[0], 0);
    expect_turns_in_order(LOG_FILE);
#endif
}
END_TEST

#define QUEUED_MODES "async recorder"
MODED_SUITE("inline path", {times_are_true_and_rise_even_in_a_dead_process, QUEUED_MODES},
            {durations_agree_with_the_steady_clock, QUEUED_MODES},
            {lines_keep_their_thread_and_the_order_of_the_hosts_lock, QUEUED_MODES},
            {a_change_of_output_holds_from_the_next_line, QUEUED_MODES},
            {a_forked_child_has_its_own_lines, QUEUED_MODES},
            {checked_pointers_end_the_inline_path, QUEUED_MODES},
            {no_value_is_cut_where_the_cursors_room_ends, QUEUED_MODES},
            {a_fiber_logs_as_the_thread_that_runs_it, QUEUED_MODES})
