/* paramlog trace: the Trace Event Format's JSON, written as the log is read.
 *
 * Slices on a thread's track must nest, and only a scope's exit shows whether it does. So an entry
 * is held back until then; the format lets events come in any order. */
#include "os/tool.h"
#include "record/keys.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/commands.h"
#include "tool/output/print.h"
#include "tool/reader/log.h"
#include "tool/reader/record.h"
#include "tool/reader/scopes.h"
#include "tool/reader/signature.h"
#include "tool/reader/value.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* --- Values are written so that Perfetto's own JSON parser reads them correctly. */

/* Perfetto gathers the digits on each side of the point in an int64_t. */
#define DIGITS_MAX 18

static size_t longest_digits(struct plg_slice number)
{
    size_t longest = 0;
    for (size_t at = 0, length = 0; at < number.length; at++) {
        length = plg_is_digit(number.text[at]) ? length + 1 : 0;
        longest = length > longest ? length : longest;
    }
    return longest;
}

/* A number that Perfetto cannot hold becomes text, which it shows unchanged. */
static void append_number(struct plg_buffer *out, struct plg_slice value)
{
    int64_t integer;
    double real;
    if (plg_is_integer(value)) {
        (plg_integer_of(value, &integer) ? plg_append : plg_append_string)(out, value);
    } else if (!plg_number_of(value, &real) || !isnormal(real)) {
        /* Perfetto divides by a power of ten, which overflows for these. */
        plg_append_string(out, value);
    } else if (longest_digits(value) > DIGITS_MAX) {
        char text[32];
        snprintf(text, sizeof text, "%.16e", real);
        plg_append_text(out, text);
    } else {
        plg_append(out, value);
    }
}

/* This is a plg_scalar_writer. */
static void append_for_perfetto(struct plg_buffer *out, struct plg_slice value)
{
    if (plg_is_json_number(value)) {
        append_number(out, value);
    } else if (plg_equal(value, plg_slice_of("true")) || plg_equal(value, plg_slice_of("false"))) {
        plg_append(out, value);
    } else if (plg_ends_with(value, "\\\\\"")) {
        /* Until October 2025, Perfetto took any quote after a backslash for an escaped one. */
        plg_append(out, (struct plg_slice){value.text, value.length - 2});
        plg_append_text(out, "u005c\"");
    } else {
        plg_append_string(out, value); /* null and {} too, which it would leave out */
    }
}

/* --- Records become events. */

#define DAY_NS INT64_C(86400000000000)
#define ROUNDING_NS 1000000

static const char help[] =
    "Usage: paramlog trace [FILE]...\n"
    "Prints Chrome trace JSON, which Perfetto opens. Scopes and wrapped calls become slices, and\n"
    "other records instants, all with their arguments. With no FILE, or for -, it reads stdin.\n"
    "\n"
    "      --help  show this help\n"
    "\n"
    "Example:\n"
    "  paramlog trace rank*.log > trace.json\n";

/* An entry whose exit has not come. */
struct held_entry {
    char *members; /* of its event, from the name on; NULL while this is free */
    int64_t pid, tid, time;
    int64_t cut_at; /* when the log showed that it was over, or 0 */
    uint32_t next_free;
};

struct trace {
    struct plg_scope_tracker tracker;
    struct plg_normaliser normaliser;
    /* Two machines or containers can use one pid, so processes of different files are kept apart.
     */
    struct plg_ids processes, used_pids;
    struct PLG_LIST(int64_t) shown_pids; /* by process */
    int64_t spare_pid;
    int64_t pid, tid;                        /* as the current record is shown */
    int64_t origin;                          /* the time that is shown as 0 */
    struct PLG_LIST(int64_t) last_times;     /* by thread */
    struct PLG_LIST(struct held_entry) held; /* by the tag that the tracker knows it by */
    uint32_t first_free;
    uint64_t async_count;
    bool started;
    struct plg_buffer out;
};

static void add(struct trace *t, const char *text)
{
    plg_append(&t->out, plg_slice_of(text));
}

/* Leaves the object open. A double holds microseconds to three decimals only near the origin. */
static void start_event(struct trace *t, char phase, int64_t time)
{
    char text[192];
    time = time > t->origin ? time - t->origin : 0;
    snprintf(text, sizeof text,
             "%s\n{\"ph\":\"%c\",\"pid\":%" PRId64 ",\"tid\":%" PRId64 ",\"ts\":%" PRId64 ".%03d",
             t->started ? "," : "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", phase, t->pid,
             t->tid, time / 1000, (int)(time % 1000));
    add(t, text);
    t->started = true;
}

static void choose_track(struct trace *t, const struct plg_log_record *record)
{
    bool is_new, unused;
    const uint32_t id =
        plg_id_of(&t->processes, plg_hash_more(record->file_index, (uint64_t)record->pid), &is_new);
    t->tid = 0;
    if (is_new) {
        plg_id_of(&t->used_pids, plg_hash_more(0, (uint64_t)record->pid), &unused);
        t->pid = *PLG_APPEND(&t->shown_pids) = unused ? record->pid : t->spare_pid++;
        char *name = plg_cli_format("%s, pid %" PRId64, record->file, record->pid);
        start_event(t, 'M', 0);
        add(t, ",\"name\":\"process_name\",\"args\":{\"name\":");
        plg_append_escaped(&t->out, plg_slice_of(name), true);
        add(t, "}}");
        free(name);
    }
    t->pid = t->shown_pids.items[id];
    t->tid = record->tid;
}

static void end_event(struct trace *t, const struct plg_log_record *record)
{
    add(t, ",\"name\":");
    plg_append_string(&t->out, plg_function_of(record));
    add(t, ",\"cat\":");
    plg_append_string(&t->out, plg_own_value(record, PLG_KEY_LEVEL));
    record = plg_normalise(&t->normaliser, record);
    struct plg_field *arguments = plg_cli_resize(NULL, record->count, sizeof *arguments);
    size_t count = 0;
    for (size_t i = record->places[PLG_KEY_CALLER] - 1U; i < record->count; i++) {
        if (!plg_is_own_field(record, i, PLG_KEY_EVENT) &&
            !plg_is_own_field(record, i, PLG_KEY_CALL) &&
            !plg_is_own_field(record, i, PLG_KEY_SPAN_ID) &&
            !plg_is_own_field(record, i, PLG_KEY_SPAN_DEPTH)) {
            arguments[count++] = record->fields[i];
        }
    }
    add(t, ",\"args\":");
    plg_append_object(&t->out, arguments, count, append_for_perfetto);
    add(t, "}");
    free(arguments);
}

static void start_slice(struct trace *t, int64_t time, int64_t duration)
{
    char text[64];
    start_event(t, 'X', time);
    snprintf(text, sizeof text, ",\"dur\":%" PRId64 ".%03d", duration / 1000,
             (int)(duration % 1000));
    add(t, text);
}

/* An exit with no entry is a whole slice, placed by its duration. */
static void start_whole_slice(struct trace *t, const struct plg_log_record *record)
{
    int64_t duration;
    if (!plg_integer_of(plg_own_value(record, PLG_KEY_DURATION_NS), &duration) || duration < 0) {
        duration = 0;
    }
    /* The slice cannot start before the origin, but it does end where the log says. */
    const int64_t longest = record->time > t->origin ? record->time - t->origin : 0;
    duration = duration < longest ? duration : longest;
    start_slice(t, record->time - duration, duration);
}

static uint32_t take_tag(struct trace *t)
{
    const uint32_t tag = t->first_free;
    if (tag == PLG_NO_ID) {
        PLG_APPEND(&t->held)->members = NULL;
        return (uint32_t)t->held.count - 1;
    }
    t->first_free = t->held.items[tag].next_free;
    return tag;
}

static void hold_entry(struct trace *t, uint32_t tag, const struct plg_log_record *record,
                       int64_t time)
{
    const size_t start = t->out.length;
    end_event(t, record);
    t->held.items[tag] = (struct held_entry){
        .members = plg_cli_format("%.*s", (int)(t->out.length - start), t->out.text + start),
        .pid = t->pid,
        .tid = t->tid,
        .time = time};
    t->out.length = start;
}

/* A scope that does not nest is an async slice, which gets a track of its own. */
static void add_pair(struct trace *t, const struct plg_position *position,
                     const struct plg_log_record *exit, int64_t time)
{
    struct held_entry *entry = &t->held.items[position->entry];
    char id[64] = "";
    if (!position->unwinds) {
        snprintf(id, sizeof id, ",\"id2\":{\"local\":\"0x%" PRIx64 "\"}", ++t->async_count);
    }
    t->tid = entry->tid;
    start_event(t, position->unwinds ? 'B' : 'b', entry->time);
    add(t, id);
    add(t, entry->members);
    t->tid = exit->tid;
    start_event(t, position->unwinds ? 'E' : 'e', time);
    add(t, id);
    end_event(t, exit);
    free(entry->members);
    *entry = (struct held_entry){.next_free = t->first_free};
    t->first_free = position->entry;
}

static void print_entries_without_exit(struct trace *t)
{
    for (struct held_entry *entry = t->held.items; entry && entry < t->held.items + t->held.count;
         entry++) {
        if (!entry->members) {
            continue;
        }
        t->pid = entry->pid;
        t->tid = entry->tid;
        t->out.length = 0;
        if (entry->cut_at) {
            start_slice(t, entry->time,
                        entry->cut_at > entry->time ? entry->cut_at - entry->time : 0);
        } else {
            start_event(t, 'B', entry->time);
        }
        add(t, entry->members);
        if (entry->cut_at) {
            t->out.length -= strlen("}}"); /* opens the arguments again */
            add(t, ",\"exit\":\"not in the log\"}}");
        }
        plg_print(plg_contents(&t->out));
        free(entry->members);
    }
}

/* A viewer nests slices by their times alone. Times rise within a thread unless another program has
 * rounded them, and then they are moved a nanosecond apart. */
static int64_t rising_time(struct trace *t, const struct plg_position *position, int64_t time)
{
    if (position->new_thread) {
        return *PLG_APPEND(&t->last_times) = time;
    }
    int64_t *last = &t->last_times.items[position->thread];
    return *last = (uint64_t)*last - (uint64_t)time < ROUNDING_NS && *last < INT64_MAX ? *last + 1
                                                                                       : time;
}

static void add_record(struct trace *t, const struct plg_log_record *record)
{
    if (!t->started) {
        t->origin = record->time < DAY_NS ? 0 : (record->time / DAY_NS - 1) * DAY_NS;
    }
    choose_track(t, record);
    const uint32_t tag = record->event == PLG_ENTERS_SCOPE ? take_tag(t) : PLG_NO_ID;
    const struct plg_position position = plg_track_scopes(&t->tracker, record, tag);
    const int64_t time = rising_time(t, &position, record->time);
    for (uint32_t i = 0; i < position.skipped_count; i++) {
        t->held.items[position.skipped[i]].cut_at = time;
    }
    if (record->event == PLG_ENTERS_SCOPE) {
        hold_entry(t, tag, record, time);
    } else if (position.entry != PLG_NO_ID) {
        add_pair(t, &position, record, time);
    } else if (record->event == PLG_EXITS_SCOPE) {
        start_whole_slice(t, record);
        end_event(t, record);
    } else {
        start_event(t, 'i', time);
        add(t, ",\"s\":\"t\"");
        end_event(t, record);
    }
}

int plg_trace_main(struct plg_arguments *arguments)
{
    static const struct plg_option options[] = {{0}};
    plg_next_option(arguments, options, help);
    /* Linux gives out no pid as high as this. */
    struct trace t = {.spare_pid = 10000000, .first_free = PLG_NO_ID};
    struct plg_log *log = plg_log_open(arguments->words, arguments->count, PLG_LOG_MERGE);
    for (const struct plg_log_record *record; (record = plg_log_next(log)); t.out.length = 0) {
        add_record(&t, record);
        plg_print(plg_contents(&t.out));
    }
    print_entries_without_exit(&t);
    if (t.started) {
        printf("\n],\"otherData\":{\"origin_unix_seconds\":%" PRId64 "}}\n", t.origin / 1000000000);
    }
    plg_free_scope_tracker(&t.tracker);
    plg_free_normaliser(&t.normaliser);
    plg_free_ids(&t.processes);
    plg_free_ids(&t.used_pids);
    free(t.shown_pids.items);
    free(t.last_times.items);
    free(t.held.items);
    free(t.out.text);
    return plg_log_close(log) ? EXIT_SUCCESS : PLG_TROUBLE;
}
