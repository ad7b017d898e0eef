#include "os/preload.h"

#include "os/linux/shim/watch.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

enum { MAX_INTERPRETERS = 4, SCRIPT_LINE_MAX = 256, NOBODY = 65534 };

static char *joined(const char *first, const char *between, const char *second)
{
    char *text;
    return asprintf(&text, "%s%s%s", first, between, second) < 0 ? NULL : text;
}

static bool can_execute(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        errno = EACCES;
        return false;
    }
    return access(path, X_OK) == 0;
}

char *plg_find_command(const char *name)
{
    if (strchr(name, '/') || !*name) {
        return can_execute(name) ? strdup(name) : NULL;
    }
    const char *folders = getenv("PATH");
    int error = ENOENT;
    for (folders = folders ? folders : "/bin:/usr/bin";; folders++) {
        const int length = (int)strcspn(folders, ":");
        char *path;
        if (asprintf(&path, "%.*s%s/%s", length, folders, length ? "" : ".", name) < 0) {
            return NULL;
        }
        if (can_execute(path)) {
            return path;
        }
        error = access(path, F_OK) == 0 ? EACCES : error;
        free(path);
        folders += length;
        if (!*folders) {
            errno = error;
            return NULL;
        }
    }
}

static bool gains_privileges(const char *path)
{
    struct stat status;
    struct statvfs system;
    if (stat(path, &status) != 0 || (statvfs(path, &system) == 0 && (system.f_flag & ST_NOSUID))) {
        return false;
    }
    return ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
           ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
           (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
}

static enum plg_obstacle obstacle_in_elf(int file, const ElfW(Ehdr) * header)
{
    extern const ElfW(Ehdr) __ehdr_start; /* our own, which the linker defines */
    if (header->e_machine != __ehdr_start.e_machine ||
        header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS]) {
        return PLG_IS_FOREIGN;
    }
    for (size_t i = 0; i < header->e_phnum; i++) {
        ElfW(Phdr) segment;
        const off_t offset = (off_t)(header->e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, offset) != sizeof segment) {
            return PLG_NO_OBSTACLE;
        }
        if (segment.p_type == PT_INTERP) {
            char loader[SCRIPT_LINE_MAX + 1] = "";
            const bool is_musl =
                pread(file, loader, SCRIPT_LINE_MAX, (off_t)segment.p_offset) > 0 &&
                strstr(loader, "/ld-musl-");
            return is_musl ? PLG_IS_FOREIGN : PLG_NO_OBSTACLE;
        }
    }
    return PLG_IS_STATIC;
}

static enum plg_obstacle obstacle_in(const char *path, int interpreters)
{
    union {
        ElfW(Ehdr) header;
        char line[SCRIPT_LINE_MAX + 1];
    } start = {.line = ""};
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool was_read = file >= 0 && read(file, start.line, SCRIPT_LINE_MAX) > 0;
    enum plg_obstacle obstacle = PLG_NO_OBSTACLE;
    if (was_read && strncmp(start.line, "#!", 2) == 0) {
        char *interpreter = start.line + 2 + strspn(start.line + 2, " \t");
        interpreter[strcspn(interpreter, " \t\n")] = '\0';
        obstacle = interpreters ? obstacle_in(interpreter, interpreters - 1) : obstacle;
    } else if (gains_privileges(path)) {
        obstacle = PLG_IS_PRIVILEGED;
    } else if (was_read && memcmp(start.line, ELFMAG, SELFMAG) == 0) {
        obstacle = obstacle_in_elf(file, &start.header);
    }
    if (file >= 0) {
        close(file);
    }
    return obstacle;
}

enum plg_obstacle plg_obstacle_to_preloading(const char *program)
{
    return obstacle_in(program, MAX_INTERPRETERS);
}

/* The mathematics library needs the rest, so a search of it covers both. */
bool plg_c_library_defines(const char *symbol)
{
    static void *library;
    library = library ? library : dlopen("libm.so.6", RTLD_LAZY);
    return library && dlsym(library, symbol);
}

bool plg_make_link(const char *target, const char *path)
{
    return symlink(target, path) == 0;
}

char *plg_working_folder(void)
{
    return getcwd(NULL, 0);
}

uint64_t plg_stamp_of_file(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0
               ? 0
               : ((uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec) ^
                     (uint64_t)status.st_size << 32;
}

/* As the XDG Base Directory Specification says, a relative path counts as none. */
char *plg_cache_path(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    return cache && *cache == '/' ? joined(cache, "/", "paramlog")
           : home && *home == '/' ? joined(home, "/.cache/", "paramlog")
                                  : NULL;
}

/* In a sticky folder, as /tmp is, only the owners can rename things. A user namespace shows what
 * is root's outside it as nobody's. */
static bool is_safe_parent(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (status.st_uid == geteuid() || status.st_uid == 0 || status.st_uid == NOBODY) &&
           ((status.st_mode & S_ISVTX) ||
            !(status.st_mode & (status.st_gid == getegid() ? S_IWOTH : S_IWOTH | S_IWGRP)));
}

char *plg_make_private_folder(const char *path)
{
    char *parent = strdup(path);
    for (char *slash = parent; slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parent, S_IRWXU);
        *slash = '/';
    }
    free(parent);
    struct stat status;
    if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || stat(path, &status) != 0) {
        return NULL;
    }
    char *real = realpath(path, NULL);
    bool is_safe = S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
                   !(status.st_mode & (S_IWGRP | S_IWOTH));
    for (char *slash = real; is_safe && slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        is_safe = is_safe_parent(real);
        *slash = '/';
    }
    if (!is_safe) {
        free(real);
        errno = S_ISDIR(status.st_mode) ? EPERM : ENOTDIR;
    }
    return is_safe ? real : NULL;
}

bool plg_make_private_file(const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return file >= 0 && close(file) == 0;
}

bool plg_visit_folder(const char *path, void (*visit)(const char *name, void *data), void *data)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        visit(entries[i]->d_name, data);
        free(entries[i]);
    }
    if (count >= 0) {
        free((void *)entries);
    }
    return count >= 0;
}

/* LD_PRELOAD has no way to quote its separators. */
bool plg_can_preload_from(const char *path)
{
    return !strpbrk(path, " :");
}

/* It holds nothing of the program's open but standard error, and gets none of its signals. */
static _Noreturn void be_watcher(int pipe, int program, const char *path, const char *message)
{
    setsid();
    const int kept[] = {fcntl(pipe, F_DUPFD, 3), fcntl(program, F_DUPFD, 3)};
    struct pollfd ends[] = {{dup2(kept[0], 0), POLLIN, 0}, {dup2(kept[1], 1), POLLIN, 0}};
    for (long descriptor = 3, most = sysconf(_SC_OPEN_MAX);
         syscall(SYS_close_range, descriptor, ~0U, 0) != 0 && descriptor < most; descriptor++) {
        close((int)descriptor);
    }
    while (poll(ends, 2, -1) < 0 && errno == EINTR) {
    }
    if (access(path, F_OK) == 0) {
        signal(SIGPIPE, SIG_IGN);
        fputs(message, stderr);
        unlink(path);
    }
    _exit(0);
}

/* See shim/watch.h. The watcher is an orphan, so that the program finds no child that it did not
 * start; one that would adopt orphans goes unwatched. Returns the pipe's path, or NULL. */
static char *start_watcher(const struct plg_launch *launch)
{
    int adopts = 0;
    char *value, *path = NULL;
    prctl(PR_GET_CHILD_SUBREAPER, &adopts);
    const int program = adopts || getpid() == 1 ? -1 : (int)syscall(SYS_pidfd_open, getpid(), 0);
    if (program < 0 || asprintf(&value, "%d:%s/watch-%d-%lld", getpid(), launch->folder, getpid(),
                                (long long)time(NULL)) < 0) {
        return NULL;
    }
    path = strdup(strchr(value, ':') + 1);
    const int pipe = path && mkfifo(path, S_IRUSR | S_IWUSR) == 0
                         ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                         : -1;
    const pid_t child = pipe < 0 ? -1 : fork();
    if (child == 0) {
        if (fork() == 0) {
            be_watcher(pipe, program, path, launch->silence);
        }
        _exit(0);
    }
    if (child > 0) {
        waitpid(child, NULL, 0);
        setenv(PLG_WATCH_VARIABLE, value, 1);
    }
    free(value);
    return path;
}

/* Adds to a variable that is a list with colons. */
static bool add_to_list(const char *variable, const char *item)
{
    const char *old = getenv(variable);
    char *value = old && *old ? joined(old, ":", item) : strdup(item);
    const bool done = value && setenv(variable, value, 1) == 0;
    free(value);
    return done;
}

void plg_become_preloaded(const struct plg_launch *launch)
{
    /* What the user preloads stays in front. gcc's AddressSanitizer would refuse to come second. */
    if (!add_to_list("LD_PRELOAD", launch->shim) ||
        !add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0") ||
        (launch->log && setenv("PARAMLOG_OUTPUT", launch->log, 1) != 0)) {
        return;
    }
    char *pipe = start_watcher(launch);
    execvp(launch->program, launch->words);
    const int error = errno;
    if (pipe) {
        unlink(pipe);
    }
    free(pipe);
    errno = error;
}
