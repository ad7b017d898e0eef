#include "runtime/first_use.h"

#include "runtime/lifecycle.h"
#include "runtime/recording.h"
#include "runtime/registry.h"
#include "runtime/sites.h"
#include "runtime/thread.h"
#include "sink/warn.h"

/* Of a site built for a later contract, nothing but its unit's number can be read. */
static bool speaks_our_abi(const struct paramlog_unit_ *unit)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!plg_is_served(unit) && !atomic_flag_test_and_set_explicit(&warned, memory_order_relaxed)) {
        plg_warn("some code was compiled with headers that this libparamlog does not support, and "
                 "logs nothing; rebuild it, or update the library");
    }
    return plg_is_served(unit);
}

int paramlog_wanted_(struct paramlog_site_ *site, int level)
{
    const struct plg_host_state host = plg_enter_library();
    bool wanted = false;
    if (speaks_our_abi(site->unit)) {
        if (plg_lock(&plg_registry_lock)) {
            wanted = plg_start() && level >= plg_register_site(site);
            plg_unlock(&plg_registry_lock);
        } else {
            plg_drop_line();
        }
    }
    plg_leave_library(host);
    return wanted;
}

void paramlog_close_unit_(struct paramlog_unit_ *unit)
{
    const struct plg_host_state host = plg_enter_library();
    if (plg_is_served(unit) && plg_lock(&plg_registry_lock)) {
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
    if (speaks_our_abi(site->unit) && plg_lock(&plg_registry_lock)) {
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
