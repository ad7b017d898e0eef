/* The entry point of <paramlog/detail/readable.h>. */
#include "runtime/lifecycle.h"
#include "runtime/pointers.h"
#include "runtime/registry.h"
#include "runtime/thread.h"

#include <paramlog.h>
#include <paramlog/detail/readable.h>

/* A check that holds logs nothing, so this may be the first that needs the settings. */
static void start_for_settings(void)
{
    const struct plg_host_state host = plg_enter_library();
    if (plg_lock(&plg_registry_lock)) {
        plg_start();
        plg_unlock(&plg_registry_lock);
    }
    plg_leave_library(host);
}

int paramlog_readable_(const void *start, size_t size)
{
    if (!plg_has_started()) {
        start_for_settings();
    }
    struct plg_pages room, *pages = plg_begin_checks(&room);
    return size == PARAMLOG_UP_TO_NUL_ ? plg_can_read_string(pages, start, SIZE_MAX)
                                       : plg_can_read(pages, start, size);
}
