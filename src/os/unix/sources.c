#include "os/sources.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool fill(int file, const struct stat *model, const char *bytes, size_t size)
{
    for (ssize_t count; size > 0; bytes += count, size -= (size_t)count) {
        if ((count = write(file, bytes, size)) < 0) {
            return false;
        }
    }
    /* Only root may give a file away. */
    return (fchown(file, model->st_uid, model->st_gid) == 0 || errno == EPERM) &&
           fchmod(file, model->st_mode) == 0 && fsync(file) == 0;
}

bool plg_tool_replace_file(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    char *draft;
    if (stat(path, &status) != 0 || access(path, W_OK) != 0 ||
        asprintf(&draft, "%s.paramlog-XXXXXX", path) < 0) {
        return false;
    }
    const int file = mkstemp(draft);
    const bool filled = file >= 0 && fill(file, &status, bytes, size);
    const bool replaced = file >= 0 && close(file) == 0 && filled && rename(draft, path) == 0;
    const int error = errno;
    if (file >= 0 && !replaced) {
        unlink(draft);
    }
    free(draft);
    errno = error;
    return replaced;
}
