/* The process: its hooks, its names and its environment. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/linux/unload.h"
#include "os/unix/streams.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* Among the kernel's flags of a task: PF_FORKNOEXEC. */
#define FORKED_WITHOUT_EXEC 0x40

static pid_t pid_at_load;

void plg_os_watch_process(const struct plg_os_process_hooks *hooks)
{
    pid_at_load = getpid();
    plg_note_streams();
    pthread_atfork(hooks->before_fork, hooks->after_fork_in_parent, hooks->after_fork_in_child);
    at_quick_exit(hooks->quick_exit);
    plg_watch_unloading(hooks->unload);
}

uint32_t plg_os_process_id(void)
{
    return (uint32_t)getpid();
}

/* They are the seventh field after the program's name, which is in brackets. 0 without /proc. */
static unsigned long task_flags(void)
{
    char text[256] = "";
    size_t got;
    const int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        plg_os_read_at(file, 0, text, sizeof text - 1, &got);
        close(file);
    }
    const char *field = strrchr(text, ')');
    for (int i = 0; field && i < 7; i++) {
        field = strchr(field + 1, ' ');
    }
    return field ? strtoul(field, NULL, 10) : 0;
}

/* Only the kernel knows of a fork that came before the library was loaded. */
bool plg_os_is_forked_child(void)
{
    return getpid() != pid_at_load || (task_flags() & FORKED_WITHOUT_EXEC);
}

const char *const *plg_os_environment(void)
{
    static const char *const none[] = {NULL};
    return getauxval(AT_SECURE) || !environ ? none : (const char *const *)environ;
}

const char *plg_os_variable(const char *name)
{
    return getauxval(AT_SECURE) ? NULL : getenv(name);
}

bool plg_os_host_name(char *name, size_t size)
{
    return gethostname(name, size) == 0 && memchr(name, '\0', size);
}

bool plg_os_current_directory(char *path, size_t size)
{
    return getcwd(path, size) != NULL;
}

const char *plg_os_error_text(int error)
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 32)
    /* glibc's strerror takes a lock to translate. */
    const char *text = strerrordesc_np(error);
    return text ? text : "unknown error";
#else
    return strerror(error);
#endif
}
#endif
