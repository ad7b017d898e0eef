/* Files, where Linux has a better call than the standard one. */
#include "os/os.h"

#if PLG_OS_POSIX
#include "os/unix/variant.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

bool plg_identify_quickly(int file, const char *path, struct plg_os_identity *identity)
{
    (void)file;
    (void)path;
    (void)identity;
    return false;
}

/* macOS has no ppoll, and pselect takes only low descriptors. If poll itself fails, the write will
 * say why. */
bool plg_os_await_room(int file, int milliseconds, const struct plg_os_blocked *blocked)
{
    struct pollfd request = {file, POLLOUT, 0};
    sigset_t ours;
    if (poll(&request, 1, 0) != 0) {
        return true;
    }
    pthread_sigmask(SIG_SETMASK, &blocked->before, &ours);
    const int ready = poll(&request, 1, milliseconds);
    const bool failed = ready < 0 && errno != EINTR;
    pthread_sigmask(SIG_SETMASK, &ours, NULL);
    return ready > 0 || failed;
}

/* This allocates: there is no other way to list a directory that all these systems have. */
void plg_list_and_close(int directory, void (*visit)(void *user, const char *name), void *user)
{
    DIR *names = fdopendir(directory);
    if (!names) {
        close(directory);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(names));) {
        visit(user, entry->d_name);
    }
    closedir(names);
}

/* macOS and OpenBSD have no posix_fallocate, and ZFS refuses it. */
int plg_reserve_room(int file, size_t size)
{
    (void)file;
    (void)size;
    return EOPNOTSUPP;
}
#endif
