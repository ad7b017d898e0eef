/* On macOS and the BSDs a file's lock ends with its last descriptor, mapped or not. So each mapping
 * keeps a descriptor, and a forked child gives up both. */
#include "os/os.h"

#if PLG_OS_POSIX
#include "os/unix/files.h"
#include "os/unix/variant.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* Files are mapped by one thread at a time, under a lock that is also held across a fork. */
static struct tied_lock {
    void *memory;
    size_t size;
    int descriptor;
    struct plg_os_identity file;
    struct tied_lock *next;
} * tied_locks;

int plg_tie_lock_to_mapping(int file, void *memory, size_t size)
{
    struct tied_lock *tie = plg_os_map(sizeof *tie);
    const int descriptor = tie ? plg_move_descriptor_up(fcntl(file, F_DUPFD_CLOEXEC, 0)) : -1;
    if (descriptor < 0) {
        const int error = errno;
        if (tie) {
            plg_os_unmap(tie, sizeof *tie);
        }
        return error;
    }
    *tie = (struct tied_lock){memory, size, descriptor, plg_os_identify(descriptor), tied_locks};
    tied_locks = tie;
    return 0;
}

/* The host may have closed the descriptor, and have a file of its own under that number. */
void plg_untie_lock(const void *memory)
{
    for (struct tied_lock **link = &tied_locks; *link; link = &(*link)->next) {
        struct tied_lock *tie = *link;
        if (tie->memory == memory) {
            if (plg_os_same_file(plg_os_identify(tie->descriptor), tie->file)) {
                close(tie->descriptor);
            }
            *link = tie->next;
            plg_os_unmap(tie, sizeof *tie);
            return;
        }
    }
}

static void drop_mappings_in_child(void)
{
    const int saved = errno;
    while (tied_locks) {
        plg_os_unmap_file(tied_locks->memory, tied_locks->size);
    }
    errno = saved;
}

/* This handler comes after the library's own, which has then let go of the mappings. */
void plg_variant_watch_process(const struct plg_os_process_hooks *hooks)
{
    (void)hooks;
    pthread_atfork(NULL, NULL, drop_mappings_in_child);
}
#endif
