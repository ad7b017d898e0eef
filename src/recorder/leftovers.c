#include "recorder/leftovers.h"

#include "os/os.h"
#include "recorder/format.h"
#include "text/slice.h"

/* Each new process opens them all, so their number has a limit too. */
#define LEFTOVERS_KEPT 64
#define SUFFIX_ROOM 48

struct leftover {
    char suffix[SUFFIX_ROOM];
    bool crashed;
    uint64_t written;
    uint64_t size;
};

struct sweep {
    bool deletes;
    uint64_t size;
    int count;
    struct leftover found[LEFTOVERS_KEPT + 1];
};

static char swept_path[PLG_PATH_ROOM];

static const char *path_with(const char *suffix)
{
    static char path[sizeof swept_path + SUFFIX_ROOM];
    *plg_put(plg_put(path, swept_path), suffix) = '\0';
    return path;
}

static const char *last_part_of_path(void)
{
    const char *slash = strrchr(swept_path, '/');
    return slash ? slash + 1 : swept_path;
}

/* Whether we could have added this to a path: .pid71, and perhaps .pid72 or .1 after that. */
static bool is_own_suffix(struct plg_slice suffix)
{
    const struct plg_slice pid = plg_slice_of(PLG_PID_SUFFIX);
    bool own = suffix.length < SUFFIX_ROOM && plg_starts_with(suffix, pid);
    while (own && suffix.length) {
        own = suffix.text[0] == '.';
        suffix = plg_slice_from(suffix, plg_starts_with(suffix, pid) ? pid.length : 1);
        own = own && suffix.length && plg_is_digit(suffix.text[0]);
        while (suffix.length && plg_is_digit(suffix.text[0])) {
            suffix = plg_slice_from(suffix, 1);
        }
    }
    return own;
}

static bool read_whole(int fd, uint64_t offset, void *bytes, size_t size)
{
    size_t got;
    return plg_os_read_at(fd, offset, bytes, size, &got) == 0 && got == size;
}

static uint64_t offset_of_block(uint32_t index)
{
    return sizeof(struct plg_file_header) + (uint64_t)index * sizeof(struct plg_block);
}

/* Blocks are taken in order, so those that were never used are at the end. */
static void trim_file(int fd, struct plg_file_header header)
{
    const uint32_t before = header.block_count;
    struct plg_block_header last;
    while (header.block_count &&
           read_whole(fd, offset_of_block(header.block_count - 1), &last, sizeof last) &&
           !last.contents && !last.used) {
        header.block_count--;
    }
    if (header.block_count < before) {
        plg_os_shorten_file(fd, &header, sizeof header, offset_of_block(header.block_count));
    }
}

/* False unless it is a recorder's file whose process has ended. The header is read first: a lock on
 * a file that is still empty would turn its maker away. */
static bool trim_and_measure(struct leftover *file)
{
    struct plg_file_header header;
    int fd;
    if (plg_os_open(path_with(file->suffix), PLG_OS_CHANGE, &fd) != 0) {
        return false;
    }
    const bool ended = plg_os_identify(fd).regular && read_whole(fd, 0, &header, sizeof header) &&
                       memcmp(header.magic, PLG_FILE_MAGIC, sizeof header.magic) == 0 &&
                       header.version <= PLG_FILE_VERSION && plg_os_lock_file(fd) &&
                       read_whole(fd, 0, &header, sizeof header); /* as its process left it */
    if (ended) {
        trim_file(fd, header);
        file->crashed = !header.exited;
        file->written = plg_os_time_written(fd);
        file->size = plg_os_identify(fd).size;
    }
    plg_os_close(fd);
    return ended;
}

static void delete_least_wanted(struct sweep *sweep)
{
    struct leftover *least = sweep->found;
    for (struct leftover *file = least + 1; file < sweep->found + sweep->count; file++) {
        if (file->crashed == least->crashed ? file->written < least->written : least->crashed) {
            least = file;
        }
    }
    plg_os_remove(path_with(least->suffix));
    sweep->size -= least->size;
    *least = sweep->found[--sweep->count];
}

static void sweep_name(void *user, const char *name)
{
    struct sweep *sweep = user;
    const struct plg_slice stem = plg_slice_of(last_part_of_path());
    if (!plg_starts_with(plg_slice_of(name), stem) ||
        !is_own_suffix(plg_slice_of(name + stem.length))) {
        return;
    }
    struct leftover *file = sweep->found + sweep->count;
    *plg_put(file->suffix, name + stem.length) = '\0';
    if (trim_and_measure(file) && sweep->deletes) {
        sweep->size += file->size;
        if (++sweep->count > LEFTOVERS_KEPT) {
            delete_least_wanted(sweep);
        }
    }
}

static void sweep_directory(bool deletes, uint64_t room)
{
    static struct sweep sweep;
    static char directory[sizeof swept_path + 1];
    const struct plg_slice lead = {swept_path, (size_t)(last_part_of_path() - swept_path)};
    *plg_put(plg_put_slice(directory, lead), ".") = '\0';
    sweep.deletes = deletes;
    sweep.size = 0;
    sweep.count = 0;
    plg_os_list_directory(directory, sweep_name, &sweep);
    /* One is always kept, since it may be from a run with a larger recorder_size. */
    while (sweep.size > room && sweep.count > 1) {
        delete_least_wanted(&sweep);
    }
}

void plg_sweep_leftovers(const char *path, uint64_t room)
{
    *plg_put(swept_path, path) = '\0';
    sweep_directory(true, room);
}

void plg_trim_leftovers(void)
{
    if (*swept_path) {
        sweep_directory(false, 0);
    }
}
