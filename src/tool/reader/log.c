#include "tool/reader/log.h"

#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/callers.h"
#include "tool/reader/parser.h"
#include "tool/reader/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- The lines of one file or pipe are read in a fixed amount of memory. */

struct line_reader {
    const char *path; /* NULL for standard input */
    int input;
    bool regular, follow;
    bool at_end;
    int error; /* the errno that ended it */
    char *buffer;
    size_t start, searched, end;
    uint64_t offset; /* of the next read */
    char magic[8];   /* the first bytes */

    /* These describe the line that was returned last. */
    uint64_t number;
    bool ended;    /* by a newline */
    bool too_long; /* so only its end was given */
};

enum line_status { READY, WAITING, ENDED };

/* This is small enough to stay in the cache. */
#define READ_SIZE ((size_t)128 << 10)
#define BUFFER_SIZE (PLG_INPUT_LINE_MAX + 1)

/* A failure sets `error`, and gives no lines. */
static void open_lines(struct line_reader *l, const char *path, bool follow)
{
    struct plg_file_status facts;
    *l = (struct line_reader){.path = path, .follow = follow, .ended = true};
    l->buffer = plg_cli_resize(NULL, BUFFER_SIZE, 1);
    l->input = plg_tool_open_input(path);
    if (l->input < 0 || !plg_tool_stat_input(l->input, &facts)) {
        l->error = errno;
        l->at_end = true;
    } else {
        l->regular = facts.regular;
    }
}

static void close_lines(struct line_reader *l)
{
    if (l->input >= 0) {
        plg_tool_close_input(l->input);
    }
    free(l->buffer);
    l->buffer = NULL;
}

/* Goes back to the start if the file was emptied, or if rotation put another at its path. */
static bool reopen_if_rotated(struct line_reader *l)
{
    struct plg_file_status ours, named;
    if (!plg_tool_stat_input(l->input, &ours) || ours.size > l->offset) {
        return false;
    }
    if (ours.size < l->offset) {
        plg_tool_rewind(l->input);
    } else {
        /* Until the new file has something, the writer may still be using the old one. */
        const bool replaced = l->path && plg_tool_stat(l->path, &named) && named.size > 0 &&
                              !plg_is_same_file(&named, &ours);
        const int input = replaced ? plg_tool_open_input(l->path) : -1;
        if (input < 0) {
            return false;
        }
        plg_tool_close_input(l->input);
        l->input = input;
    }
    l->offset = 0;
    return true;
}

/* Moves the unfinished line to the front. If it fills the buffer, only its end is kept, since a
 * record can follow a long progress display, or the hole that logrotate's copytruncate leaves. */
static void make_room(struct line_reader *l)
{
    if (l->end - l->start == BUFFER_SIZE) {
        l->start = BUFFER_SIZE / 2;
        l->too_long = true;
    }
    memmove(l->buffer, l->buffer + l->start, l->end - l->start);
    l->end -= l->start;
    l->searched = l->end;
    l->start = 0;
}

/* Returns false if no input is available yet. */
static bool read_more(struct line_reader *l)
{
    make_room(l);
    if (!l->regular && !plg_tool_input_is_ready(l->input)) {
        /* Whoever reads our output must not wait for the writer of our input. */
        plg_hide_progress();
        fflush(stdout);
        if (l->follow) {
            return false;
        }
    }
    const size_t room = BUFFER_SIZE - l->end;
    const ptrdiff_t count =
        plg_tool_read(l->input, l->buffer + l->end, room < READ_SIZE ? room : READ_SIZE);
    if (count == 0 && l->follow && l->regular) {
        return reopen_if_rotated(l);
    }
    if (count <= 0) {
        l->at_end = true;
        l->error = count < 0 ? errno : 0;
        return true;
    }
    for (size_t i = 0; i < (size_t)count && l->offset + i < sizeof l->magic; i++) {
        l->magic[l->offset + i] = l->buffer[l->end + i];
    }
    l->end += (size_t)count;
    l->offset += (uint64_t)count;
    if (!l->follow) {
        plg_count_bytes((uint64_t)count);
    }
    return true;
}

/* Returns WAITING only when following the input. The line lasts until the next call. */
static enum line_status next_line(struct line_reader *l, struct plg_slice *line)
{
    l->too_long &= !l->ended;
    l->ended = false;
    const char *newline;
    while (!(newline = memchr(l->buffer + l->searched, '\n', l->end - l->searched)) && !l->at_end) {
        if (!read_more(l)) {
            return WAITING;
        }
    }
    if (!newline && l->start == l->end) {
        return ENDED;
    }
    const size_t end = newline ? (size_t)(newline - l->buffer) : l->end;
    *line = (struct plg_slice){l->buffer + l->start, end - l->start};
    l->ended = newline != NULL;
    l->searched = l->start = end + l->ended;
    l->number++;
    return READY;
}

/* --- Several inputs make one stream of records. */

#define FOLLOW_EVERY_MS 50

struct line_count {
    uint64_t count, first_line;
};

struct input {
    const char *path; /* NULL for standard input */
    const char *name;
    enum { UNOPENED, READING, HOLDING_RECORD, FINISHED } state;
    struct line_reader lines;
    struct plg_parser parser;
    uint64_t records;
    struct line_count other, damaged, unreadable, withheld;
    bool looks_pretty;
};

struct plg_log {
    struct input *inputs;
    size_t count, first_unfinished;
    unsigned flags;
    bool failed;
    struct plg_record_builder demangled;
};

struct plg_log *plg_log_open(char *const *paths, int count, unsigned flags)
{
    struct plg_log *log = plg_cli_resize(NULL, 1, sizeof *log);
    *log = (struct plg_log){.count = count > 0 ? (size_t)count : 1, .flags = flags};
    log->inputs = plg_cli_resize(NULL, log->count, sizeof *log->inputs);
    for (size_t i = 0; i < log->count; i++) {
        const char *path = count > 0 && strcmp(paths[i], "-") != 0 ? paths[i] : NULL;
        struct plg_file_status facts;
        log->inputs[i] = (struct input){.path = path, .name = path ? path : "standard input"};
        log->inputs[i].parser.builder.record =
            (struct plg_log_record){.file = log->inputs[i].name, .file_index = i};
        if (plg_tool_stat(path, &facts) && facts.regular) {
            plg_expect_bytes(facts.size);
        }
    }
    /* A merge holds every file open, and a job can have thousands of ranks. */
    if (flags) {
        plg_tool_allow_many_inputs();
    }
    return log;
}

/* Returns advice for a file whose first bytes show another format, or NULL. */
static const char *advice_on_format(const struct line_reader *lines)
{
    static const char *const formats[][2] = {
        {"PARAMREC", "is a flight recorder's file: pipe it through 'paramlog recover'"},
        {"\x1f\x8b", "is compressed: pipe it through 'gzip -dc'"},
        {"\x28\xb5\x2f\xfd", "is compressed: pipe it through 'zstd -dc'"},
        {"\3757zXZ", "is compressed: pipe it through 'xz -dc'"},
        {"\xff\xfe", "is UTF-16: pipe it through 'iconv -f UTF-16 -t UTF-8'"},
        {"\xfe\xff", "is UTF-16: pipe it through 'iconv -f UTF-16 -t UTF-8'"},
        {"LPKSHHRH", "is a journal: read it with 'journalctl --file'"}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (memcmp(lines->magic, formats[i][0], strlen(formats[i][0])) == 0) {
            return formats[i][1];
        }
    }
    return NULL;
}

static const char *why_no_records(const struct input *in)
{
    if (advice_on_format(&in->lines)) {
        return advice_on_format(&in->lines);
    }
    if (in->withheld.count) {
        return "has no record: run journalctl again with --all";
    }
    if (in->damaged.count) {
        return "has no whole record: each needs its own line, ended by LF or CRLF, with ts and its "
               "zone "
               "as in 2026-01-31T09:47:15Z, and pid and tid as integers";
    }
    if (!in->other.count) {
        return "is empty (was the program built with logging on?)";
    }
    return in->looks_pretty
               ? "is in the pretty format, which is for people: log logfmt or json"
               : "is not a paramlog log: no line has ts, level, pid, tid, func and caller";
}

static void report_skipped(const struct input *in, struct line_count line_count, const char *one,
                           const char *many)
{
    if (line_count.count) {
        plg_cli_warn("%s: passed over %" PRIu64 " %s (%sline %" PRIu64 ")", in->name,
                     line_count.count, line_count.count == 1 ? one : many,
                     line_count.count == 1 ? "" : "first at ", line_count.first_line);
    }
}

static void count_line(struct line_count *line_count, const struct input *in, bool applies)
{
    line_count->first_line = line_count->count ? line_count->first_line : in->lines.number;
    line_count->count += applies;
}

static void finish_input(struct plg_log *log, struct input *in)
{
    plg_hide_progress();
    fflush(stdout);
    count_line(&in->damaged, in, plg_has_unfinished_line(&in->parser));
    report_skipped(in, in->damaged, "record that is cut or damaged",
                   "records that are cut or damaged");
    report_skipped(in, in->withheld, "long message that journalctl left out: give it --all",
                   "long messages that journalctl left out: give it --all");
    if (in->records) {
        report_skipped(in, in->other, "line of other output", "lines of other output");
    }
    if (in->lines.error) {
        plg_cli_warn("%s: %s", in->name, strerror(in->lines.error));
    } else if (in->unreadable.count) {
        plg_cli_warn("%s:%" PRIu64 ": this build cannot read JSON: install yajl (Debian: "
                     "libyajl-dev), then configure and build paramlog again",
                     in->name, in->unreadable.first_line);
    } else if (!in->records) {
        plg_cli_warn("%s %s", in->name, why_no_records(in));
    }
    log->failed |= in->lines.error || in->unreadable.count || !in->records;
}

static void release_input(struct input *in)
{
    if (in->state != UNOPENED && in->state != FINISHED) {
        close_lines(&in->lines);
        plg_free_parser(&in->parser);
    }
    in->state = FINISHED;
}

static void take_line(struct input *in, struct plg_slice line)
{
    const unsigned found = plg_parse_line(&in->parser, line, in->lines.ended);
    if (in->lines.too_long) {
        plg_hide_progress();
        plg_cli_warn("%s:%" PRIu64 ": the line is over the limit of 1 MiB; only its end is read",
                     in->name, in->lines.number);
    }
    if (!in->lines.ended && found == PLG_FOUND_DAMAGE) {
        plg_hide_progress();
        plg_cli_warn("%s:%" PRIu64 ": the last record has no newline, so it may be cut", in->name,
                     in->lines.number);
    }
    if (found != PLG_FOUND_RECORD) {
        count_line(&in->other, in, found & PLG_FOUND_OTHER);
        count_line(&in->damaged, in, found & PLG_FOUND_DAMAGE);
        count_line(&in->unreadable, in, found & PLG_FOUND_UNREADABLE);
        count_line(&in->withheld, in, found & PLG_FOUND_WITHHELD);
    }
    if (found & PLG_FOUND_RECORD) {
        in->parser.builder.record.line_number = in->lines.number;
        in->records++;
        in->state = HOLDING_RECORD;
    } else if (!in->records && line.length && plg_is_digit(line.text[0])) {
        in->looks_pretty |=
            plg_contains(plg_from_first(line, " pid="), " tid=") && !plg_contains(line, "level=");
    }
}

/* Reads until the input holds a record, ends, or has nothing yet. */
static void advance(struct plg_log *log, struct input *in)
{
    if (in->state == UNOPENED) {
        open_lines(&in->lines, in->path, log->flags & PLG_LOG_FOLLOW);
        in->state = READING;
    }
    while (in->state == READING) {
        struct plg_slice line;
        const enum line_status status = next_line(&in->lines, &line);
        if (status == ENDED || (in->lines.number <= 1 && advice_on_format(&in->lines))) {
            finish_input(log, in);
            release_input(in);
        } else if (status == WAITING) {
            return;
        } else {
            take_line(in, line);
        }
    }
}

/* Returns the input whose record comes next, or NULL if none has a record ready. */
static struct input *choose_input(struct plg_log *log)
{
    struct input *best = NULL;
    for (size_t i = log->first_unfinished; i < log->count && (log->flags || !best); i++) {
        struct input *in = log->inputs + i;
        advance(log, in);
        log->first_unfinished += i == log->first_unfinished && in->state == FINISHED;
        if (in->state == HOLDING_RECORD &&
            (!best || in->parser.builder.record.time < best->parser.builder.record.time)) {
            best = in;
        }
    }
    return best;
}

const struct plg_log_record *plg_log_next(struct plg_log *log)
{
    struct input *in;
    while (!(in = choose_input(log))) {
        if (log->first_unfinished == log->count) {
            return NULL;
        }
        if (fflush(stdout) != 0) {
            plg_cli_exit(PLG_TROUBLE);
        }
        plg_tool_sleep(FOLLOW_EVERY_MS);
    }
    in->state = READING;
    return plg_demangle_caller(&log->demangled, &in->parser.builder.record);
}

bool plg_log_close(struct plg_log *log)
{
    const bool ok = !log->failed;
    plg_hide_progress();
    for (size_t i = 0; i < log->count; i++) {
        release_input(log->inputs + i);
    }
    plg_free_builder(&log->demangled);
    free(log->inputs);
    free(log);
    return ok;
}
