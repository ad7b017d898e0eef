/* Lines must follow stderr when the host redirects it, and must stay out of a data file that was
 * given number 2 because the host had closed stderr. The kernel keeps no record of which happened.
 * "Write to whatever is there" would damage data, and "only to the file that was there at the
 * start" would silence every daemon, so this goes by the marks that an accident leaves. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/streams.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static struct plg_os_identity streams_at_start[3];

void plg_note_streams(void)
{
    for (int fd = 0; fd < 3; fd++) {
        streams_at_start[fd] = plg_os_identify(fd);
    }
}

/* A redirection is meant to be inherited, so it is never close-on-exec. */
static bool is_inherited(int fd)
{
    return fcntl(fd, F_GETFD) == 0;
}

/* After a close-all, the host's next files get 0, 1 and 2 in turn. So stdin is then closed, or is a
 * data file or one end of a new pipe, and not the device or pipe that a daemon or a parent sets. */
static bool all_streams_were_closed(void)
{
    const struct plg_os_identity input = plg_os_identify(STDIN_FILENO);
    struct stat status;
    if (plg_os_same_file(input, streams_at_start[STDIN_FILENO])) {
        return false;
    }
    if (fstat(STDIN_FILENO, &status) != 0 || !is_inherited(STDIN_FILENO)) {
        return true;
    }
    return S_ISFIFO(status.st_mode) ? plg_os_same_file(input, plg_os_identify(STDOUT_FILENO))
                                    : !S_ISCHR(status.st_mode);
}

static bool is_redirected(int fd, struct plg_os_identity now)
{
    const int other = fd == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO;
    if (!is_inherited(fd)) {
        return false;
    }
    /* One file on both streams is no accident. */
    return plg_os_same_file(now, plg_os_identify(other)) ||
           (streams_at_start[fd].exists && !all_streams_were_closed());
}

struct plg_os_identity plg_os_identify_stream(int stream)
{
    const struct plg_os_identity now = plg_os_identify(stream);
    return plg_os_same_file(now, streams_at_start[stream]) || is_redirected(stream, now)
               ? now
               : (struct plg_os_identity){0};
}

bool plg_os_is_terminal(int file)
{
    return isatty(file);
}
#endif
