#include "sink/identity.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

/* statx can leave the times out. Once they have been read, Linux 6.13 and later store a new one at
 * the next write, which makes that write much slower. A sandbox may refuse statx. */
static struct plg_identity identify_at(int fd, const char *path, int flags)
{
#ifdef STATX_INO
    struct statx brief;
    if (statx(fd, path, flags, STATX_TYPE | STATX_INO, &brief) == 0) {
        return (struct plg_identity){true, brief.stx_mode,
                                     makedev(brief.stx_dev_major, brief.stx_dev_minor),
                                     (ino_t)brief.stx_ino};
    }
#endif
    struct stat status;
    return fstatat(fd, path, &status, flags) == 0
               ? (struct plg_identity){true, status.st_mode, status.st_dev, status.st_ino}
               : (struct plg_identity){false, 0, 0, 0};
}

struct plg_identity plg_identify(int fd)
{
    return identify_at(fd, "", AT_EMPTY_PATH);
}

struct plg_identity plg_identify_path(const char *path)
{
    return identify_at(AT_FDCWD, path, 0);
}
