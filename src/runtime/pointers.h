/* Whether the setting `pointers` is `check`, for code that runs without the registry lock. Bare
 * metal, which has none of the rest of this folder, uses it too. */
#ifndef PLG_POINTERS_H
#define PLG_POINTERS_H

#include "capture/readable.h"
#include "os/hidden.h"
#include "os/os.h"

#include <stdatomic.h>

/* Relaxed: it publishes nothing. Only configure.c stores it. */
extern PLG_HIDDEN atomic_bool plg_checks_pointers;

/* Empties `pages` and returns it, or returns NULL if pointers are trusted. */
static inline struct plg_pages *plg_begin_checks(struct plg_pages *pages)
{
    if (!PLG_OS_HAS_READ_CHECK ||
        !atomic_load_explicit(&plg_checks_pointers, memory_order_relaxed)) {
        return NULL;
    }
    *pages = (struct plg_pages){.ask = plg_os_can_read};
    return pages;
}

#endif
