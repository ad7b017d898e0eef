/* A copy of the library inside a plug-in gives back its memory and files when the plug-in is
 * unloaded. At exit it must not, since other threads may still log. */
#include "os/memory.h"
#include "runtime/runtime.h"
#include "sink/outputs.h"

#ifdef __GLIBC__
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#define LOADER_FRAMES 32

/* A static program has no dynamic section. Before glibc 2.34, dladdr comes only with dlclose. */
#pragma weak _DYNAMIC
#pragma weak dladdr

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

/* The loader tells a destructor nothing, and for a module that was loaded before main, even the
 * order of its exit handlers is the same in both cases. Its callers tell; in doubt, it is an exit.
 */
static bool called_by_dlclose(void)
{
    void *frames[LOADER_FRAMES];
    const int count = dladdr ? backtrace(frames, LOADER_FRAMES) : 0;
    for (int i = 0; i < count; i++) {
        Dl_info place;
        /* A call that never returns can be the last thing in its function. */
        if (dladdr((char *)frames[i] - 1, &place) && place.dli_sname &&
            plg_is_among(plg_slice_of(place.dli_sname), "dlclose exit")) {
            return strcmp(place.dli_sname, "dlclose") == 0;
        }
    }
    return false;
}

static void release_if_unloading(void)
{
    const struct plg_visit visit = plg_begin_visit();
    if (plg_can_be_unloaded() && called_by_dlclose()) {
        plg_close_outputs();
        plg_unmap_recorders();
        plg_unmap_all();
    }
    plg_end_visit(visit);
}

/* A destructor of priority 100, which runs after any that a program can declare. */
__attribute__((section(".fini_array.00100"),
               used)) static void (*last_destructor)(void) = release_if_unloading;
#else
/* musl never unloads. */
bool plg_can_be_unloaded(void)
{
    return false;
}
#endif
