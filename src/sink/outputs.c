#include "sink/outputs.h"

#include "os/memory.h"
#include "render/line.h"
#include "render/pretty.h"
#include "sink/notice.h"
#include "sink/size_limit.h"
#include "sink/warn.h"
#include "text/digits.h"

#include <errno.h>

#define BATCH_SIZE ((size_t)256 << 10)
/* The most that one record takes in any format. */
#define RECORD_TEXT_ROOM PLG_PRETTY_ROOM
_Static_assert(RECORD_TEXT_ROOM >= PLG_LINE_ROOM, "a line must fit too");
/* A record and a notice can follow the last check for a full batch. */
#define BUFFER_SIZE (BATCH_SIZE + 2 * RECORD_TEXT_ROOM)

struct output {
    struct plg_output_settings settings;
    struct plg_channel channel;
    char *buffer;
    size_t used;
    struct plg_slice unsent; /* the rest of the buffer, while it is being written */
    uint64_t lost;  /* lines that could not be written, and are yet to be counted in the log */
    uint64_t drops; /* the count in the notice of drops that ends the buffer, if there is one */
    bool opened;    /* it has been open, so its path is good */
    bool torn;      /* the last write ended inside a line */
    bool warned;
    uint64_t size_limit; /* 0 for none */
};

static struct output outputs[PLG_OUTPUTS];
static struct plg_constants output_constants;
static struct plg_renderer renderer;
static char *notice_buffer;
static char *pretty_source; /* the logfmt line that a tree is made from */
static bool colour_allowed;
static paramlog_callback *host_callback;
static void *host_callback_user;

int plg_start_outputs(void)
{
    char *buffers = plg_keep(PLG_OUTPUTS * BUFFER_SIZE + RECORD_TEXT_ROOM + PLG_LINE_ROOM);
    renderer.templates = plg_keep(sizeof *renderer.templates);
    if (!buffers || !plg_plan_notices()) {
        return ENOMEM;
    }
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        outputs[i].buffer = buffers + (size_t)i * BUFFER_SIZE;
    }
    notice_buffer = buffers + PLG_OUTPUTS * BUFFER_SIZE;
    pretty_source = notice_buffer + RECORD_TEXT_ROOM;
    colour_allowed = plg_colour_allowed(plg_os_variable("NO_COLOR"), plg_os_variable("TERM"));
    renderer.pid = plg_os_process_id();
    return 0;
}

static const char *output_name(const struct output *o)
{
    return o->channel.pattern                          ? o->channel.pattern
           : o->settings.target == PLG_TARGET_CALLBACK ? "callback"
           : o->channel.fd == PLG_OS_STDOUT            ? "stdout"
                                                       : "stderr";
}

static void report_loss(struct output *o)
{
    if (o->lost) {
        char count[PLG_DIGITS_ROOM + 1];
        *plg_put_u64(count, o->lost) = '\0';
        plg_warn("lines were not written to ", output_name(o), ": dropped=", count);
        o->lost = 0;
    }
}

void plg_report_losses(void)
{
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        report_loss(outputs + i);
    }
}

static struct plg_channel channel_for(const struct plg_output_settings *settings)
{
    const bool file = settings->target == PLG_TARGET_FILE;
    return (struct plg_channel){.pattern = file ? settings->path : NULL,
                                .fd = file                                    ? -1
                                      : settings->target == PLG_TARGET_STDOUT ? PLG_OS_STDOUT
                                                                              : PLG_OS_STDERR};
}

/* A recorder's file takes no text. If it cannot be made, its lines go to stderr. */
static const struct plg_output_settings *text_output(const struct plg_settings *settings, int i)
{
    static struct plg_output_settings fallback;
    const struct plg_output_settings *output = settings->outputs + i;
    if (i > 0 || settings->mode != PLG_MODE_RECORDER || output->target != PLG_TARGET_FILE) {
        return output;
    }
    fallback.target = PLG_TARGET_STDERR;
    fallback.version = ~0U;
    fallback.format = output->format;
    fallback.level = output->level;
    return &fallback;
}

int plg_configure_outputs(const struct plg_settings *settings, bool open_now)
{
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        const struct plg_output_settings *wanted = text_output(settings, i);
        struct output *o = outputs + i;
        if (wanted->version == o->settings.version) {
            continue;
        }
        struct plg_channel channel = channel_for(wanted);
        const int error = open_now && channel.pattern ? plg_check_channel(&channel) : 0;
        if (error) {
            return error;
        }
        report_loss(o);
        if (o->channel.fd != channel.fd) {
            plg_close_channel(&o->channel);
        }
        o->channel = channel;
        o->channel.pattern = channel.pattern ? o->settings.path : NULL;
        o->opened = channel.fd >= 0;
        o->torn = o->warned = false;
    }
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        struct plg_output_settings *own = &outputs[i].settings;
        *own = *text_output(settings, i);
        outputs[i].size_limit = (uint64_t)settings->output_size;
        own->format =
            own->format == PLG_FORMAT_AS_FIRST ? settings->outputs[0].format : own->format;
    }
    output_constants = settings->constants;
    renderer.constants = output_constants.keys[0] ? &output_constants : NULL;
    plg_refresh_renderer(&renderer);
    return 0;
}

void plg_set_output_callback(paramlog_callback *callback, void *user)
{
    host_callback = callback;
    host_callback_user = user;
}

static int check_output(struct output *o)
{
    const int error = plg_check_channel(&o->channel);
    if (error && !o->opened) {
        plg_warn("cannot open the output ", output_name(o), ": ", plg_os_error_text(error),
                 "; logging to stderr. Valid values: ", PLG_OUTPUT_VALUES);
        o->channel = (struct plg_channel){.fd = PLG_OS_STDERR};
        o->opened = true;
        return plg_check_channel(&o->channel);
    }
    o->opened = true;
    return error;
}

void plg_open_outputs(void)
{
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        if (outputs[i].settings.target == PLG_TARGET_FILE) {
            check_output(outputs + i);
        }
    }
}

void plg_close_outputs(void)
{
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        plg_close_channel(&outputs[i].channel);
    }
}

static char *put_for_output(const struct output *o, char *out, const struct plg_layout *layout,
                            const struct plg_record *record, struct plg_stamp stamp)
{
    if (o->settings.format == PLG_FORMAT_PRETTY) {
        const char *end =
            plg_put_line(&renderer, pretty_source, layout, record, stamp, PLG_STYLE_LOGFMT);
        /* Asked for each record, since the host can redirect a stream at any time. */
        const bool colour = colour_allowed && o->settings.target != PLG_TARGET_CALLBACK &&
                            plg_os_is_terminal(o->channel.fd);
        return plg_put_pretty(out, (struct plg_slice){pretty_source, (size_t)(end - pretty_source)},
                              colour);
    }
    return plg_put_line(&renderer, out, layout, record, stamp,
                        o->settings.format == PLG_FORMAT_JSON ? PLG_STYLE_JSON : PLG_STYLE_LOGFMT);
}

static void append_to(struct output *o, const struct plg_layout *layout,
                      const struct plg_record *record, struct plg_stamp stamp)
{
    const size_t end =
        (size_t)(put_for_output(o, o->buffer + o->used, layout, record, stamp) - o->buffer);
    if (o->settings.target != PLG_TARGET_CALLBACK) {
        o->used = end;
    } else if (host_callback) {
        o->buffer[end - 1] = '\0';
        host_callback(host_callback_user, (paramlog_level)plg_record_level(record), o->buffer,
                      end - 1);
    } else {
        o->lost++;
    }
}

bool plg_append_record(const struct plg_layout *layout, const struct plg_record *record,
                       struct plg_stamp stamp)
{
    bool full = false;
    for (struct output *o = outputs; o < outputs + PLG_OUTPUTS; o++) {
        if (o->settings.target != PLG_TARGET_NONE &&
            plg_record_level(record) >= o->settings.level) {
            append_to(o, layout, record, stamp);
            full |= o->used >= BATCH_SIZE;
        }
    }
    return full;
}

void plg_append_drops(uint64_t count)
{
    struct plg_notice notice;
    plg_make_notice(&notice, "lines were dropped", count);
    for (struct output *o = outputs; o < outputs + PLG_OUTPUTS; o++) {
        if (o->settings.target != PLG_TARGET_NONE) {
            append_to(o, notice.layout, &notice.record, notice.stamp);
            o->drops = o->used ? count : 0;
        }
    }
}

/* Takes what it wrote off `text`. */
static int write_text(struct output *o, struct plg_slice *text, enum plg_patience patience,
                      const struct plg_os_blocked *blocked)
{
    const char *start = text->text;
    const int error = plg_write_channel(&o->channel, text, patience, blocked);
    o->torn = text->text > start ? text->text[-1] != '\n' : o->torn;
    return error;
}

/* After a failure, output resumes on a fresh line that has the count. */
static int write_loss(struct output *o, enum plg_patience patience,
                      const struct plg_os_blocked *blocked)
{
    struct plg_notice notice;
    plg_make_notice(&notice, "lines could not be written", o->lost);
    notice_buffer[0] = '\n';
    const char *end =
        put_for_output(o, notice_buffer + o->torn, notice.layout, &notice.record, notice.stamp);
    struct plg_slice text = {notice_buffer, (size_t)(end - notice_buffer)};
    const int error = write_text(o, &text, patience, blocked);
    o->lost = error ? o->lost : 0;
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

/* Writes what is unsent, or as much of it as fills the file. A limit applies only to a file on a
 * disk, and no handler can interrupt a write to one. */
static int write_within_limit(struct output *o, enum plg_patience patience,
                              const struct plg_os_blocked *blocked)
{
    const int stuck = plg_switch_if_full(&o->channel, o->size_limit);
    if (stuck) {
        o->size_limit = 0;
        plg_warn("cannot start a new file for ", output_name(o), ": ", plg_os_error_text(stuck),
                 "; it will grow past output_size");
    }
    const size_t later =
        o->unsent.length - plg_length_within(&o->channel, o->unsent, o->size_limit);
    o->unsent.length -= later;
    const int error = write_text(o, &o->unsent, patience, blocked);
    o->unsent.length += later;
    return error;
}

static void write_output(struct output *o, enum plg_patience patience,
                         const struct plg_os_blocked *blocked)
{
    o->unsent = o->unsent.text ? o->unsent : (struct plg_slice){o->buffer, o->used};
    int error;
    do {
        error = check_output(o);
        error = !error && o->lost ? write_loss(o, patience, blocked) : error;
        error = error ? error : write_within_limit(o, patience, blocked);
    } while (!error && o->unsent.length);
    o->lost += count_records(o->unsent) + (o->unsent.length && o->drops ? o->drops - 1 : 0);
    o->unsent.text = NULL;
    o->used = 0;
    o->drops = 0;
    if (error && !o->warned) {
        o->warned = true;
        plg_warn("cannot write to ", output_name(o), ": ",
                 error == ETIMEDOUT ? "its reader has stalled" : plg_os_error_text(error),
                 "; lines are counted until it works again");
    }
}

void plg_write_outputs(enum plg_patience patience, const struct plg_os_blocked *blocked)
{
    for (struct output *o = outputs; o < outputs + PLG_OUTPUTS; o++) {
        if (o->settings.target != PLG_TARGET_CALLBACK && (o->used || o->lost)) {
            write_output(o, patience, blocked);
        }
    }
}

void plg_abandon_buffers(void)
{
    host_callback = NULL;
    plg_refresh_renderer(&renderer);
    for (int i = 0; i < PLG_OUTPUTS; i++) {
        outputs[i].used = 0;
        outputs[i].lost += outputs[i].drops;
        outputs[i].drops = 0;
    }
}

void plg_reset_outputs(void)
{
    renderer.pid = plg_os_process_id();
    plg_refresh_renderer(&renderer);
    for (struct output *o = outputs; o < outputs + PLG_OUTPUTS; o++) {
        o->used = 0;
        o->unsent.text = NULL;
        o->lost = o->drops = 0;
        o->torn = false;
        o->channel.next_check = 0; /* which finds that a path with %p now names another file */
    }
}
