/* What the Check programs share. Each test runs in a process of its own, in an empty directory. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <inttypes.h>

#ifdef PARAMLOG_BACKEND_POSIX
#define ON_LINUX_BACKEND 0
#else
#define ON_LINUX_BACKEND 1
#endif

#if defined(__SANITIZE_THREAD__)
#define UNDER_TSAN 1
#elif defined(__SANITIZE_ADDRESS__)
#define UNDER_ASAN 1
#elif defined(__has_feature)
#define UNDER_TSAN __has_feature(thread_sanitizer)
#define UNDER_ASAN __has_feature(address_sanitizer)
#endif
#ifndef UNDER_TSAN
#define UNDER_TSAN 0
#endif
#ifndef UNDER_ASAN
#define UNDER_ASAN 0
#endif
#define SANITIZED (UNDER_TSAN || UNDER_ASAN)
/* Under qemu-user, /proc counts the emulator's threads and memory too. */
#ifndef EMULATED
#define EMULATED 0
#endif
#define INSTRUMENTED (SANITIZED || EMULATED)

#ifdef _WIN32
#include "support/windows/posix.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Each program defines this. */
Suite *test_suite(void);

/* Check has no skips: call this, and return from the test. A suite with no pass is a skip. */
void count_as_skipped(const char *needs);

/* An empty case, whose tests each get their directory and LOG_FILE. */
TCase *case_of(const char *name);

/* A suite with one case that holds the tests given, up to a NULL. */
Suite *suite_of(const char *name, const TTest *const *tests);
#define SUITE(name, ...)                                                                           \
    Suite *test_suite(void)                                                                        \
    {                                                                                              \
        const TTest *const tests[] = {__VA_ARGS__, NULL};                                          \
        return suite_of(name, tests);                                                              \
    }

/* A test's lines go to this file unless it sets another output. */
#define LOG_FILE "test.log"

/* These return text that stays valid until the next call of any of them. */
const char *file_text(const char *path);
/* Flushes, and gives the lines written to LOG_FILE since the last call. */
const char *new_lines(void);
/* Expects one new logfmt line, and gives what follows its caller= field, without the newline. */
const char *new_fields(void);

/* An address in a line, as printf's format for a uintptr_t. The text of %p differs by system. */
#define ADDRESS_FORMAT "0x%" PRIxPTR

#define assert_logged(expected) ck_assert_str_eq(new_fields(), expected)
#define assert_nothing_logged() ck_assert_str_eq(new_lines(), "")

/* The next number of a seeded sequence (SplitMix64). */
uint64_t next_random(uint64_t *state);

#ifdef __cplusplus
}
#endif

#endif
