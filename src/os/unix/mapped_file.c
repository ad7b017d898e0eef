/* Files that are memory too. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/files.h"
#include "os/unix/signals.h"
#include "os/unix/variant.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* On a file system that has no locks, no one else has one. */
bool plg_os_lock_file(int file)
{
    return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static int write_zeros(int file, size_t count, const struct plg_os_blocked *blocked)
{
    enum { PIECE = 64 << 10 };
    void *zeros = plg_os_map(PIECE);
    if (!zeros) {
        return ENOMEM;
    }
    int error = 0;
    for (size_t written; count && (!error || error == EINTR); count -= written) {
        error = plg_os_write(file, zeros, count < PIECE ? count : PIECE, &written, blocked);
    }
    plg_os_unmap(zeros, PIECE);
    return error;
}

/* The room is taken now: a full disk would otherwise raise SIGBUS at some later store. */
static int fill_file(int file, const void *start, size_t start_size, size_t size)
{
    struct plg_os_blocked blocked;
    size_t written;
    plg_os_block_signals(&blocked);
    int error = plg_os_write(file, start, start_size, &written, &blocked);
    if (!error && written < start_size) {
        error = ENOSPC;
    } else if (!error) {
        error = plg_reserve_room(file, size);
        plg_cancel_write_signal(&blocked, error);
        if (error == EOPNOTSUPP) {
            error = write_zeros(file, size - start_size, &blocked);
        }
    }
    plg_os_unblock_signals(&blocked);
    return error;
}

int plg_os_map_file(int file, const void *start, size_t start_size, size_t size, void **memory)
{
    int error = fill_file(file, start, start_size, size);
    if (error) {
        return error;
    }
    *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (*memory == MAP_FAILED) {
        return errno;
    }
    error = plg_tie_lock_to_mapping(file, *memory, size);
    if (error) {
        munmap(*memory, size);
    }
    return error;
}

void plg_os_unmap_file(void *memory, size_t size)
{
    plg_untie_lock(memory);
    munmap(memory, size);
}

void plg_os_shorten_file(int file, const void *start, size_t start_size, uint64_t size)
{
    struct plg_os_blocked blocked;
    struct stat status;
    size_t written;
    plg_os_block_signals(&blocked);
    if (fstat(file, &status) == 0 &&
        plg_os_write(file, start, start_size, &written, &blocked) == 0 && written == start_size &&
        ftruncate(file, (off_t)size) == 0) {
        futimens(file, (const struct timespec[]){status.PLG_READ_AT, status.PLG_WRITTEN_AT});
    }
    plg_os_unblock_signals(&blocked);
}
#endif
