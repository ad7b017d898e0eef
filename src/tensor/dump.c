/* The files of PARAMLOG_DUMP: their budget, their two formats and their names. */
#include "tensor/dump.h"

#include "os/memory.h"
#include "os/os.h"
#include "os/paths.h"
#include "runtime/dump_owner.h"
#include "runtime/state.h"
#include "sink/log_file.h"
#include "sink/path.h"
#include "tensor/reader.h"
#include "tensor/report.h"
#include "text/digits.h"
#include "text/hash.h"
#include "text/slice.h"

#include <errno.h>

/* A file, and the budget. */

/* The usual one. A disk with larger blocks says so once a file is on it. */
#define DISK_BLOCK 4096

/* Relaxed: the count publishes nothing. */
static _Atomic int64_t dumped_bytes;

/* False, and nothing is taken, if that would pass the budget. */
static bool take_from_budget(int64_t size, int64_t budget)
{
    int64_t used = atomic_load_explicit(&dumped_bytes, memory_order_relaxed);
    while (size <= budget - used) {
        if (atomic_compare_exchange_weak_explicit(&dumped_bytes, &used, used + size,
                                                  memory_order_relaxed, memory_order_relaxed)) {
            return true;
        }
    }
    return false;
}

/* Makes sure that the budget covers `size` bytes of the file, in whole blocks. */
static void charge_budget(struct plg_dump_file *f, int64_t size)
{
    size = (size + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
    if (f->error || size <= f->charged) {
        return;
    }
    if (take_from_budget(size - f->charged, f->budget)) {
        f->charged = size;
    } else {
        f->error = PLG_OVER_BUDGET;
    }
}

/* Counts a directory that was made for such files. Returns 0 or PLG_OVER_BUDGET. */
static int charge_directory(const char *path, int64_t budget)
{
    const int64_t usage = plg_os_disk_usage(path), size = usage > DISK_BLOCK ? usage : DISK_BLOCK;
    return take_from_budget(size, budget) ? 0 : PLG_OVER_BUDGET;
}

/* For finished files that have been removed again. */
static void refund_budget(int64_t size)
{
    atomic_fetch_sub_explicit(&dumped_bytes, size, memory_order_relaxed);
}

/* Never through a link, or into a file that someone else has made. */
static int open_temporary(char *path, int *descriptor)
{
    int error = plg_os_open(path, PLG_OS_CREATE, descriptor);
    if (error == EEXIST) {
        plg_os_remove(path); /* left by a process that was killed */
    } else if (error != ENOENT || (error = plg_make_parent_directories(path)) != 0) {
        return error;
    }
    return plg_os_open(path, PLG_OS_CREATE, descriptor);
}

/* Makes the directories that are missing. `size` is the least that the file will cost. */
static void create_dump_file(struct plg_dump_file *f, const char *path, int64_t size,
                             int64_t budget)
{
    f->descriptor = PLG_OS_NO_FILE;
    f->error = 0;
    f->budget = budget;
    f->charged = f->written = 0;
    f->buffered = 0;
    *plg_put(plg_put_u64(plg_put(plg_put(f->temporary, path), "."), plg_os_thread_id()), ".tmp") =
        '\0';
    charge_budget(f, size);
    if (!f->error) {
        f->error = open_temporary(f->temporary, &f->descriptor);
    }
    f->is_open = f->descriptor >= 0;
}

static void write_buffered(struct plg_dump_file *f)
{
    charge_budget(f, f->written + (int64_t)f->buffered);
    if (!f->error) {
        f->error = plg_write_to_disk(f->descriptor,
                                     (struct plg_slice){(const char *)f->buffer, f->buffered});
    }
    f->written += (int64_t)f->buffered;
    f->buffered = 0;
}

/* At most a buffer at a time. */
static void append_to_dump_file(struct plg_dump_file *f, const void *data, size_t size)
{
    if (size > sizeof f->buffer - f->buffered) {
        write_buffered(f);
    }
    memcpy(f->buffer + f->buffered, data, size);
    f->buffered += size;
}

/* Returns 0, or the error after which nothing is left of the file. */
static int finish_dump_file(struct plg_dump_file *f, const char *path)
{
    if (f->is_open) {
        write_buffered(f);
        f->is_open = false;
        const int closing = plg_os_close(f->descriptor);
        f->error = f->error ? f->error : closing;
        charge_budget(f, plg_os_disk_usage(f->temporary));
        f->error = f->error ? f->error : plg_os_rename(f->temporary, path);
        if (f->error) {
            plg_os_remove(f->temporary);
        }
    }
    if (f->error) {
        refund_budget(f->charged);
    }
    return f->error;
}

/* The host may have closed the descriptor since, and given its number to another file. */
void plg_abandon_dump(struct plg_dump *d)
{
    struct plg_dump_file *f = &d->file;
    if (f->is_open) {
        f->is_open = false;
        if (plg_os_same_file(plg_os_identify(f->descriptor), plg_os_identify_path(f->temporary))) {
            plg_os_close(f->descriptor);
        }
        plg_os_remove(f->temporary);
        refund_budget(f->charged);
    }
}

/* NumPy's .npy format, version 1.0. */

#define NPY_PREAMBLE 10
#define NPY_ALIGNMENT 64
#define NPY_HEADER_ROOM 320

/* Whether NumPy has a type for the codes. If not, the file holds their real values. */
static bool numpy_has_codes(const struct plg_reader *r)
{
    return !r->quantized &&
           (!plg_is_float(r->type) || r->code_size >= 4 || r->tensor->info.dtype == PARAMLOG_F16);
}

static size_t make_npy_header(char *header, const struct plg_reader *r, size_t item_size)
{
    const paramlog_tensor_info *info = &r->tensor->info;
    const char *kind = r->quantized || plg_is_float(r->type)  ? "f"
                       : r->type->encoding == PLG_CODE_BOOL   ? "b"
                       : r->type->encoding == PLG_CODE_SIGNED ? "i"
                                                              : "u";
    const char *order = item_size == 1 ? "|" : "<";
    char *out = plg_put(plg_put(plg_put(header + NPY_PREAMBLE, "{'descr': '"), order), kind);
    out = plg_put(plg_put_u64(out, item_size), "', 'fortran_order': False, 'shape': (");
    for (int d = 0; d < info->rank; d++) {
        out = plg_put_i64(plg_put(out, d ? ", " : ""), info->shape[d]);
    }
    out = plg_put(out, info->rank == 1 ? ",), }" : "), }");
    while ((out + 1 - header) % NPY_ALIGNMENT) {
        *out++ = ' ';
    }
    *out++ = '\n';
    const size_t length = (size_t)(out - header) - NPY_PREAMBLE;
    const unsigned char preamble[NPY_PREAMBLE] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (unsigned char)length, (unsigned char)(length >> 8)};
    memcpy(header, preamble, sizeof preamble);
    return NPY_PREAMBLE + length;
}

/* Returns as finish_dump_file does. */
static int write_npy(struct plg_dump_file *file, const char *path, int64_t budget,
                     struct plg_reader *r)
{
    const bool as_stored = numpy_has_codes(r);
    const size_t item_size = as_stored ? r->code_size : r->domain == PLG_AS_F32 ? 4 : 8;
    char header[NPY_HEADER_ROOM];
    const size_t header_size = make_npy_header(header, r, item_size);
    create_dump_file(file, path, (int64_t)header_size + r->geometry.count * (int64_t)item_size,
                     budget);
    append_to_dump_file(file, header, header_size);
    for (int64_t first = 0; first < r->geometry.count && !file->error; first += PLG_CHUNK) {
        const size_t count = plg_chunk_at(r, first, PLG_CHUNK);
        const void *codes = plg_read_codes(r, first, count);
        file->error = r->error ? EIO : 0;
        append_to_dump_file(file, as_stored ? codes : plg_decode(r, codes, first, count),
                            count * item_size);
    }
    return finish_dump_file(file, path);
}

/* Names, and the text format. */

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
    create_dump_file(&d->file, d->path, 2 * p->end[PLG_Y] * p->end[PLG_X], d->settings.limit);
    for (at[PLG_Y] = 0; at[PLG_Y] < p->end[PLG_Y] && !d->file.error; at[PLG_Y]++) {
        for (at[PLG_X] = 0; at[PLG_X] < p->end[PLG_X] && !d->file.error; at[PLG_X]++) {
            char text[PLG_FLOAT_ROOM];
            char *end = plg_put_number(text, plg_value_at(p, at), p->reader->domain);
            d->file.error = p->reader->error ? EIO : 0;
            *end++ = at[PLG_X] + 1 < p->end[PLG_X] ? ' ' : '\n';
            append_to_dump_file(&d->file, text, (size_t)(end - text));
        }
    }
    return finish_dump_file(&d->file, d->path);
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
    error = error ? error : charge_directory(d->path, d->settings.limit);
    if (error) {
        plg_os_clear_directory(d->path, is_plane_name);
        refund_budget(charged);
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
        error = write_npy(&d->file, d->path, d->settings.limit, reader);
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
