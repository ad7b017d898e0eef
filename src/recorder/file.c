#include "recorder/file.h"

#include "os/os.h"
#include "recorder/format.h"
#include "text/digits.h"
#include "text/slice.h"

#include <errno.h>

/* The files that ended processes have left at PATH.pidN. Each child of a recording process makes
 * one, so without this they would fill the disk. */

#define PID_SUFFIX ".pid"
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
    const struct plg_slice pid = plg_slice_of(PID_SUFFIX);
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

/* Cuts the blocks that were never used off each file. Then it deletes files until the rest are few
 * and fit in `room` bytes: clean runs before crashed ones, and older before newer. */
static void sweep_leftovers(const char *path, uint64_t room)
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

/* Making the file */

#define FILES_KEPT 4

enum file_start { FILE_EMPTY, FILE_OF_RECORDER, FILE_OF_OTHER };

static enum file_start read_file_start(int fd, struct plg_file_header *header)
{
    size_t got = 0;
    if (!plg_os_identify(fd).regular || plg_os_read_at(fd, 0, header, sizeof *header, &got) != 0) {
        return FILE_OF_OTHER;
    }
    if (got == sizeof *header && memcmp(header->magic, PLG_FILE_MAGIC, sizeof header->magic) == 0) {
        return FILE_OF_RECORDER;
    }
    return got ? FILE_OF_OTHER : FILE_EMPTY;
}

static const char *numbered(char *name, const char *path, unsigned number)
{
    *plg_put_u64(plg_put(plg_put(name, path), "."), number) = '\0';
    return name;
}

enum standing { STANDING_SPARE, STANDING_CRASHED, STANDING_FOREIGN };

static enum standing standing_of(const char *path)
{
    struct plg_file_header header;
    int fd;
    const int error = plg_os_open(path, PLG_OS_READ, &fd);
    if (error) {
        return error == ENOENT ? STANDING_SPARE : STANDING_FOREIGN;
    }
    const bool ours = read_file_start(fd, &header) == FILE_OF_RECORDER;
    plg_os_close(fd);
    return !ours ? STANDING_FOREIGN : header.exited ? STANDING_SPARE : STANDING_CRASHED;
}

/* Moves the file to path.1. Those before it move up as far as the first that is missing or ended
 * well. A good run's file never pushes out a crashed one: if there is no other room, it goes. */
static int move_aside(const char *path, bool exited)
{
    static char from[PLG_PATH_ROOM + PLG_DIGITS_ROOM], to[sizeof from];
    unsigned last = 1;
    enum standing standing;
    while ((standing = standing_of(numbered(to, path, last))) == STANDING_CRASHED &&
           last < FILES_KEPT) {
        last++;
    }
    if (standing == STANDING_FOREIGN) {
        return EEXIST;
    }
    if (standing == STANDING_CRASHED && exited) {
        return plg_os_remove(path);
    }
    int error = 0;
    for (; last > 0 && !error; last--) {
        error = plg_os_rename(last > 1 ? numbered(from, path, last - 1) : path,
                              numbered(to, path, last));
    }
    return error;
}

/* Returns 0 if the open file is empty and now ours, and EAGAIN if the path is worth another try.
 * The lock tells other processes that the file is live. The mapping keeps it, with no descriptor.
 */
static int claim_file(int fd, const char *path)
{
    struct plg_file_header header;
    if (!plg_os_lock_file(fd)) {
        return EBUSY;
    }
    if (!plg_os_same_file(plg_os_identify(fd), plg_os_identify_path(path))) {
        return EAGAIN;
    }
    const enum file_start start = read_file_start(fd, &header);
    if (start != FILE_OF_RECORDER) {
        return start == FILE_EMPTY ? 0 : EEXIST;
    }
    const int error = move_aside(path, header.exited);
    return error ? error : EAGAIN;
}

/* The header is written first, so that a file that a kill leaves half made is known for ours. */
static int map_file(int fd, size_t size, struct plg_file_header **mapped)
{
    const struct plg_file_header header = {
        .magic = {'P', 'A', 'R', 'A', 'M', 'R', 'E', 'C'},
        .version = PLG_FILE_VERSION,
        .block_count = (uint32_t)((size - sizeof header) / sizeof(struct plg_block)),
        .pid = plg_os_process_id()};
    void *memory = NULL;
    const int error = plg_os_map_file(fd, &header, sizeof header, size, &memory);
    *mapped = memory;
    return error;
}

int plg_create_recorder_file(char *path, size_t size, struct plg_file_header **header)
{
    plg_os_follow_links(path); /* so that the file is moved aside, and not a link to it */
    sweep_leftovers(path, (uint64_t)FILES_KEPT * size);
    int error = EAGAIN;
    int earlier = PLG_OS_NO_FILE; /* the file that was in the way, whose permissions are kept */
    for (int tries = 0, renames = 0; error == EAGAIN && tries < 16; tries++) {
        int fd;
        error = plg_os_open_like(path, PLG_OS_MAP, earlier, &fd);
        if (error) {
            break;
        }
        if (earlier != PLG_OS_NO_FILE) {
            plg_os_close(earlier);
        }
        earlier = fd;
        error = claim_file(fd, path);
        if (!error && (error = map_file(fd, size, header)) != 0) {
            plg_os_remove(path);
        }
        /* Twice, for two copies of the library in a child of the first holder. */
        if (error == EBUSY && renames++ < 2) {
            char *end = plg_put(path + strlen(path), PID_SUFFIX);
            *plg_put_u64(end, plg_os_process_id()) = '\0';
            error = EAGAIN;
        }
    }
    if (earlier != PLG_OS_NO_FILE) {
        plg_os_close(earlier);
    }
    return error;
}
