#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/hosts.h"

/* Apple's linker refuses a weak reference that no library defines. */
#ifdef __APPLE__
#include <dlfcn.h>
#define HOST_DEFINES(function) (dlsym(RTLD_DEFAULT, #function) != NULL)
#else
#define IF_LINKED __attribute__((weak, visibility("default")))
extern void __sanitizer_set_death_callback(void (*callback)(void)) IF_LINKED; /* NOLINT */
extern int Py_IsInitialized(void) IF_LINKED;
#define HOST_DEFINES(function) ((function) != NULL)
#endif

static bool host_has_sanitizer, host_has_python;

void plg_note_host(void)
{
    host_has_sanitizer = HOST_DEFINES(__sanitizer_set_death_callback);
    host_has_python = HOST_DEFINES(Py_IsInitialized);
}

bool plg_host_has_sanitizer(void)
{
    return host_has_sanitizer;
}

bool plg_host_has_python(void)
{
    return host_has_python;
}
#endif
