/* The process: its hooks, its names and its environment. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/hosts.h"
#include "os/unix/streams.h"
#include "os/unix/variant.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/auxv.h>
#elif defined(__APPLE__)
#include <crt_externs.h>
#else
extern __attribute__((visibility("default"))) char **environ;
#endif

static pid_t pid_at_load;

void plg_os_watch_process(const struct plg_os_process_hooks *hooks)
{
    pid_at_load = getpid();
    plg_note_streams();
    plg_note_host();
    pthread_atfork(hooks->before_fork, hooks->after_fork_in_parent, hooks->after_fork_in_child);
#if !defined(__APPLE__) && !defined(__OpenBSD__) /* macOS has it only from version 15 */
    at_quick_exit(hooks->quick_exit);
#endif
    plg_variant_watch_process(hooks);
}

uint32_t plg_os_process_id(void)
{
    return (uint32_t)getpid();
}

bool plg_os_is_forked_child(void)
{
    return getpid() != pid_at_load || plg_was_forked_before_load();
}

static bool has_raised_privileges(void)
{
#ifdef __linux__
    return getauxval(AT_SECURE);
#else
    return issetugid();
#endif
}

const char *const *plg_os_environment(void)
{
    static const char *const none[] = {NULL};
#ifdef __APPLE__
    char **const entries = *_NSGetEnviron();
#else
    char **const entries = environ;
#endif
    return has_raised_privileges() || !entries ? none : (const char *const *)entries;
}

const char *plg_os_variable(const char *name)
{
    return has_raised_privileges() ? NULL : getenv(name);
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
