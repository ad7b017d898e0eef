/* The names of files: moving and removing them, links and directories. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/variant.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINKS_FOLLOWED 40

/* The standard locks belong to the process, so they do not tell two copies of the library in it
 * apart, and end when it closes any descriptor of the directory. */
#ifdef F_OFD_SETLK
enum { SET_MARK = F_OFD_SETLK, FIND_MARK = F_OFD_GETLK };
#else
enum { SET_MARK = F_SETLK, FIND_MARK = F_GETLK };
#endif

int64_t plg_os_disk_usage(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? (int64_t)status.st_blocks * 512 : 0;
}

int plg_os_rename(const char *from, const char *to)
{
    return rename(from, to) != 0 ? errno : 0;
}

int plg_os_remove(const char *path)
{
    return unlink(path) != 0 ? errno : 0;
}

int plg_os_make_directory(const char *path)
{
    return mkdir(path, 0777) != 0 ? errno : 0;
}

void plg_os_list_directory(const char *path, void (*visit)(void *user, const char *name),
                           void *user)
{
    const int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        plg_list_and_close(directory, visit, user);
    }
}

struct clearing {
    int directory;
    bool (*chosen)(const char *name);
};

static void remove_if_chosen(void *user, const char *name)
{
    const struct clearing *clearing = user;
    if (clearing->chosen(name)) {
        unlinkat(clearing->directory, name, 0);
    }
}

void plg_os_clear_directory(const char *path, bool (*chosen)(const char *name))
{
    const int directory = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory >= 0) {
        plg_list_and_close(directory, remove_if_chosen, &(struct clearing){directory, chosen});
        rmdir(path);
    }
}

/* realpath would need the file to exist. */
void plg_os_follow_links(char *path)
{
    char target[PLG_PATH_MAX];
    ssize_t length;
    for (int i = 0; i < LINKS_FOLLOWED && (length = readlink(path, target, sizeof target)) > 0;
         i++) {
        const char *slash = strrchr(path, '/');
        const size_t kept = slash && target[0] != '/' ? (size_t)(slash + 1 - path) : 0;
        if (kept + (size_t)length >= PLG_PATH_MAX) {
            return;
        }
        memcpy(path + kept, target, (size_t)length);
        path[kept + (size_t)length] = '\0';
    }
}

/* A mark is a lock on the byte of that number. A directory takes only shared locks, so this takes
 * one and then asks whether an exclusive one would meet another's. */
bool plg_os_mark_directory(int directory, uint32_t mark)
{
    struct flock byte = {.l_type = F_RDLCK, .l_start = (off_t)(mark % INT32_MAX), .l_len = 1};
    if (fcntl(directory, SET_MARK, &byte) != 0) {
        return false;
    }
    byte.l_type = F_WRLCK;
    return fcntl(directory, FIND_MARK, &byte) == 0 && byte.l_type != F_UNLCK;
}
#endif
