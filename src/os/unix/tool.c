#include "os/tool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems change them */
bool plg_tool_start(int *count, char ***words)
{
    (void)count;
    (void)words;
    return true;
}

FILE *plg_tool_open_file(const char *path, bool to_write)
{
    return fopen(path, to_write ? "wb" : "rb");
}

int64_t plg_tool_seconds_of(struct tm *utc)
{
    return timegm(utc);
}

static bool copy_status(int result, const struct stat *status, struct plg_file_status *facts)
{
    if (result == 0) {
        *facts = (struct plg_file_status){S_ISREG(status->st_mode),
                                          S_ISDIR(status->st_mode),
                                          (uint64_t)status->st_size,
                                          {(uint64_t)status->st_dev, status->st_ino}};
    }
    return result == 0;
}

bool plg_tool_stat(const char *path, struct plg_file_status *facts)
{
    struct stat status;
    return copy_status(path ? stat(path, &status) : fstat(STDIN_FILENO, &status), &status, facts);
}

bool plg_tool_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool plg_tool_list_directory(const char *path, void (*take)(void *user, const char *name),
                             void *user)
{
    DIR *directory = opendir(path);
    if (!directory) {
        return false;
    }
    for (const struct dirent *entry; (errno = 0, entry = readdir(directory));) {
        take(user, entry->d_name);
    }
    const int error = errno;
    closedir(directory);
    errno = error;
    return !error;
}

int plg_tool_open_input(const char *path)
{
    return path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
}

void plg_tool_close_input(int input)
{
    close(input);
}

bool plg_tool_stat_input(int input, struct plg_file_status *facts)
{
    struct stat status;
    return copy_status(fstat(input, &status), &status, facts);
}

bool plg_tool_input_is_ready(int input)
{
    return poll(&(struct pollfd){input, POLLIN, 0}, 1, 0) != 0;
}

ptrdiff_t plg_tool_read(int input, void *bytes, size_t room)
{
    ssize_t count;
    /* Standard input may come to us in non-blocking mode. */
    while ((count = read(input, bytes, room)) < 0 && (errno == EINTR || errno == EAGAIN)) {
        poll(&(struct pollfd){input, POLLIN, 0}, 1, -1);
    }
    return count;
}

bool plg_tool_read_at(int input, void *bytes, size_t size, uint64_t offset)
{
    return pread(input, bytes, size, (off_t)offset) == (ssize_t)size;
}

void plg_tool_rewind(int input)
{
    lseek(input, 0, SEEK_SET);
}

/* The library holds a lock on the file for as long as it has it mapped. */
bool plg_tool_is_being_recorded(int input)
{
    const bool locked = flock(input, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    flock(input, LOCK_UN);
    return locked;
}

void plg_tool_allow_many_inputs(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

/* tmpfile would ignore TMPDIR. */
FILE *plg_tool_open_temporary(void)
{
    const char *directory = getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/paramlog-XXXXXX", directory && *directory ? directory : "/tmp") < 0) {
        return NULL;
    }
    const int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        unlink(path);
    }
    free(path);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+");
}

bool plg_tool_read_back(FILE *temporary, void *bytes, size_t size, uint64_t offset)
{
    return plg_tool_read_at(fileno(temporary), bytes, size, offset);
}

char *plg_tool_beside_program(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL), *path = NULL;
    if (program && asprintf(&path, "%s/%s", dirname(program), name) < 0) {
        path = NULL;
    }
    free(program);
    return path;
}

void plg_tool_exec(char *const *words)
{
    execv(words[0], words);
}

bool plg_tool_matches_glob(const char *glob, const char *text, bool ignore_case)
{
    return fnmatch(glob, text, FNM_NOESCAPE | (ignore_case ? FNM_CASEFOLD : 0)) == 0;
}

bool plg_tool_output_is_terminal(void)
{
    return isatty(STDOUT_FILENO);
}

/* A pipe may lead to a pager, which owns the terminal, and a job in the background has none. */
bool plg_tool_owns_terminal(void)
{
    struct stat output;
    return isatty(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp() &&
           fstat(STDOUT_FILENO, &output) == 0 && !S_ISFIFO(output.st_mode);
}

int64_t plg_tool_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void plg_tool_sleep(int milliseconds)
{
    poll(NULL, 0, milliseconds);
}
