/* Notices when a plug-in that holds a copy of the library is unloaded. */
#include "os/os.h"

#if PLG_OS_LINUX
#include "os/unix/variant.h"

#include <string.h>

#ifdef __GLIBC__
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>

#define LOADER_FRAMES 32

/* A static program has no dynamic section. Before glibc 2.34, dladdr comes only with dlclose. */
#pragma weak _DYNAMIC
#pragma weak dladdr

static void (*unload_hook)(void);

void plg_variant_watch_process(const struct plg_os_process_hooks *hooks)
{
    unload_hook = hooks->unload;
}

/* Only a program has DT_DEBUG. */
bool plg_can_be_unloaded(void)
{
    const ElfW(Dyn) *entry = _DYNAMIC;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != DT_DEBUG &&
           !(entry->d_tag == DT_FLAGS_1 && (entry->d_un.d_val & DF_1_NODELETE))) {
        entry++;
    }
    return entry && entry->d_tag == DT_NULL;
}

/* At dlclose the library must give back its memory, or each reload would leak it. At exit it must
 * not, since other threads may still log. The loader runs the same destructors for both, and no
 * simpler rule serves:
 *   - An atexit handler cannot tell them apart. For a module that was loaded before main, it runs
 *     at the same point in both cases.
 *   - Keeping the module loaded would break a host that reloads a changed plug-in.
 * So this looks at who called the destructor. In doubt it is an exit, which costs only memory. */
static bool called_by_dlclose(void)
{
    void *frames[LOADER_FRAMES];
    const int count = dladdr ? backtrace(frames, LOADER_FRAMES) : 0;
    for (int i = 0; i < count; i++) {
        Dl_info place;
        /* A call that never returns can be the last thing in its function. */
        const char *name = dladdr((char *)frames[i] - 1, &place) ? place.dli_sname : NULL;
        if (name && (strcmp(name, "dlclose") == 0 || strcmp(name, "exit") == 0)) {
            return strcmp(name, "dlclose") == 0;
        }
    }
    return false;
}

static void run_hook_if_unloading(void)
{
    const int saved = errno;
    if (unload_hook && plg_can_be_unloaded() && called_by_dlclose()) {
        unload_hook();
    }
    errno = saved;
}

/* A destructor of priority 100, which runs after any that a program can declare. */
__attribute__((section(".fini_array.00100"),
               used)) static void (*last_destructor)(void) = run_hook_if_unloading;
#else
/* musl never unloads. */
bool plg_can_be_unloaded(void)
{
    return false;
}

void plg_variant_watch_process(const struct plg_os_process_hooks *hooks)
{
    (void)hooks;
}
#endif
#endif
