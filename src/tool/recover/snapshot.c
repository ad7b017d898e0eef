/* Copies the file instead of mapping it, since a mapped file that shrinks raises SIGBUS. */
#include "tool/cli.h"
#include "tool/recover/recover.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define LARGEST_FILE ((size_t)1 << 30)

static void read_all(int fd, const char *path, struct plg_snapshot *snapshot)
{
    for (size_t room = 0; snapshot->size < LARGEST_FILE;) {
        if (snapshot->size == room) {
            room = room ? 2 * room : 1 << 20;
            snapshot->bytes = plg_cli_resize(snapshot->bytes, room, 1);
        }
        const ssize_t got = read(fd, snapshot->bytes + snapshot->size, room - snapshot->size);
        if (got < 0 && errno != EINTR) {
            plg_cli_die("cannot read %s: %s", path, strerror(errno));
        }
        if (got == 0) {
            break;
        }
        snapshot->size += got > 0 ? (size_t)got : 0;
    }
}

static bool read_at(int fd, void *bytes, size_t size, size_t offset)
{
    const bool whole = pread(fd, bytes, size, (off_t)offset) == (ssize_t)size;
    __atomic_thread_fence(__ATOMIC_ACQUIRE); /* pairs with the recorder's stores */
    return whole;
}

/* A copy holds if the block was not reused during it; see start_block. */
static void copy_live_block(int fd, struct plg_block *block, size_t offset)
{
    struct plg_block_header before, after;
    for (int tries = 0; tries < 8; tries++) {
        if (read_at(fd, &before, sizeof before, offset) &&
            read_at(fd, block->bytes, sizeof block->bytes, offset + sizeof before) &&
            read_at(fd, &after, sizeof after, offset) && before.reuses == after.reuses) {
            block->header = after;
            block->header.used = before.used < after.used ? before.used : after.used;
            if (before.ring == after.ring && before.first == after.first) {
                return;
            }
        }
    }
    block->header.used = 0;
}

/* Definitions are copied last, so that they cover every record. */
static void copy_live_blocks(int fd, const struct plg_snapshot *snapshot)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t at = sizeof(struct plg_file_header);
             at + sizeof(struct plg_block) <= snapshot->size; at += sizeof(struct plg_block)) {
            uint32_t contents;
            if (pass == 0 || (read_at(fd, &contents, sizeof contents, at) &&
                              contents == PLG_BLOCK_DEFINITIONS)) {
                copy_live_block(fd, (void *)(snapshot->bytes + at), at);
            }
        }
    }
}

struct plg_snapshot plg_take_snapshot(const char *path)
{
    struct plg_snapshot snapshot = {NULL, 0, false};
    const int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        plg_cli_die("cannot open %s: %s", path, strerror(errno));
    }
    snapshot.live = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    flock(fd, LOCK_UN);
    read_all(fd, path, &snapshot);
    if (snapshot.live) {
        copy_live_blocks(fd, &snapshot);
    }
    close(fd);
    return snapshot;
}
