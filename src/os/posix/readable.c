/* Asks the kernel whether memory can be read, by having it copy a byte into a pipe. The pipe is a
 * new one each time, since the host may close any descriptor that the library keeps. */
#include "os/os.h"

#if PLG_OS_POSIX
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool open_pipe(int ends[2])
{
#ifdef __APPLE__
    return pipe(ends) == 0;
#else
    return pipe2(ends, O_CLOEXEC) == 0;
#endif
}

bool plg_os_can_read(const void *address)
{
    const int cancellation = plg_os_hold_cancellation();
    bool readable = true;
    int ends[2];
    if (open_pipe(ends)) {
        readable = write(ends[1], address, 1) == 1 || errno != EFAULT;
        close(ends[0]);
        close(ends[1]);
    }
    plg_os_resume_cancellation(cancellation);
    return readable;
}
#endif
