#include "os/linux/shim/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_MS 1000

/* A copy, since the program may clear its environment. */
static char watch[1024];

__attribute__((__constructor__)) static void on_load(void)
{
    const char *value = secure_getenv(PLG_WATCH_VARIABLE);
    if (value && strlen(value) < sizeof watch) {
        memcpy(watch, value, strlen(value) + 1);
    }
}

/* Other objects' constructors come before ours. */
static const char *pipe_path(void)
{
    const char *value = *watch ? watch : secure_getenv(PLG_WATCH_VARIABLE);
    const char *colon = value ? strchr(value, ':') : NULL;
    return colon ? colon + 1 : NULL;
}

/* The watcher wakes when a writer closes the pipe. Nothing is written, so there is no SIGPIPE. */
static bool wake_watcher(const char *path, bool called)
{
    const int descriptor = path ? open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (descriptor >= 0 && called) {
        unlink(path);
    }
    return descriptor >= 0 && close(descriptor) == 0;
}

void plg_report_first_call(void)
{
    wake_watcher(pipe_path(), true);
}

/* Waits for the message, so that it comes before the shell's next prompt. */
__attribute__((__destructor__)) static void on_exit_of_program(void)
{
    const int saved = errno;
    const char *path = pipe_path();
    if (strtol(watch, NULL, 10) == getpid() && wake_watcher(path, false)) {
        for (int waited = 0; waited < PATIENCE_MS && access(path, F_OK) == 0; waited++) {
            poll(NULL, 0, 1);
        }
    }
    errno = saved;
}
