/* Opening, telling apart, reading and writing files. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define HIGH_DESCRIPTOR 200

/* Moves a new descriptor off 0 to 2, where the host's own output would land in our file. If it can,
 * it also leaves the low numbers, which the host would be given first after closing them all. */
static int move_up(int fd)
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

int plg_os_open(const char *path, enum plg_os_purpose purpose, int *file)
{
    static const int flags[] = {[PLG_OS_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
                                [PLG_OS_CREATE] = O_WRONLY | O_CREAT | O_EXCL,
                                [PLG_OS_READ] = O_RDONLY,
                                [PLG_OS_CHANGE] = O_RDWR,
                                [PLG_OS_MAP] = O_RDWR | O_CREAT,
                                [PLG_OS_DIRECTORY] = O_RDONLY | O_DIRECTORY};
    /* Without O_NONBLOCK, opening a FIFO would wait for its other end. */
    *file = move_up(open(path, flags[purpose] | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666));
    return *file < 0 ? errno : 0;
}

/* The descriptor is closed even if a signal interrupts this. */
int plg_os_close(int file)
{
    return close(file) != 0 && errno != EINTR ? errno : 0;
}

/* statx can leave the times out. Once they have been read, Linux 6.13 and later store a new one at
 * the next write, which makes that write much slower. A sandbox may refuse statx. */
static struct plg_os_identity identify_at(int fd, const char *path, int flags)
{
#ifdef STATX_INO
    struct statx brief;
    if (statx(fd, path, flags, STATX_TYPE | STATX_INO | STATX_SIZE, &brief) == 0) {
        return (struct plg_os_identity){true, S_ISREG(brief.stx_mode),
                                        makedev(brief.stx_dev_major, brief.stx_dev_minor),
                                        brief.stx_ino, brief.stx_size};
    }
#endif
    struct stat status;
    if (fstatat(fd, path, &status, flags) != 0) {
        return (struct plg_os_identity){0};
    }
    return (struct plg_os_identity){true, S_ISREG(status.st_mode), status.st_dev, status.st_ino,
                                    (uint64_t)status.st_size};
}

struct plg_os_identity plg_os_identify(int file)
{
    return identify_at(file, "", AT_EMPTY_PATH);
}

struct plg_os_identity plg_os_identify_path(const char *path)
{
    return identify_at(AT_FDCWD, path, 0);
}

uint64_t plg_os_time_written(int file)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return 0;
    }
    return (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
}

int plg_os_write(int file, const void *bytes, size_t size, size_t *written,
                 const struct plg_os_blocked *blocked)
{
    const ssize_t result = write(file, bytes, size);
    const int error = result < 0 ? errno : result == 0 ? EIO : 0;
    *written = error ? 0 : (size_t)result;
    plg_cancel_write_signal(blocked, error);
    return error;
}

/* If poll itself fails, the write will say why. */
bool plg_os_await_room(int file, int milliseconds, const struct plg_os_blocked *blocked)
{
    struct pollfd request = {file, POLLOUT, 0};
    const struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    const int ready = ppoll(&request, 1, &timeout, &blocked->before);
    return ready > 0 || (ready < 0 && errno != EINTR);
}

int plg_os_read_at(int file, uint64_t offset, void *bytes, size_t size, size_t *got)
{
    const ssize_t result = pread(file, bytes, size, (off_t)offset);
    *got = result < 0 ? 0 : (size_t)result;
    return result < 0 ? errno : 0;
}
#endif
