/* paramlog trace: the Trace Event Format's JSON, written as the log is read. */
#include "tool/cli.h"
#include "tool/log/print.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#define DAY_NS INT64_C(86400000000000)

static const char help[] =
    "Usage: paramlog trace [FILE]...\n"
    "Prints Chrome trace JSON, which Perfetto opens. Scopes and wrapped calls become slices, and\n"
    "other records instants, all with their arguments. With no FILE, or for -, it reads stdin.\n"
    "\n"
    "      --help  show this help\n"
    "\n"
    "Example:\n"
    "  paramlog trace rank*.log > trace.json\n";

/* A process or a thread. Two machines or containers can use one pid, so processes
 * of different files are kept apart. */
struct track {
    int64_t key[3]; /* file, pid, tid */
    int64_t shown_pid;
    int64_t *open_spans;
    size_t depth, room;
};

struct trace {
    void *processes, *threads, *shown_pids; /* trees of tracks */
    int64_t spare_pid;
    int64_t origin; /* the time that is shown as 0 */
    bool started;
    struct plg_buffer out;
};

static int compare_tracks(const void *a, const void *b)
{
    return memcmp(a, b, sizeof((const struct track *)a)->key);
}

static void free_track(void *track)
{
    free(((struct track *)track)->open_spans);
    free(track);
}

/* Returns whether it is new. */
static bool find_track(void **tree, struct track wanted, struct track **found)
{
    void *node = tfind(&wanted, tree, compare_tracks);
    if (node) {
        *found = *(struct track **)node;
        return false;
    }
    *found = memcpy(plg_cli_resize(NULL, 1, sizeof wanted), &wanted, sizeof wanted);
    if (!tsearch(*found, tree, compare_tracks)) {
        plg_cli_die("out of memory");
    }
    return true;
}

static void add(struct trace *t, const char *text)
{
    plg_append(&t->out, plg_slice_of(text));
}

/* Leaves the object open. A double holds microseconds to three decimals only near the origin. */
static void start_event(struct trace *t, char phase, const struct track *thread, int64_t time)
{
    char text[192];
    time = time > t->origin ? time - t->origin : 0;
    snprintf(text, sizeof text,
             "%s\n{\"ph\":\"%c\",\"pid\":%" PRId64 ",\"tid\":%" PRId64 ",\"ts\":%" PRId64 ".%03d",
             t->started ? "," : "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", phase,
             thread->shown_pid, thread->key[2], time / 1000, (int)(time % 1000));
    add(t, text);
    t->started = true;
}

static void name_process(struct trace *t, const struct track *process,
                         const struct plg_entry *entry)
{
    char *name = plg_cli_format("%s, pid %" PRId64, entry->file, process->key[1]);
    start_event(t, 'M', process, 0);
    add(t, ",\"name\":\"process_name\",\"args\":{\"name\":");
    plg_append_escaped(&t->out, plg_slice_of(name), true);
    add(t, "}}");
    free(name);
}

static struct track *thread_of(struct trace *t, const struct plg_entry *entry)
{
    struct track wanted = {.key = {(int64_t)entry->file_index}}, *process, *thread, *other;
    plg_integer_of(entry->fields[PLG_AT_PID].value, &wanted.key[1]);
    if (find_track(&t->processes, wanted, &process)) {
        const bool unused =
            find_track(&t->shown_pids, (struct track){.key = {wanted.key[1]}}, &other);
        process->shown_pid = unused ? wanted.key[1] : t->spare_pid++;
        name_process(t, process, entry);
    }
    plg_integer_of(entry->fields[PLG_AT_TID].value, &wanted.key[2]);
    wanted.shown_pid = process->shown_pid;
    find_track(&t->threads, wanted, &thread);
    return thread;
}

static void end_event(struct trace *t, const struct plg_entry *entry)
{
    static struct plg_field arguments[PLG_FIELDS_MAX];
    const struct plg_slice call = plg_entry_value(entry, "call");
    add(t, ",\"name\":");
    plg_append_string(&t->out, call.length ? call : entry->fields[PLG_AT_FUNC].value);
    add(t, ",\"cat\":");
    plg_append_string(&t->out, entry->fields[PLG_AT_LEVEL].value);
    size_t count = 0;
    for (size_t i = PLG_AT_CALLER; i < entry->count; i++) {
        if (!plg_is_among(entry->fields[i].key, "event call span_id span_depth")) {
            arguments[count++] = entry->fields[i];
        }
    }
    add(t, ",\"args\":");
    plg_append_object(&t->out, arguments, count);
    add(t, "}");
}

static void start_entry(struct trace *t, struct track *thread, int64_t span, int64_t time)
{
    if (thread->depth == thread->room) {
        thread->room = 2 * thread->room + 8;
        thread->open_spans = plg_cli_resize(thread->open_spans, thread->room, sizeof span);
    }
    thread->open_spans[thread->depth++] = span;
    start_event(t, 'B', thread, time);
}

/* Either line of a pair can be missing: dropped, overwritten, filtered, or left by longjmp. */
static void start_exit(struct trace *t, struct track *thread, int64_t span,
                       const struct plg_entry *entry)
{
    size_t depth = thread->depth;
    while (depth && thread->open_spans[depth - 1] != span) {
        depth--;
    }
    if (depth) {
        for (; thread->depth > depth; thread->depth--) {
            start_event(t, 'E', thread, entry->time);
            add(t, ",\"args\":{\"exit\":\"not in the log\"}}");
        }
        thread->depth--;
        start_event(t, 'E', thread, entry->time);
        return;
    }
    char text[64];
    int64_t duration;
    if (!plg_integer_of(plg_entry_value(entry, "duration_ns"), &duration) || duration < 0) {
        duration = 0;
    }
    /* It can't start before the origin, but it does end where the log says. */
    const int64_t longest = entry->time > t->origin ? entry->time - t->origin : 0;
    duration = duration < longest ? duration : longest;
    start_event(t, 'X', thread, entry->time - duration);
    snprintf(text, sizeof text, ",\"dur\":%" PRId64 ".%03d", duration / 1000,
             (int)(duration % 1000));
    add(t, text);
}

static void add_entry(struct trace *t, const struct plg_entry *entry)
{
    if (!t->started) {
        t->origin = entry->time < DAY_NS ? 0 : (entry->time / DAY_NS - 1) * DAY_NS;
    }
    struct track *thread = thread_of(t, entry);
    const struct plg_slice event = plg_entry_value(entry, "event");
    int64_t span;
    const bool paired = plg_integer_of(plg_entry_value(entry, "span_id"), &span);
    if (paired && plg_is_among(event, "enter")) {
        start_entry(t, thread, span, entry->time);
    } else if (paired && plg_is_among(event, "exit")) {
        start_exit(t, thread, span, entry);
    } else {
        start_event(t, 'i', thread, entry->time);
        add(t, ",\"s\":\"t\"");
    }
    end_event(t, entry);
}

int plg_trace_main(int argc, char **argv)
{
    static const struct option options[] = {{0}};
    plg_cli_option(argc, argv, options, help);
    /* Linux gives out no pid as high as this. */
    struct trace t = {.spare_pid = 10000000};
    struct plg_log *log = plg_log_open(argv + optind, argc - optind, PLG_LOG_MERGE);
    for (const struct plg_entry *entry; (entry = plg_log_next(log)); t.out.length = 0) {
        add_entry(&t, entry);
        plg_print(plg_contents(&t.out));
    }
    if (t.started) {
        printf("\n],\"otherData\":{\"origin_unix_seconds\":%" PRId64 "}}\n", t.origin / 1000000000);
    }
    tdestroy(t.processes, free_track);
    tdestroy(t.threads, free_track);
    tdestroy(t.shown_pids, free_track);
    free(t.out.text);
    return plg_log_close(log) ? EXIT_SUCCESS : PLG_TROUBLE;
}
