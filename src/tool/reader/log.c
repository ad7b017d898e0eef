#include "tool/reader/log.h"

#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/progress.h"
#include "tool/reader/lines.h"
#include "tool/reader/parser.h"
#include "tool/reader/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLLOW_EVERY_MS 50

struct tally {
    uint64_t count, first_line;
};

struct input {
    const char *path; /* NULL for standard input */
    const char *name;
    enum { UNOPENED, READING, HOLDING_RECORD, FINISHED } state;
    struct plg_lines lines;
    struct plg_parser parser;
    uint64_t records;
    struct tally other, damaged, unreadable, withheld;
    bool looks_pretty;
};

struct plg_log {
    struct input *inputs;
    size_t count, first_unfinished;
    unsigned flags;
    bool failed;
};

struct plg_log *plg_log_open(char *const *paths, int count, unsigned flags)
{
    struct plg_log *log = plg_cli_resize(NULL, 1, sizeof *log);
    *log = (struct plg_log){.count = count > 0 ? (size_t)count : 1, .flags = flags};
    log->inputs = plg_cli_resize(NULL, log->count, sizeof *log->inputs);
    for (size_t i = 0; i < log->count; i++) {
        const char *path = count > 0 && strcmp(paths[i], "-") != 0 ? paths[i] : NULL;
        struct plg_file_facts facts;
        log->inputs[i] = (struct input){.path = path, .name = path ? path : "standard input"};
        log->inputs[i].parser.builder.record =
            (struct plg_log_record){.file = log->inputs[i].name, .file_index = i};
        if (plg_tool_look_up(path, &facts) && facts.regular) {
            plg_expect_bytes(facts.size);
        }
    }
    /* A merge holds every file open, and a job can have thousands of ranks. */
    if (flags) {
        plg_tool_allow_many_inputs();
    }
    return log;
}

/* What to do about a file that is known by its first bytes, or NULL. */
static const char *advice_on_format(const struct plg_lines *lines)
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

static void report_tally(const struct input *in, struct tally tally, const char *one,
                         const char *many)
{
    if (tally.count) {
        plg_cli_warn("%s: passed over %" PRIu64 " %s (%sline %" PRIu64 ")", in->name, tally.count,
                     tally.count == 1 ? one : many, tally.count == 1 ? "" : "first at ",
                     tally.first_line);
    }
}

static void add_to_tally(struct tally *tally, const struct input *in, bool applies)
{
    tally->first_line = tally->count ? tally->first_line : in->lines.number;
    tally->count += applies;
}

static void finish_input(struct plg_log *log, struct input *in)
{
    plg_hide_progress();
    fflush(stdout);
    add_to_tally(&in->damaged, in, plg_has_unfinished_line(&in->parser));
    report_tally(in, in->damaged, "record that is cut or damaged",
                 "records that are cut or damaged");
    report_tally(in, in->withheld, "long message that journalctl left out: give it --all",
                 "long messages that journalctl left out: give it --all");
    if (in->records) {
        report_tally(in, in->other, "line of other output", "lines of other output");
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
        plg_close_lines(&in->lines);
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
        add_to_tally(&in->other, in, found & PLG_FOUND_OTHER);
        add_to_tally(&in->damaged, in, found & PLG_FOUND_DAMAGE);
        add_to_tally(&in->unreadable, in, found & PLG_FOUND_UNREADABLE);
        add_to_tally(&in->withheld, in, found & PLG_FOUND_WITHHELD);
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
        plg_open_lines(&in->lines, in->path, log->flags & PLG_LOG_FOLLOW);
        in->state = READING;
    }
    while (in->state == READING) {
        struct plg_slice line;
        const enum plg_line_status status = plg_next_line(&in->lines, &line);
        if (status == PLG_ENDED || (in->lines.number <= 1 && advice_on_format(&in->lines))) {
            finish_input(log, in);
            release_input(in);
        } else if (status == PLG_WAITING) {
            return;
        } else {
            take_line(in, line);
        }
    }
}

/* The input whose record comes next, of those that have one. */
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
    return &in->parser.builder.record;
}

bool plg_log_close(struct plg_log *log)
{
    const bool sound = !log->failed;
    plg_hide_progress();
    for (size_t i = 0; i < log->count; i++) {
        release_input(log->inputs + i);
    }
    free(log->inputs);
    free(log);
    return sound;
}
