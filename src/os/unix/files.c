/* Opening, telling apart, reading and writing files. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/files.h"
#include "os/unix/signals.h"
#include "os/unix/variant.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define HIGH_DESCRIPTOR 200

/* Moves a new descriptor off 0 to 2, where the host's own output would land in our file. If it can,
 * it also leaves the low numbers, which the host would be given first after closing them all. */
int plg_move_descriptor_up(int fd)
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
    *file = plg_move_descriptor_up(
        open(path, flags[purpose] | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666));
    return *file < 0 ? errno : 0;
}

/* The descriptor is closed even if a signal interrupts this. */
int plg_os_close(int file)
{
    return close(file) != 0 && errno != EINTR ? errno : 0;
}

static struct plg_os_identity identity_of(int file, const char *path)
{
    struct plg_os_identity identity = {0};
    struct stat status;
    if (!plg_identify_quickly(file, path, &identity) &&
        (path ? stat(path, &status) : fstat(file, &status)) == 0) {
        identity = (struct plg_os_identity){true, S_ISREG(status.st_mode), (uint64_t)status.st_dev,
                                            status.st_ino, (uint64_t)status.st_size};
    }
    return identity;
}

struct plg_os_identity plg_os_identify(int file)
{
    return identity_of(file, NULL);
}

struct plg_os_identity plg_os_identify_path(const char *path)
{
    return identity_of(PLG_OS_NO_FILE, path);
}

uint64_t plg_os_time_written(int file)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return 0;
    }
    return (uint64_t)status.PLG_WRITTEN_AT.tv_sec * 1000000000 +
           (uint64_t)status.PLG_WRITTEN_AT.tv_nsec;
}

/* macOS and NetBSD send SIGPIPE to any thread, so blocking it in this one is not enough. They have
 * a switch for it instead, which the host shares and so gets back. */
static ssize_t write_quietly(int file, const void *bytes, size_t size)
{
#ifdef F_SETNOSIGPIPE
    if (fcntl(file, F_GETNOSIGPIPE) == 0 && fcntl(file, F_SETNOSIGPIPE, 1) == 0) {
        const ssize_t result = write(file, bytes, size);
        const int error = errno;
        fcntl(file, F_SETNOSIGPIPE, 0);
        errno = error;
        return result;
    }
#endif
    return write(file, bytes, size);
}

int plg_os_write(int file, const void *bytes, size_t size, size_t *written,
                 const struct plg_os_blocked *blocked)
{
    const ssize_t result = write_quietly(file, bytes, size);
    const int error = result < 0 ? errno : result == 0 ? EIO : 0;
    *written = error ? 0 : (size_t)result;
    plg_cancel_write_signal(blocked, error);
    return error;
}

int plg_os_read_at(int file, uint64_t offset, void *bytes, size_t size, size_t *got)
{
    const ssize_t result = pread(file, bytes, size, (off_t)offset);
    *got = result < 0 ? 0 : (size_t)result;
    return result < 0 ? errno : 0;
}
#endif
