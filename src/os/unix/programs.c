#include "os/programs.h"

#include "os/tool.h"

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

static int holds;
static sigset_t mask_before_holds;

void plg_hold_signals(bool hold)
{
    static const int ending[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXFSZ};
    if (hold && holds++ == 0) {
        sigset_t held;
        sigemptyset(&held);
        for (size_t i = 0; i < sizeof ending / sizeof *ending; i++) {
            sigaddset(&held, ending[i]);
        }
        sigprocmask(SIG_BLOCK, &held, &mask_before_holds);
    } else if (!hold && --holds == 0) {
        sigprocmask(SIG_SETMASK, &mask_before_holds, NULL);
    }
}

static int run_with_output(char *const *words, const char *folder, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (folder) {
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask_before_holds);
    posix_spawnattr_setflags(&attributes, holds ? POSIX_SPAWN_SETSIGMASK : 0);
    /* Whoever started us may have SIGCHLD ignored, which would discard the status. */
    void (*const disposition)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t child;
    int status = 0;
    const int error = posix_spawnp(&child, words[0], &actions, &attributes, words, environ);
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    signal(SIGCHLD, disposition);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = error;
    return error ? -1 : WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int plg_run_program(char *const *words, const char *folder)
{
    FILE *output = plg_tool_open_temporary();
    const int status = run_with_output(words, folder, output ? fileno(output) : STDERR_FILENO);
    const int error = errno;
    if (output) {
        char text[BUFSIZ];
        rewind(output);
        for (size_t size; status != 0 && (size = fread(text, 1, sizeof text, output)) > 0;) {
            fwrite(text, 1, size, stderr);
        }
        fclose(output);
    }
    errno = error;
    return status;
}

int plg_run_program_into(char *const *words, FILE *output)
{
    return run_with_output(words, NULL, fileno(output));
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
