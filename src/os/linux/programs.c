#include "os/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

int plg_run_program(char *const *words, const char *folder)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (folder) {
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    }
    /* Whoever started us may have SIGCHLD ignored, which would discard the status. */
    void (*const disposition)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t child;
    int status = 0;
    const int error = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    signal(SIGCHLD, disposition);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error ? -1 : WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

char *plg_make_temporary_folder(const char *parent)
{
    parent = parent ? parent : getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/paramlog-XXXXXX", parent && *parent ? parent : "/tmp") < 0) {
        return NULL;
    }
    if (!mkdtemp(path)) {
        free(path);
        return NULL;
    }
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void plg_remove_folder(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
