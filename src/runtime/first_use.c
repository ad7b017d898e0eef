#include "runtime/first_use.h"

#include "runtime/lifecycle.h"
#include "runtime/recording.h"
#include "runtime/registry.h"
#include "runtime/sites.h"
#include "runtime/thread.h"
#include "sink/warn.h"

int paramlog_wanted_(struct paramlog_site_ *site, int level)
{
    const struct plg_host_state host = plg_enter_library();
    bool wanted = false;
    if (plg_lock(&plg_registry_lock)) {
        wanted = plg_start() && level >= plg_register_site(site);
        plg_unlock(&plg_registry_lock);
    } else {
        plg_drop_line();
    }
    plg_leave_library(host);
    return wanted;
}

void paramlog_close_unit_(struct paramlog_unit_ *unit)
{
    const struct plg_host_state host = plg_enter_library();
    if (plg_lock(&plg_registry_lock)) {
        plg_forget_unit(unit);
        plg_unlock(&plg_registry_lock);
    }
    plg_leave_library(host);
}

struct plg_plan *plg_plan_slowly(struct paramlog_site_ *site, const struct paramlog_ref_ *refs)
{
    static bool warned;
    const struct plg_host_state host = plg_enter_library();
    struct plg_plan *plan = NULL;
    if (plg_lock(&plg_registry_lock)) {
        plg_watch_process();
        plan = plg_plan_if_made(site);
        plan = plan ? plan : plg_make_plan(site, refs);
        __atomic_store_n(&site->plan, plan, __ATOMIC_RELEASE);
        if (!plan && !warned) {
            warned = true;
            plg_warn("cannot log a call in ", site->function,
                     ": memory has run out, or its types have over 32768 fields or 64 levels");
        }
        plg_unlock(&plg_registry_lock);
    }
    plg_leave_library(host);
    return plan;
}
