/* Reads the numbered lines back. */
#include "scenario.h"

static long number_after(const char *line, const char *key)
{
    const char *found = strstr(line, key);
    return found ? strtol(found + strlen(key), NULL, 10) : -1;
}

/* Check records each assertion that passes, which is too slow for every line. */
static void tally_line(struct tally *t, long *next, const char *line)
{
    const long source = number_after(line, " source="), n = number_after(line, " n=");
    const char *last = strrchr(line, ' ');
    const bool one_head = strncmp(line, "ts=", 3) == 0 && !strstr(line + 1, "ts=");
    const bool warning = strncmp(line, "paramlog: ", 10) == 0;
    t->warnings += warning;
    if ((warning || one_head) && number_after(line, " dropped=") > 0) {
        t->dropped += number_after(line, " dropped=");
    } else if (one_head && last && strcmp(last, " whole=true") == 0 && source >= 0 &&
               source < SOURCES) {
        if (n < next[source] || n >= shared->begun[source] ||
            number_after(line, " pid=") != shared->pid[source] ||
            (shared->tid[source] && number_after(line, " tid=") != shared->tid[source])) {
            ck_abort_msg("repeated, out of order or another thread's: %.300s", line);
        }
        t->missing += n - next[source];
        next[source] = n + 1;
        t->lines[source]++;
        t->total++;
    } else {
        t->cut += !warning && !(one_head && strstr(line, " msg=\"crashed while reading "));
    }
}

struct tally tally_text(const char *text)
{
    static char line[1 << 16];
    struct tally t = {.total = 0};
    long next[SOURCES] = {0};
    const char *const end = text + strlen(text);
    for (const char *stop; (stop = memchr(text, '\n', (size_t)(end - text))); text = stop + 1) {
        const size_t length = (size_t)(stop - text) < sizeof line ? (size_t)(stop - text) : 0;
        memcpy(line, text, length);
        line[length] = '\0';
        tally_line(&t, next, line);
    }
    t.cut_ending = text != end;
    return t;
}

long total_returned(void)
{
    long total = 0;
    for (int source = 0; source < SOURCES; source++) {
        total += shared->returned[source];
    }
    return total;
}

struct tally expect_all_lines(const char *path)
{
    const struct tally t = tally_text(log_text(path));
    bool unfinished = false;
    for (int source = 0; source < SOURCES; source++) {
        ck_assert_msg(t.lines[source] >= shared->returned[source], "source %d has %ld lines of %ld",
                      source, t.lines[source], (long)shared->returned[source]);
        unfinished |= shared->begun[source] > shared->returned[source];
    }
    ck_assert_int_eq(t.missing, 0);
    ck_assert_int_eq(t.dropped, 0);
    ck_assert_int_eq(t.cut, 0);
    /* The end of the process can cut short the write of a call that has not returned. */
    ck_assert(!t.cut_ending || unfinished);
    ck_assert_str_eq(file_text(ERROR_FILE), "");
    return t;
}
