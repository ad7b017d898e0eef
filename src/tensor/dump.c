#include "tensor/dump.h"

#include "base/hash.h"
#include "base/memory.h"
#include "float/digits.h"
#include "runtime/runtime.h"
#include "sink/channel.h"
#include "tensor/npy.h"
#include "tensor/planes.h"

#include <errno.h>
#include <unistd.h>

#define DUMP_LABEL_MAX 128
#define DUMP_LABEL_BUCKETS 256

/* Each label counts its own dumps, so a name does not depend on what other threads dump. */
struct dump_label {
    struct dump_label *next;
    int64_t uses;
    char text[];
};
static struct dump_label *dump_labels[DUMP_LABEL_BUCKETS];

static pid_t pid_at_load;

__attribute__((constructor)) static void note_pid_at_load(void)
{
    pid_at_load = getpid();
}

/* What is left can be no path, hidden file or option. */
static void make_dump_label(char *label, const char *name)
{
    size_t at = 0;
    for (; name[at] && at < DUMP_LABEL_MAX; at++) {
        const bool safe = plg_is_word(name[at]) || (at > 0 && strchr(".-", name[at]));
        label[at] = (char)(safe ? name[at] : '_');
    }
    label[at] = '\0';
}

/* Needs the registry lock. How often the label has been used before, or -1 if memory has run out.
 */
static int64_t use_dump_label(const char *text)
{
    const size_t size = strlen(text) + 1;
    struct dump_label **label = dump_labels + plg_hash(text, size) % DUMP_LABEL_BUCKETS;
    while (*label && strcmp((*label)->text, text) != 0) {
        label = &(*label)->next;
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
    const struct plg_visit visit = plg_begin_visit();
    plg_lock(&plg_registry_lock);
    d->settings = plg_settings.dump;
    const int64_t number = *d->settings.directory ? use_dump_label(label) : -1;
    plg_unlock(&plg_registry_lock);
    plg_end_visit(visit);
    return number;
}

/* The path without an extension. A forked child has its parent's counts, so it adds its id. */
static char *put_dump_stem(struct plg_dump *d, const char *label, int64_t number)
{
    plg_finish_path(d->path, d->settings.directory);
    char *out = d->path + strlen(d->path);
    out = plg_put(plg_put(plg_put(out, out[-1] == '/' ? "" : "/"), label), "-");
    out = plg_put_i64(out, number);
    if (pid_at_load && getpid() != pid_at_load) {
        out = plg_put_i64(plg_put(out, ".pid"), getpid());
    }
    return out;
}

static int write_text_plane(struct plg_dump *d, const struct plg_planes *p, int64_t *at)
{
    /* A number and what follows it take two bytes at least. */
    plg_create_file(&d->file, d->path, 2 * p->end[PLG_Y] * p->end[PLG_X], d->settings.limit);
    for (at[PLG_Y] = 0; at[PLG_Y] < p->end[PLG_Y] && !d->file.error; at[PLG_Y]++) {
        for (at[PLG_X] = 0; at[PLG_X] < p->end[PLG_X] && !d->file.error; at[PLG_X]++) {
            char text[PLG_FLOAT_ROOM];
            char *end = plg_put_number(text, plg_value_at(p, at), p->reader->domain);
            *end++ = at[PLG_X] + 1 < p->end[PLG_X] ? ' ' : '\n';
            plg_append_to_file(&d->file, text, (size_t)(end - text));
        }
    }
    return plg_finish_file(&d->file, d->path);
}

/* Leaves the path as the directory's, or as that of the file that failed. */
static int write_text_planes(struct plg_dump *d, const struct plg_planes *p, char *stem_end)
{
    for (int64_t batch = p->first[PLG_BATCH]; batch < p->end[PLG_BATCH]; batch++) {
        for (int64_t channel = p->first[PLG_CHANNEL]; channel < p->end[PLG_CHANNEL]; channel++) {
            char *out = plg_put_i64(plg_put(stem_end, "/b"), batch);
            *plg_put(plg_put_i64(plg_put(out, "_f"), channel), ".txt") = '\0';
            const int error = write_text_plane(d, p, (int64_t[PLG_ROLES]){batch, channel});
            if (error) {
                return error;
            }
        }
    }
    *stem_end = '\0';
    return 0;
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
    if (error) {
        char *out = plg_put(plg_put(plg_put(d->error, "cannot write "), d->path), ": ");
        const bool over = error == PLG_OVER_BUDGET;
        *plg_put(out, over ? "it would exceed dump_limit" : plg_error_text(error)) = '\0';
        report->error = d->error;
    } else {
        report->file = d->path;
    }
}
