#include "sink/streams.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define HIGH_DESCRIPTOR 200

struct stream {
    bool open;
    mode_t mode;
    dev_t device;
    ino_t inode;
};

static bool streams_noted;
static struct stream streams_at_start[3];

static struct stream look_at(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0
               ? (struct stream){true, status.st_mode, status.st_dev, status.st_ino}
               : (struct stream){false, 0, 0, 0};
}

static bool same_stream(struct stream a, struct stream b)
{
    return a.open == b.open && a.device == b.device && a.inode == b.inode;
}

void plg_note_streams(void)
{
    if (!streams_noted) {
        for (int fd = 0; fd < 3; fd++) {
            streams_at_start[fd] = look_at(fd);
        }
        streams_noted = true;
    }
}

/* Whether standard input is as it was, or as a daemon or a parent would set it. */
static bool input_looks_deliberate(void)
{
    const struct stream input = look_at(STDIN_FILENO);
    if (same_stream(input, streams_at_start[0])) {
        return true;
    }
    return (S_ISCHR(input.mode) || S_ISFIFO(input.mode)) && fcntl(STDIN_FILENO, F_GETFD) == 0 &&
           !(S_ISFIFO(input.mode) && same_stream(input, look_at(STDOUT_FILENO)));
}

/* dup2 and freopen leave no mark, so this goes by the signs of an accident: the descriptor is
 * close-on-exec, as no redirection is; the stream was closed from the start; or standard input has
 * gone too. One file on both streams is no accident. */
static bool is_redirected(int fd, struct stream now)
{
    return fcntl(fd, F_GETFD) == 0 && (same_stream(now, look_at(fd == 1 ? 2 : 1)) ||
                                       (streams_at_start[fd].open && input_looks_deliberate()));
}

bool plg_is_stream(int fd, bool *regular)
{
    const struct stream now = look_at(fd);
    *regular = S_ISREG(now.mode);
    return now.open && (same_stream(now, streams_at_start[fd]) || is_redirected(fd, now));
}

int plg_above_streams(int fd)
{
    if (fd < 0 || fd >= HIGH_DESCRIPTOR) {
        return fd;
    }
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (moved < 0 && fd > STDERR_FILENO) {
        return fd;
    }
    moved = moved < 0 ? fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : moved;
    close(fd);
    return moved;
}
