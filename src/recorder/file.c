#include "recorder/file.h"

#include "os/os.h"
#include "recorder/leftovers.h"
#include "text/digits.h"

#include <errno.h>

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
    plg_sweep_leftovers(path, (uint64_t)FILES_KEPT * size);
    int error = EAGAIN;
    for (int tries = 0, renames = 0; error == EAGAIN && tries < 16; tries++) {
        int fd;
        error = plg_os_open(path, PLG_OS_MAP, &fd);
        if (error) {
            return error;
        }
        error = claim_file(fd, path);
        if (!error && (error = map_file(fd, size, header)) != 0) {
            plg_os_remove(path);
        }
        plg_os_close(fd);
        /* Twice, for two copies of the library in a child of the first holder. */
        if (error == EBUSY && renames++ < 2) {
            char *end = plg_put(path + strlen(path), PLG_PID_SUFFIX);
            *plg_put_u64(end, plg_os_process_id()) = '\0';
            error = EAGAIN;
        }
    }
    return error;
}
