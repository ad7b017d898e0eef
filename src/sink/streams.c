#include "sink/streams.h"

#include "sink/identity.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define HIGH_DESCRIPTOR 200

static struct plg_identity streams_at_start[3];

void plg_note_streams(void)
{
    for (int fd = 0; fd < 3; fd++) {
        streams_at_start[fd] = plg_identify(fd);
    }
}

/* Whether standard input is as it was, or as a daemon or a parent would set it. */
static bool input_looks_deliberate(void)
{
    const struct plg_identity input = plg_identify(STDIN_FILENO);
    if (plg_same_file(input, streams_at_start[0])) {
        return true;
    }
    return (S_ISCHR(input.mode) || S_ISFIFO(input.mode)) && fcntl(STDIN_FILENO, F_GETFD) == 0 &&
           !(S_ISFIFO(input.mode) && plg_same_file(input, plg_identify(STDOUT_FILENO)));
}

/* dup2 and freopen leave no mark, so this goes by the signs of an accident: the descriptor is
 * close-on-exec, as no redirection is; the stream was closed from the start; or standard input has
 * gone too. One file on both streams is no accident. */
static bool is_redirected(int fd, struct plg_identity now)
{
    return fcntl(fd, F_GETFD) == 0 && (plg_same_file(now, plg_identify(fd == 1 ? 2 : 1)) ||
                                       (streams_at_start[fd].open && input_looks_deliberate()));
}

bool plg_is_stream(int fd, bool *regular)
{
    const struct plg_identity now = plg_identify(fd);
    *regular = S_ISREG(now.mode);
    return now.open && (plg_same_file(now, streams_at_start[fd]) || is_redirected(fd, now));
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
