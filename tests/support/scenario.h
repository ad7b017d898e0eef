/* A test runs a scenario in a process of its own, and compares the log with the calls that
 * returned. The test's own process never logs, so each scenario meets a library that has not yet
 * started. */
#ifndef TESTS_SUPPORT_SCENARIO_H
#define TESTS_SUPPORT_SCENARIO_H

#include "support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <paramlog.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#define ON_GLIBC 1
#else
#define ON_GLIBC 0
#endif

/* local.am gives this its full path. */
#ifndef BUILD_DIRECTORY
#define BUILD_DIRECTORY "."
#endif
#define TOOL BUILD_DIRECTORY "/paramlog"
#define PLUGINS BUILD_DIRECTORY "/tests/runtime/.libs"

/* A test runs once in each mode that it names. A mode is also a Check case: CK_RUN_CASE=async. */
#define WRITING_MODES "sync async"
#define EVERY_MODE WRITING_MODES " recorder"
struct moded_test {
    const TTest *test;
    const char *modes;
};
Suite *moded_suite(const char *name, const struct moded_test *tests);
#define MODED_SUITE(name, ...)                                                                     \
    Suite *test_suite(void)                                                                        \
    {                                                                                              \
        const struct moded_test tests[] = {__VA_ARGS__, {NULL, NULL}};                             \
        return moded_suite(name, tests);                                                           \
    }
bool mode_is(const char *mode);

/* Ends the test as skipped, unless the condition holds. */
#define SKIP_UNLESS(condition, why)                                                                \
    if (!(condition)) {                                                                            \
        count_as_skipped(why);                                                                     \
        return;                                                                                    \
    }

/* Ends a test whose scenario leaves out its bound on memory in an instrumented build. */
#define MEMORY_WAS_MEASURED SKIP_UNLESS(!INSTRUMENTED, "a plain build for its bound on memory")

/* A source is a sequence of numbered lines, which one thread at a time adds to. */
enum { SOURCES = 64 };
struct shared {
    atomic_long begun[SOURCES], returned[SOURCES];
    atomic_int pid[SOURCES], tid[SOURCES]; /* a tid of 0 is not checked */
    atomic_int step;                       /* for a test and its scenario to take turns */
};
extern struct shared *shared;

/* For scenarios. A sanitizer's report or a failed REQUIRE gives a status that no test expects. */
#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
_Noreturn void give_up(const char *condition, const char *file, int line);
void log_padded(int source, const char *padding);
void log_lines(int source, long count);
/* Starts threads that log to `count` sources from `first` without end; returns once each has. */
void start_load(int first, int count);
pthread_t start_thread(void *(*body)(void *), intptr_t argument);
void nap(long microseconds);
#define AWAIT(condition)                                                                           \
    while (!(condition)) {                                                                         \
        nap(500);                                                                                  \
    }
/* The id of the thread named "paramlog", or 0. */
int writer_tid(void);
/* A number from /proc/self/status, or from a thread's if `tid` is not 0. */
long status_field(int tid, const char *name);

/* For tests. The scenario's stderr is ERROR_FILE, and if it returns, the process calls exit(0). */
#define ERROR_FILE "stderr.txt"
pid_t start(void (*scenario)(void));
/* `end` is an exit status, or minus a signal. Gives the status from waitpid. */
int expect_end(pid_t pid, int end);
/* Starts it, and expects success. */
void run(void (*scenario)(void));
/* Copies from a descriptor to a file until the end of the input. */
void copy_to_file(int fd, const char *path);

struct tally {
    long lines[SOURCES], total;
    long missing; /* numbers that a source skipped */
    long dropped; /* as the log and the warnings count them */
    long warnings;
    long cut;        /* lines that are not whole, other than the next */
    bool cut_ending; /* the text ends inside a line */
};
/* Fails on a repeated or misplaced line, and on a wrong pid or tid. */
struct tally tally_text(const char *text);
/* What the mode has left at this path, as text. For a recorder, that takes in the files of those
 * that found the path in use, and the first file's count of drops comes as a warning. */
const char *log_text(const char *path);
/* Every call that returned has its line, once, whole and in order, and nothing else was said. */
struct tally expect_all_lines(const char *path);
long total_returned(void);

#endif
