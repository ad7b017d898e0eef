#include "sink/outputs.h"

#include "render/line.h"
#include "render/pretty.h"
#include "sink/notice.h"
#include "text/digits.h"

#include <errno.h>

#define BATCH_SIZE ((size_t)256 << 10)
/* The most that one record takes in any format. */
#define RECORD_TEXT_ROOM PLG_PRETTY_ROOM
_Static_assert(RECORD_TEXT_ROOM >= PLG_LINE_ROOM, "a line must fit too");
/* A record and a notice can follow the last check for a full batch. */
#define BUFFER_SIZE (BATCH_SIZE + 2 * RECORD_TEXT_ROOM)
#define DROPS_MESSAGE "lines were dropped"

/* The outputs as the settings had them at one time. A change publishes a new snapshot, so a line is
 * written wholly the old way or wholly the new, and neither side waits for the other. Snapshots
 * and open files count their users, so no descriptor is closed under a write. Unlike dup3, that
 * works on every system. */
struct snapshot {
    struct plg_counted counted;
    uint64_t generation; /* tells it from an earlier snapshot in the same memory */
    bool has_callback;
    uint64_t size_limit; /* 0 for none */
    struct plg_constants constants;
    struct output {
        plg_counted_ref file;
        atomic_bool ignores_limit; /* relaxed: it publishes nothing */
        struct plg_output_settings settings;
    } outputs[PLG_OUTPUTS];
};

/* Text for one output that is yet to be written. */
struct pending {
    char *buffer;
    size_t used;
    struct plg_slice unsent; /* the rest of the buffer, while it is being written */
    uint64_t drops; /* the count in the notice of drops that ends the buffer, if there is one */
};

struct plg_formatter {
    struct snapshot *snapshot; /* the one in use; a thread in sync mode has it for one line */
    uint64_t generation;       /* of the snapshot that the renderer was last set up for */
    uint64_t unreported[PLG_OUTPUTS]; /* the counts in notices that it has yet to write */
    struct plg_renderer renderer;
    struct plg_writing writing;
    char text[RECORD_TEXT_ROOM];
    char loss_notice[RECORD_TEXT_ROOM];
    char pretty_source[PLG_LINE_ROOM]; /* the logfmt line that a tree is made from */
    struct plg_templates templates;
};

static plg_counted_ref snapshot_pool, published_snapshot;

/* Relaxed throughout: these publish nothing. */
static struct {
    _Atomic uint64_t lost; /* lines that could not be written, and are yet to be counted */
    atomic_bool warned;
} failures[PLG_OUTPUTS];
static atomic_bool callback_is_an_output;

static bool colour_allowed;

/* Under the consumer lock. Its formatter always has the published snapshot. */
static struct plg_formatter *consumer;
static struct pending batch[PLG_OUTPUTS];
static uint64_t generations;
static paramlog_callback *host_callback;
static void *host_callback_user;

/* Rendering */

struct plg_formatter *plg_new_formatter(void)
{
    return plg_map(sizeof(struct plg_formatter));
}

static void use_snapshot(struct plg_formatter *f, struct snapshot *snapshot)
{
    f->snapshot = snapshot;
    if (f->generation != snapshot->generation) {
        f->generation = snapshot->generation;
        f->renderer.pid = plg_os_process_id();
        f->renderer.constants = snapshot->constants.keys[0] ? &snapshot->constants : NULL;
        plg_refresh_renderer(&f->renderer);
        f->renderer.templates = &f->templates; /* only now, since new memory needs no clearing */
    }
}

static bool takes_level(const struct output *o, int level)
{
    return o->settings.target != PLG_TARGET_NONE && level >= o->settings.level;
}

static char *put_for_output(struct plg_formatter *f, struct output *o, char *out,
                            const struct plg_layout *layout, const struct plg_record *record,
                            struct plg_stamp stamp)
{
    if (o->settings.format != PLG_FORMAT_PRETTY) {
        const bool json = o->settings.format == PLG_FORMAT_JSON;
        return plg_put_line(&f->renderer, out, layout, record, stamp,
                            json ? PLG_STYLE_JSON : PLG_STYLE_LOGFMT);
    }
    char *line = f->pretty_source;
    const char *end = plg_put_line(&f->renderer, line, layout, record, stamp, PLG_STYLE_LOGFMT);
    /* Asked for each record, since the host can redirect a stream at any time. */
    const bool colour = colour_allowed && plg_is_terminal(&o->file);
    return plg_put_pretty(out, (struct plg_slice){line, (size_t)(end - line)}, colour);
}

/* Writing, and counting what cannot be written */

static void count_lost(int index, uint64_t lines)
{
    atomic_fetch_add_explicit(&failures[index].lost, lines, memory_order_relaxed);
}

static uint64_t lines_lost(int index)
{
    return atomic_load_explicit(&failures[index].lost, memory_order_relaxed);
}

static uint64_t take_lost(int index)
{
    return lines_lost(index)
               ? atomic_exchange_explicit(&failures[index].lost, 0, memory_order_relaxed)
               : 0;
}

/* For a formatter whose write was cut off: the counts will be reported later. */
static void give_back_counts(struct plg_formatter *f)
{
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        count_lost(i, f->unreported[i]);
        f->unreported[i] = 0;
    }
}

static struct plg_writing *begin_writing(struct plg_formatter *f, struct output *o)
{
    f->writing.place = &o->file;
    f->writing.pattern = o->settings.path;
    return &f->writing;
}

/* A path that has never been opened, and cannot be, is replaced by stderr. */
static int check_output(struct plg_writing *w)
{
    const int error = plg_check_file(w);
    if (!error || w->file) {
        return error;
    }
    if (plg_use_stream(w, PLG_OS_STDERR) == 0) {
        plg_warn("cannot open the output ", w->pattern, ": ", plg_os_error_text(error),
                 "; logging to stderr. Valid values: ", PLG_OUTPUT_VALUES);
    }
    return plg_check_file(w);
}

/* After a failure, output resumes with a line that has the count. */
static int write_loss(struct plg_formatter *f, int index)
{
    const uint64_t lost = f->writing.inside_line ? 0 : take_lost(index);
    if (!lost) {
        return 0;
    }
    struct plg_notice notice;
    plg_make_notice(&notice, "lines could not be written", lost);
    const char *end = put_for_output(f, f->snapshot->outputs + index, f->loss_notice, notice.layout,
                                     &notice.record, notice.stamp);
    struct plg_slice text = {f->loss_notice, (size_t)(end - f->loss_notice)};
    f->unreported[index] += lost;
    const int error = plg_write_lines(&f->writing, &text);
    f->unreported[index] -= lost;
    count_lost(index, error ? lost : 0);
    return error;
}

/* Writes the text, or as much of it as fills the file. A limit applies only to a file on a disk,
 * and no handler can interrupt a write to one. */
static int write_within_limit(struct plg_formatter *f, struct output *o, struct plg_slice *text)
{
    const size_t length = text->length;
    if (f->snapshot->size_limit && !atomic_load_explicit(&o->ignores_limit, memory_order_relaxed)) {
        const int error = plg_make_room(&f->writing, f->snapshot->size_limit, text);
        if (error && !atomic_exchange_explicit(&o->ignores_limit, true, memory_order_relaxed)) {
            plg_warn("cannot start a new file for ", o->settings.path, ": ",
                     plg_os_error_text(error), "; it will grow past output_size");
        }
    }
    const size_t later = length - text->length;
    const int error = plg_write_lines(&f->writing, text);
    text->length += later;
    return error;
}

/* Lines of the pretty format that continue a record start with a space. */
static uint64_t count_records(struct plg_slice text)
{
    uint64_t count = text.length > 0;
    for (size_t at = 1; at < text.length; at++) {
        count += text.text[at - 1] == '\n' && text.text[at] != ' ';
    }
    return count;
}

static void write_pending(struct plg_formatter *f, int index, struct pending *p)
{
    struct output *o = f->snapshot->outputs + index;
    struct plg_writing *w = begin_writing(f, o);
    p->unsent = p->unsent.text ? p->unsent : (struct plg_slice){p->buffer, p->used};
    int error;
    do {
        error = check_output(w);
        error = error ? error : write_loss(f, index);
        error = error ? error : write_within_limit(f, o, &p->unsent);
    } while (!error && p->unsent.length);
    if (p->unsent.length) {
        count_lost(index, count_records(p->unsent) + (p->drops ? p->drops - 1 : 0));
    }
    *p = (struct pending){.buffer = p->buffer};
    if (error && !atomic_exchange_explicit(&failures[index].warned, true, memory_order_relaxed)) {
        plg_warn("cannot write to ", plg_name_of_file(w), ": ",
                 error == ETIMEDOUT ? "its reader has stalled" : plg_os_error_text(error),
                 "; lines are counted until it works again");
    }
    plg_end_writing(w);
}

/* A thread's own line */

bool plg_outputs_have_callback(void)
{
    return atomic_load_explicit(&callback_is_an_output, memory_order_relaxed);
}

/* In this order, a child that is forked meanwhile cannot release it a second time. */
static void release_snapshot(struct plg_formatter *f)
{
    struct snapshot *snapshot = f->snapshot;
    f->snapshot = NULL;
    plg_release(snapshot);
}

/* A notice of `drops` goes to every output, whatever its level. */
static bool write_own_line(struct plg_formatter *f, const struct plg_layout *layout,
                           const struct plg_record *record, struct plg_stamp stamp, uint64_t drops,
                           const struct plg_os_blocked *blocked)
{
    use_snapshot(f, plg_acquire(&published_snapshot));
    const bool writes = !f->snapshot->has_callback;
    const bool hurried = atomic_load_explicit(&plg_drops_on_overflow, memory_order_relaxed);
    f->writing.patience = hurried ? PLG_NO_PATIENCE : PLG_FULL_PATIENCE;
    f->writing.blocked = blocked;
    for (int i = 0; writes && drops && i < PLG_OUTPUTS; i++) {
        f->unreported[i] = takes_level(f->snapshot->outputs + i, PLG_LEVEL_OFF) ? drops : 0;
    }
    for (int i = 0; writes && i < PLG_OUTPUTS; i++) {
        struct output *o = f->snapshot->outputs + i;
        if (takes_level(o, drops ? PLG_LEVEL_OFF : plg_record_level(record))) {
            const char *end = put_for_output(f, o, f->text, layout, record, stamp);
            write_pending(f, i,
                          &(struct pending){f->text, (size_t)(end - f->text), {NULL, 0}, drops});
            f->unreported[i] = 0;
        }
    }
    release_snapshot(f);
    return writes;
}

bool plg_write_record(struct plg_formatter *formatter, const struct plg_layout *layout,
                      const struct plg_record *record, struct plg_stamp stamp,
                      const struct plg_os_blocked *blocked)
{
    return write_own_line(formatter, layout, record, stamp, 0, blocked);
}

bool plg_write_drops(struct plg_formatter *formatter, uint64_t count,
                     const struct plg_os_blocked *blocked)
{
    struct plg_notice notice;
    plg_make_notice(&notice, DROPS_MESSAGE, count);
    return write_own_line(formatter, notice.layout, &notice.record, notice.stamp, count, blocked);
}

void plg_reset_formatter(struct plg_formatter *formatter)
{
    plg_end_writing(&formatter->writing);
    give_back_counts(formatter);
    release_snapshot(formatter);
    formatter->generation = 0;
}

/* The consumer's batch */

static void append_to(int index, const struct plg_layout *layout, const struct plg_record *record,
                      struct plg_stamp stamp, struct plg_os_blocked *blocked)
{
    struct output *o = consumer->snapshot->outputs + index;
    struct pending *p = batch + index;
    const size_t end =
        (size_t)(put_for_output(consumer, o, p->buffer + p->used, layout, record, stamp) -
                 p->buffer);
    if (o->settings.target != PLG_TARGET_CALLBACK) {
        p->used = end;
    } else if (host_callback) {
        p->buffer[end - 1] = '\0';
        plg_os_unblock_signals(blocked);
        host_callback(host_callback_user, (paramlog_level)plg_record_level(record), p->buffer,
                      end - 1);
        plg_os_block_signals(blocked);
    } else {
        count_lost(index, 1);
    }
}

bool plg_append_record(const struct plg_layout *layout, const struct plg_record *record,
                       struct plg_stamp stamp, struct plg_os_blocked *blocked)
{
    bool full = false;
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        if (takes_level(consumer->snapshot->outputs + i, plg_record_level(record))) {
            append_to(i, layout, record, stamp, blocked);
            full |= batch[i].used >= BATCH_SIZE;
        }
    }
    return full;
}

void plg_append_drops(uint64_t count, struct plg_os_blocked *blocked)
{
    struct plg_notice notice;
    plg_make_notice(&notice, DROPS_MESSAGE, count);
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        if (takes_level(consumer->snapshot->outputs + i, PLG_LEVEL_OFF)) {
            append_to(i, notice.layout, &notice.record, notice.stamp, blocked);
            batch[i].drops = batch[i].used ? count : 0;
        }
    }
}

static bool is_written_to(const struct output *o)
{
    return o->settings.target != PLG_TARGET_CALLBACK && o->settings.target != PLG_TARGET_NONE;
}

void plg_write_batch(enum plg_patience patience, const struct plg_os_blocked *blocked)
{
    if (consumer->writing.file) {
        give_back_counts(consumer);
    }
    consumer->writing.patience = patience;
    consumer->writing.blocked = blocked;
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        struct output *o = consumer->snapshot->outputs + i;
        if (consumer->writing.file && consumer->writing.place > &o->file) {
            continue; /* the write that was interrupted had passed this output */
        }
        if (is_written_to(o) && (batch[i].used || lines_lost(i) || consumer->writing.file)) {
            write_pending(consumer, i, batch + i);
        }
    }
}

void plg_abandon_batch(void)
{
    host_callback = NULL;
    plg_refresh_renderer(&consumer->renderer);
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        count_lost(i, batch[i].drops);
        batch[i] = (struct pending){.buffer = batch[i].buffer};
    }
}

static void report_loss(int index)
{
    const uint64_t lost = take_lost(index);
    if (lost) {
        struct output *o = consumer->snapshot->outputs + index;
        struct plg_writing *w = begin_writing(consumer, o);
        char count[PLG_DIGITS_ROOM + 1];
        *plg_put_u64(count, lost) = '\0';
        w->file = plg_acquire(w->place);
        plg_warn("lines were not written to ",
                 o->settings.target == PLG_TARGET_CALLBACK ? "callback" : plg_name_of_file(w),
                 ": dropped=", count);
        plg_end_writing(w);
    }
}

void plg_report_losses(void)
{
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        report_loss(i);
    }
}

/* Settings and the life cycle */

int plg_start_outputs(void)
{
    char *buffers = plg_keep(PLG_OUTPUTS * BUFFER_SIZE);
    consumer = plg_new_formatter();
    if (!buffers || !consumer || !plg_plan_notices()) {
        return ENOMEM;
    }
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        batch[i].buffer = buffers + (size_t)i * BUFFER_SIZE;
    }
    colour_allowed = plg_colour_allowed(plg_os_variable("NO_COLOR"), plg_os_variable("TERM"));
    return 0;
}

/* Relaxed: no other thread uses the snapshot any more. */
static void release_files(struct plg_counted *counted)
{
    struct snapshot *snapshot = (struct snapshot *)counted;
    for (struct output *o = snapshot->outputs; o < snapshot->outputs + PLG_OUTPUTS; o++) {
        plg_release(atomic_exchange_explicit(&o->file, NULL, memory_order_relaxed));
    }
}

/* A recorder's file takes no text. If it cannot be made, its lines go to stderr. */
static void copy_output_settings(struct output *o, const struct plg_settings *settings, int index)
{
    o->settings = settings->outputs[index];
    if (o->settings.format == PLG_FORMAT_AS_FIRST) {
        o->settings.format = settings->outputs[0].format;
    }
    if (index == 0 && settings->mode == PLG_MODE_RECORDER &&
        o->settings.target == PLG_TARGET_FILE) {
        o->settings.target = PLG_TARGET_STDERR;
        o->settings.version = ~0U;
    }
    atomic_store_explicit(&o->ignores_limit, false, memory_order_relaxed);
}

/* An output whose target has not been set again keeps the file that it had in `before`, which may
 * be NULL. Relaxed: the snapshot is not published yet. */
static int give_file(struct output *o, struct output *before, bool open_now)
{
    struct plg_writing *w = &consumer->writing;
    if (before && before->settings.version == o->settings.version) {
        atomic_store_explicit(&o->file, plg_acquire(&before->file), memory_order_relaxed);
        return 0;
    }
    if (before) {
        plg_notice_if_closed(&before->file);
    }
    const int target = o->settings.target;
    int error = 0;
    begin_writing(consumer, o);
    if (target == PLG_TARGET_STDOUT || target == PLG_TARGET_STDERR) {
        error = plg_use_stream(w, target == PLG_TARGET_STDOUT ? PLG_OS_STDOUT : PLG_OS_STDERR);
    } else if (target == PLG_TARGET_FILE && open_now) {
        error = plg_check_file(w);
    }
    plg_end_writing(w);
    return error;
}

int plg_configure_outputs(const struct plg_settings *settings, bool open_now)
{
    struct snapshot *old = consumer->snapshot;
    struct snapshot *snapshot = plg_new_counted(&snapshot_pool, sizeof *snapshot, release_files);
    if (!snapshot) {
        return ENOMEM;
    }
    snapshot->generation = ++generations;
    snapshot->has_callback = false;
    snapshot->size_limit = (uint64_t)settings->output_size;
    snapshot->constants = settings->constants;
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        struct output *o = snapshot->outputs + i;
        copy_output_settings(o, settings, i);
        snapshot->has_callback |= o->settings.target == PLG_TARGET_CALLBACK;
        const int error = give_file(o, old ? old->outputs + i : NULL, open_now);
        if (error) {
            plg_release(snapshot);
            return error;
        }
    }
    for (int i = 0; old && i < PLG_OUTPUTS; i++) {
        if (old->outputs[i].settings.version != snapshot->outputs[i].settings.version) {
            report_loss(i);
            atomic_store_explicit(&failures[i].warned, false, memory_order_relaxed);
        }
    }
    use_snapshot(consumer, snapshot);
    atomic_store_explicit(&callback_is_an_output, snapshot->has_callback, memory_order_relaxed);
    /* Release pairs with plg_acquire. */
    atomic_store_explicit(&published_snapshot, &snapshot->counted, memory_order_release);
    plg_release(old);
    return 0;
}

void plg_set_output_callback(paramlog_callback *callback, void *user)
{
    host_callback = callback;
    host_callback_user = user;
}

void plg_open_outputs(void)
{
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        struct output *o = consumer->snapshot->outputs + i;
        if (o->settings.target == PLG_TARGET_FILE) {
            check_output(begin_writing(consumer, o));
            plg_end_writing(&consumer->writing);
        }
    }
}

void plg_close_outputs(void)
{
    if (consumer && consumer->snapshot) {
        release_files(&consumer->snapshot->counted);
    }
}

/* The new generation makes each formatter ask for the child's pid. */
void plg_reset_outputs(void)
{
    struct snapshot *snapshot = consumer->snapshot;
    snapshot->generation = ++generations;
    use_snapshot(consumer, snapshot);
    plg_end_writing(&consumer->writing);
    give_back_counts(consumer);
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        batch[i] = (struct pending){.buffer = batch[i].buffer};
        take_lost(i);
        plg_reset_file(&snapshot->outputs[i].file);
    }
}
