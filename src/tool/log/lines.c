#include "tool/log/lines.h"

#include "tool/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Small enough to stay in the cache. */
#define READ_SIZE ((size_t)128 << 10)
#define BUFFER_SIZE (PLG_INPUT_LINE_MAX + 1)

void plg_open_lines(struct plg_lines *l, const char *path, bool follow)
{
    struct stat status;
    *l = (struct plg_lines){.path = path, .follow = follow, .ended = true};
    l->buffer = plg_cli_resize(NULL, BUFFER_SIZE, 1);
    l->fd = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    if (l->fd < 0 || fstat(l->fd, &status) != 0) {
        l->error = errno;
        l->at_end = true;
    } else {
        l->regular = S_ISREG(status.st_mode);
    }
}

void plg_close_lines(struct plg_lines *l)
{
    if (l->path && l->fd >= 0) {
        close(l->fd);
    }
    free(l->buffer);
    l->buffer = NULL;
}

/* Goes back to the start if the file was emptied, or if rotation put another at its path. */
static bool start_again(struct plg_lines *l)
{
    struct stat ours, named;
    if (fstat(l->fd, &ours) != 0 || (uint64_t)ours.st_size > l->offset) {
        return false;
    }
    if ((uint64_t)ours.st_size < l->offset) {
        lseek(l->fd, 0, SEEK_SET);
    } else {
        /* Until the new file has something, the writer may still be using the old one. */
        const bool replaced = l->path && stat(l->path, &named) == 0 && named.st_size > 0 &&
                              (named.st_ino != ours.st_ino || named.st_dev != ours.st_dev);
        const int fd = replaced ? open(l->path, O_RDONLY | O_CLOEXEC) : -1;
        if (fd < 0) {
            return false;
        }
        close(l->fd);
        l->fd = fd;
    }
    l->offset = 0;
    return true;
}

/* Moves the unfinished line to the front. Of one that fills the buffer, only the end is kept: a
 * record can follow a long progress display, or the hole that copytruncate leaves. */
static void make_room(struct plg_lines *l)
{
    if (l->end - l->start == BUFFER_SIZE) {
        l->start = BUFFER_SIZE / 2;
        l->too_long = true;
    }
    memmove(l->buffer, l->buffer + l->start, l->end - l->start);
    l->end -= l->start;
    l->searched = l->end;
    l->start = 0;
}

/* False if there is nothing yet. */
static bool read_more(struct plg_lines *l)
{
    make_room(l);
    if (!l->regular && poll(&(struct pollfd){l->fd, POLLIN, 0}, 1, 0) == 0) {
        /* Whoever reads our output must not wait for the writer of our input. */
        plg_hide_progress();
        fflush(stdout);
        if (l->follow) {
            return false;
        }
        poll(&(struct pollfd){l->fd, POLLIN, 0}, 1, -1);
    }
    const size_t room = BUFFER_SIZE - l->end;
    const ssize_t count = read(l->fd, l->buffer + l->end, room < READ_SIZE ? room : READ_SIZE);
    if (count == 0 && l->follow && l->regular) {
        return start_again(l);
    }
    if (count <= 0) {
        l->at_end = count == 0 || (errno != EINTR && errno != EAGAIN);
        l->error = count < 0 && l->at_end ? errno : 0;
        return true;
    }
    for (size_t i = 0; i < (size_t)count && l->offset + i < sizeof l->magic; i++) {
        l->magic[l->offset + i] = l->buffer[l->end + i];
    }
    l->end += (size_t)count;
    l->offset += (uint64_t)count;
    if (!l->follow) {
        plg_count_bytes((uint64_t)count);
    }
    return true;
}

enum plg_progress plg_next_line(struct plg_lines *l, struct plg_slice *line)
{
    l->too_long &= !l->ended;
    l->ended = false;
    const char *newline;
    while (!(newline = memchr(l->buffer + l->searched, '\n', l->end - l->searched)) && !l->at_end) {
        if (!read_more(l)) {
            return PLG_WAITING;
        }
    }
    if (!newline && l->start == l->end) {
        return PLG_ENDED;
    }
    const size_t end = newline ? (size_t)(newline - l->buffer) : l->end;
    *line = (struct plg_slice){l->buffer + l->start, end - l->start};
    l->ended = newline != NULL;
    l->searched = l->start = end + l->ended;
    l->number++;
    return PLG_READY;
}
