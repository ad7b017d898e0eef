#include "os/sources.h"

#include "os/programs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/limits.h>
#include <string.h>
#include <sys/xattr.h>
#endif

bool plg_tool_make_folder(const char *path)
{
    return mkdir(path, S_IRWXU) == 0;
}

bool plg_tool_enter_folder(const char *path)
{
    return chdir(path) == 0;
}

char *plg_tool_real_path(const char *path)
{
    return realpath(path, NULL);
}

#ifdef __linux__
/* The access list is among a file's extended attributes. Without it, the mode's bits for the group
 * would give the group what the list gave to others, so that one must be copied. */
static bool copy_attributes(const char *path, int file)
{
    static const char access_list[] = "system.posix_acl_access";
    static char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
    fremovexattr(file, access_list); /* a new file inherits one from its folder */
    const ssize_t length = listxattr(path, names, sizeof names);
    for (const char *name = names; length > 0 && name < names + length; name += strlen(name) + 1) {
        const ssize_t size = getxattr(path, name, value, sizeof value);
        if ((size < 0 || fsetxattr(file, name, value, (size_t)size, 0) != 0) &&
            strcmp(name, access_list) == 0) {
            return false;
        }
    }
    return length >= 0 || errno == ENOTSUP;
}
#else
static bool copy_attributes(const char *path, int file)
{
    (void)path, (void)file;
    return true;
}
#endif

static bool fill(int file, const char *path, const struct stat *model, const char *bytes,
                 size_t size)
{
    for (ssize_t count; size > 0; bytes += count, size -= (size_t)count) {
        if ((count = write(file, bytes, size)) < 0) {
            return false;
        }
    }
    /* Only root may give a file away, but any member of its group may keep it in that. */
    return (fchown(file, model->st_uid, model->st_gid) == 0 ||
            fchown(file, (uid_t)-1, model->st_gid) == 0 || errno == EPERM) &&
           copy_attributes(path, file) && fchmod(file, model->st_mode) == 0 && fsync(file) == 0;
}

bool plg_tool_replace_file(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    char *draft;
    if (stat(path, &status) != 0 || access(path, W_OK) != 0 ||
        asprintf(&draft, "%s.paramlog-XXXXXX", path) < 0) {
        return false;
    }
    plg_hold_signals(true);
    const int file = mkstemp(draft);
    const bool filled = file >= 0 && fill(file, path, &status, bytes, size);
    const bool replaced = file >= 0 && close(file) == 0 && filled && rename(draft, path) == 0;
    const int error = errno;
    if (file >= 0 && !replaced) {
        unlink(draft);
    }
    plg_hold_signals(false);
    free(draft);
    errno = error;
    return replaced;
}
