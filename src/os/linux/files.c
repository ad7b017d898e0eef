/* What Linux's own calls do better for files. */
#include "os/os.h"

#if PLG_OS_LINUX
#include "os/unix/variant.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* From the kernel's ABI, 5.14 and later. */
#define ADVISE_POPULATE_WRITE 23

/* statx can leave the times out. Once they have been read, Linux 6.13 and later store a new one at
 * the next write, which makes that write much slower. A sandbox may refuse statx. */
bool plg_identify_quickly(int file, const char *path, struct plg_os_identity *identity)
{
#ifdef STATX_INO
    struct statx brief;
    if (statx(path ? AT_FDCWD : file, path ? path : "", path ? 0 : AT_EMPTY_PATH,
              STATX_TYPE | STATX_INO | STATX_SIZE, &brief) == 0) {
        *identity = (struct plg_os_identity){true, S_ISREG(brief.stx_mode),
                                             makedev(brief.stx_dev_major, brief.stx_dev_minor),
                                             brief.stx_ino, brief.stx_size};
        return true;
    }
#else
    (void)file;
    (void)path;
    (void)identity;
#endif
    return false;
}

/* If poll itself fails, the write will say why. */
bool plg_os_await_room(int file, int milliseconds, const struct plg_os_blocked *blocked)
{
    struct pollfd request = {file, POLLOUT, 0};
    const struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    const int ready = ppoll(&request, 1, &timeout, &blocked->before);
    return ready > 0 || (ready < 0 && errno != EINTR);
}

/* It does without opendir, which allocates. */
void plg_list_and_close(int directory, void (*visit)(void *user, const char *name), void *user)
{
    enum { LENGTH_AT = 16, NAME_AT = 19 }; /* in an entry of getdents64 */
    _Alignas(8) char entries[1024];
    long size;
    while ((size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0) {
        uint16_t length;
        for (long at = 0; at < size; at += length) {
            memcpy(&length, entries + at + LENGTH_AT, sizeof length);
            visit(user, entries + at + NAME_AT);
        }
    }
    close(directory);
}

/* Where the file system cannot reserve room, glibc writes zeros instead, but musl does not. */
int plg_reserve_room(int file, size_t size)
{
    int error;
    do {
        error = posix_fallocate(file, 0, (off_t)size);
    } while (error == EINTR);
    return error == ENOSYS ? EOPNOTSUPP : error;
}

/* On Linux the mapping itself keeps the lock. The first advice is so that calls take no page
 * faults. */
int plg_tie_lock_to_mapping(int file, void *memory, size_t size)
{
    (void)file;
    madvise(memory, size, ADVISE_POPULATE_WRITE);
    madvise(memory, size, MADV_DONTFORK);
    return 0;
}

void plg_untie_lock(const void *memory)
{
    (void)memory;
}
#endif
