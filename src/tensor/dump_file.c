#include "tensor/dump_file.h"

#include "sink/channel.h"
#include "sink/path.h"
#include "text/digits.h"

#include <errno.h>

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

int plg_charge_directory(const char *path, int64_t budget)
{
    const int64_t usage = plg_os_disk_usage(path), size = usage > DISK_BLOCK ? usage : DISK_BLOCK;
    return take_from_budget(size, budget) ? 0 : PLG_OVER_BUDGET;
}

void plg_refund_budget(int64_t size)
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

void plg_create_file(struct plg_dump_file *f, const char *path, int64_t size, int64_t budget)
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
}

static void write_buffered(struct plg_dump_file *f)
{
    struct plg_os_blocked blocked;
    charge_budget(f, f->written + (int64_t)f->buffered);
    plg_os_block_signals(&blocked);
    if (!f->error) {
        struct plg_channel channel = {.fd = f->descriptor, .file.regular = true};
        struct plg_slice text = {(const char *)f->buffer, f->buffered};
        f->error = plg_write_channel(&channel, &text, PLG_FULL_PATIENCE, &blocked);
    }
    plg_os_unblock_signals(&blocked);
    f->written += (int64_t)f->buffered;
    f->buffered = 0;
}

void plg_append_to_file(struct plg_dump_file *f, const void *data, size_t size)
{
    if (size > sizeof f->buffer - f->buffered) {
        write_buffered(f);
    }
    memcpy(f->buffer + f->buffered, data, size);
    f->buffered += size;
}

int plg_finish_file(struct plg_dump_file *f, const char *path)
{
    if (f->descriptor >= 0) {
        write_buffered(f);
        const int closing = plg_os_close(f->descriptor);
        f->error = f->error ? f->error : closing;
        charge_budget(f, plg_os_disk_usage(f->temporary));
        f->error = f->error ? f->error : plg_os_rename(f->temporary, path);
        if (f->error) {
            plg_os_remove(f->temporary);
        }
    }
    if (f->error) {
        plg_refund_budget(f->charged);
    }
    return f->error;
}
