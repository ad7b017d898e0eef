#include "recorder/file.h"

#include "settings/path.h"
#include "sink/signals.h"
#include "sink/streams.h"
#include "text/digits.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILES_KEPT 4
#define LINKS_FOLLOWED 40
/* From the kernel's ABI, 5.14 and later. */
#define ADVISE_POPULATE_WRITE 23

static bool read_file_header(int fd, struct plg_file_header *header)
{
    return pread(fd, header, sizeof *header, 0) == sizeof *header &&
           memcmp(header->magic, PLG_FILE_MAGIC, sizeof header->magic) == 0;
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
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0) {
        return errno == ENOENT ? STANDING_SPARE : STANDING_FOREIGN;
    }
    const bool ours = read_file_header(fd, &header);
    close(fd);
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
        return unlink(path) != 0 ? errno : 0;
    }
    for (; last > 0; last--) {
        if (rename(last > 1 ? numbered(from, path, last - 1) : path, numbered(to, path, last)) !=
            0) {
            return errno;
        }
    }
    return 0;
}

/* Returns 0 if the open file is empty and now ours, and EAGAIN if the path is worth another try.
 * The lock tells other processes that the file is live. The mapping keeps it, with no descriptor.
 */
static int claim_file(int fd, const char *path)
{
    struct stat opened, named;
    struct plg_file_header header;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return EBUSY;
    }
    if (fstat(fd, &opened) != 0 || stat(path, &named) != 0 || opened.st_ino != named.st_ino) {
        return EAGAIN;
    }
    if (!S_ISREG(opened.st_mode) || (opened.st_size > 0 && !read_file_header(fd, &header))) {
        return EEXIST;
    }
    const int error = opened.st_size > 0 ? move_aside(path, header.exited) : 0;
    return error || opened.st_size == 0 ? error : EAGAIN;
}

/* The room is taken now: a full disk would otherwise raise SIGBUS at some later store. */
static int map_file(int fd, size_t size, struct plg_file_header **mapped)
{
    const struct plg_file_header header = {
        .magic = {'P', 'A', 'R', 'A', 'M', 'R', 'E', 'C'},
        .version = PLG_FILE_VERSION,
        .block_count = (uint32_t)((size - sizeof header) / sizeof(struct plg_block)),
        .pid = (uint32_t)getpid()};
    struct plg_blocked blocked;
    plg_block_signals(&blocked);
    /* The header goes first, so that a file that a kill leaves half made is known for ours. */
    const ssize_t written = pwrite(fd, &header, sizeof header, 0);
    int error = written < 0 ? errno : written < (ssize_t)sizeof header ? ENOSPC : EINTR;
    while (error == EINTR) {
        error = posix_fallocate(fd, 0, (off_t)size);
    }
    plg_cancel_signal(&blocked, error);
    plg_unblock_signals(&blocked);
    if (error) {
        return error;
    }
    *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (*mapped == MAP_FAILED) {
        return errno;
    }
    /* So that calls take no page faults, and a child does not keep the lock. */
    madvise(*mapped, size, ADVISE_POPULATE_WRITE);
    madvise(*mapped, size, MADV_DONTFORK);
    return 0;
}

/* So that the file is moved aside, and not a link to it. realpath would need the file to exist. */
static void follow_links(char *path)
{
    static char target[PLG_PATH_MAX];
    ssize_t length;
    for (int i = 0; i < LINKS_FOLLOWED && (length = readlink(path, target, sizeof target)) > 0;
         i++) {
        const char *slash = strrchr(path, '/');
        const size_t kept = slash && target[0] != '/' ? (size_t)(slash + 1 - path) : 0;
        if (kept + (size_t)length >= PLG_PATH_MAX) {
            return;
        }
        *plg_put_slice(path + kept, (struct plg_slice){target, (size_t)length}) = '\0';
    }
}

int plg_create_recorder_file(char *path, size_t size, struct plg_file_header **header)
{
    follow_links(path);
    int error = EAGAIN;
    for (int tries = 0, renames = 0; error == EAGAIN && tries < 16; tries++) {
        const int fd = plg_above_streams(
            open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666));
        if (fd < 0) {
            return errno;
        }
        error = claim_file(fd, path);
        if (!error && (error = map_file(fd, size, header)) != 0) {
            unlink(path);
        }
        close(fd);
        /* Twice, for two copies of the library in a child of the first holder. */
        if (error == EBUSY && renames++ < 2) {
            char *end = plg_put(path + strlen(path), ".pid");
            *plg_put_u64(end, (uint64_t)getpid()) = '\0';
            error = EAGAIN;
        }
    }
    return error;
}
