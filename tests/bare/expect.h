/* The tests of the runtime for bare metal run where Check cannot. Each prints "passed" at its end,
 * and a line for each expectation that fails. */
#ifndef TESTS_BARE_EXPECT_H
#define TESTS_BARE_EXPECT_H

#include <paramlog.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static char kept[8192]; /* the lines since the last look, each with a newline */
static bool has_failed;

static inline void keep_line(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user;
    (void)level;
    const size_t used = strlen(kept);
    has_failed |= strlen(line) != length || used + length + 2 > sizeof kept;
    snprintf(kept + used, sizeof kept - used, "%s\n", line);
}

static inline void expect_at(int line, bool holds, const char *what)
{
    if (!holds) {
        printf("FAIL: line %d: %s\n%s", line, what, kept);
        has_failed = true;
    }
}
#define EXPECT(condition) expect_at(__LINE__, condition, #condition)

static inline bool has(const char *part)
{
    return strstr(kept, part) != NULL;
}

/* There are as many new lines as `endings`, and each has its own. */
static inline void expect_lines_at(int line, const char *const *endings)
{
    const char *start = kept;
    for (const char *end; *endings && (end = strchr(start, '\n')); start = end + 1, endings++) {
        const size_t length = strlen(*endings);
        expect_at(line, (size_t)(end - start) >= length && !memcmp(end - length, *endings, length),
                  *endings);
    }
    expect_at(line, !*endings && !*start, "the number of lines");
    kept[0] = '\0';
}
#define EXPECT_LINES(...) expect_lines_at(__LINE__, (const char *const[]){__VA_ARGS__, NULL})
#define EXPECT_NO_LINE() EXPECT_LINES(NULL)

static inline int verdict(void)
{
    puts(has_failed ? "FAIL" : "passed");
    fflush(stdout);
    return has_failed;
}

#endif
