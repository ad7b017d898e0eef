#include "tensor/dump.h"

#include "os/memory.h"
#include "os/os.h"
#include "os/paths.h"
#include "runtime/dump_owner.h"
#include "runtime/registry.h"
#include "runtime/thread.h"
#include "sink/path.h"
#include "tensor/npy.h"
#include "tensor/planes.h"
#include "text/digits.h"
#include "text/hash.h"

#include <errno.h>

#define DUMP_LABEL_MAX 128

/* Each label counts its own dumps, so a name does not depend on what other threads dump. The
 * labels form a tree, in which two bits of the hash pick each next branch. */
struct dump_label {
    struct dump_label *branches[4];
    int64_t uses;
    char text[];
};
static struct dump_label *dump_labels;

/* What is left can be no path, hidden file or option. */
static void make_dump_label(char *label, const char *name)
{
    size_t at = 0;
    for (; name[at] && at < DUMP_LABEL_MAX; at++) {
        const bool safe = plg_is_word(name[at]) || (at > 0 && strchr(".-", name[at]));
        label[at] = (char)(safe ? name[at] : '_');
    }
    label[at] = '\0';
    plg_avoid_device_name(label);
}

/* Needs the registry lock. The earlier uses of the label, or -1 if memory has run out.
 * Labels that would name one file share a count. */
static int64_t use_dump_label(const char *given)
{
    char text[DUMP_LABEL_MAX + 1];
    const size_t size = strlen(given) + 1;
    plg_fold_case(memcpy(text, given, size));
    struct dump_label **label = &dump_labels;
    for (uint64_t hash = plg_hash(text, size); *label && strcmp((*label)->text, text) != 0;
         hash >>= 2) {
        label = (*label)->branches + hash % 4;
    }
    if (!*label) {
        *label = plg_keep(sizeof **label + size);
        if (!*label) {
            return -1;
        }
        memcpy((*label)->text, text, size);
    }
    return (*label)->uses++;
}

/* Copies the settings, and gives the dump's number, or -1 if there is to be none. */
static int64_t begin_dump(struct plg_dump *d, const char *label)
{
    const struct plg_host_state host = plg_enter_library();
    plg_lock(&plg_registry_lock);
    d->settings = plg_settings.dump;
    const int64_t number = *d->settings.directory ? use_dump_label(label) : -1;
    plg_unlock(&plg_registry_lock);
    plg_leave_library(host);
    return number;
}

/* The path without an extension. */
static char *put_dump_stem(struct plg_dump *d, const char *label, int64_t number)
{
    char owner[PLG_OWNER_ROOM];
    plg_finish_path(d->path, d->settings.directory);
    char *out = d->path + strlen(d->path);
    out = plg_put(out, out[-1] == '/' ? "" : "/");
    *out = '\0';
    const struct plg_host_state host = plg_enter_library();
    *plg_put_dump_owner(owner, d->path) = '\0';
    plg_leave_library(host);
    return plg_put(plg_put_i64(plg_put(plg_put(out, label), "-"), number), owner);
}

static bool is_plane_name(const char *name)
{
    const char *digits = "0123456789";
    const size_t batch = *name == 'b' ? strspn(name + 1, digits) : 0;
    if (!batch || strncmp(name + 1 + batch, "_f", 2) != 0) {
        return false;
    }
    const size_t channel = strspn(name + 3 + batch, digits);
    return channel && strcmp(name + 3 + batch + channel, ".txt") == 0;
}

static int write_text_plane(struct plg_dump *d, const struct plg_planes *p, int64_t *at)
{
    /* A number and what follows it take two bytes at least. */
    plg_create_file(&d->file, d->path, 2 * p->end[PLG_Y] * p->end[PLG_X], d->settings.limit);
    for (at[PLG_Y] = 0; at[PLG_Y] < p->end[PLG_Y] && !d->file.error; at[PLG_Y]++) {
        for (at[PLG_X] = 0; at[PLG_X] < p->end[PLG_X] && !d->file.error; at[PLG_X]++) {
            char text[PLG_FLOAT_ROOM];
            char *end = plg_put_number(text, plg_value_at(p, at), p->reader->domain);
            d->file.error = p->reader->error ? EIO : 0;
            *end++ = at[PLG_X] + 1 < p->end[PLG_X] ? ' ' : '\n';
            plg_append_to_file(&d->file, text, (size_t)(end - text));
        }
    }
    return plg_finish_file(&d->file, d->path);
}

/* The directory ends up with all of the chosen planes and no earlier ones, or with none. */
static int write_text_planes(struct plg_dump *d, const struct plg_planes *p, char *stem_end)
{
    int64_t charged = 0;
    int error = 0;
    *stem_end = '\0';
    plg_os_clear_directory(d->path, is_plane_name);
    for (int64_t b = p->first[PLG_BATCH]; b < p->end[PLG_BATCH] && !error; b++) {
        for (int64_t f = p->first[PLG_CHANNEL]; f < p->end[PLG_CHANNEL] && !error; f++) {
            char *out = plg_put_i64(plg_put(stem_end, "/b"), b);
            *plg_put(plg_put_i64(plg_put(out, "_f"), f), ".txt") = '\0';
            error = write_text_plane(d, p, (int64_t[PLG_AXES]){b, f});
            charged += error ? 0 : d->file.charged;
        }
    }
    *stem_end = '\0';
    error = error ? error : plg_charge_directory(d->path, d->settings.limit);
    if (error) {
        plg_os_clear_directory(d->path, is_plane_name);
        plg_refund_budget(charged);
    }
    return error;
}

void plg_dump(struct plg_dump *d, struct plg_reader *reader, const char *function,
              struct plg_report *report)
{
    char label[DUMP_LABEL_MAX + 1];
    const char *name = reader->tensor->name;
    make_dump_label(label, name && *name ? name : function);
    const int64_t number = begin_dump(d, label);
    if (number < 0) {
        report->error = *d->settings.directory ? "cannot dump: memory has run out" : NULL;
        return;
    }
    char *stem_end = put_dump_stem(d, label, number);
    int error;
    if (d->settings.format == PLG_DUMP_TEXT) {
        struct plg_planes planes;
        report->error =
            reader->geometry.count
                ? plg_choose_planes(&planes, reader, d->settings.batch, d->settings.channel)
                : "an empty tensor has no text files";
        if (report->error) {
            return;
        }
        error = write_text_planes(d, &planes, stem_end);
    } else {
        *plg_put(stem_end, ".npy") = '\0';
        error = plg_write_npy(&d->file, d->path, d->settings.limit, reader);
    }
    if (reader->error) {
        report->error = reader->error;
    } else if (error) {
        char *out = plg_put(plg_put(plg_put(d->error, "cannot write "), d->path), ": ");
        const bool over = error == PLG_OVER_BUDGET;
        *plg_put(out, over ? "it would exceed dump_limit" : plg_os_error_text(error)) = '\0';
        report->error = d->error;
    } else {
        report->file = d->path;
    }
}
