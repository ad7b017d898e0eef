/* The functions that the host calls: paramlog_set and its like, and paramlog_flush. */
#include "runtime/configure.h"
#include "runtime/drain.h"
#include "runtime/lifecycle.h"
#include "runtime/registry.h"
#include "runtime/thread.h"
#include "sink/outputs.h"

#include <errno.h>
#include <paramlog.h>

/* Takes the registry lock; with `outputs`, takes the consumer lock first and writes what is queued.
 * Returns 0 or an errno value. */
static int lock_settings(bool was_busy, bool outputs)
{
    if (was_busy || !plg_lock(&plg_registry_lock)) {
        return EDEADLK;
    }
    if (!plg_start()) {
        plg_unlock(&plg_registry_lock);
        return ENOMEM;
    }
    if (outputs) {
        plg_unlock(&plg_registry_lock);
        plg_lock(&plg_consumer_lock);
        plg_drain_and_report();
        plg_lock(&plg_registry_lock);
    }
    return 0;
}

static void unlock_settings(bool outputs)
{
    plg_unlock(&plg_registry_lock);
    if (outputs) {
        plg_unlock(&plg_consumer_lock);
    }
}

static int change_setting(const char *key, const char *value, enum plg_setter setter)
{
    if (!key || !value) {
        return -EINVAL;
    }
    const struct plg_host_state host = plg_enter_library();
    const struct plg_setting *setting = plg_find_setting(plg_slice_of(key));
    const bool outputs = setting && (setting->needs & PLG_TOUCHES_OUTPUTS);
    int error = lock_settings(host.was_busy, outputs);
    if (!error) {
        if (!setting) {
            plg_warn_of_unknown_key(plg_slice_of(key));
        }
        error = setting ? plg_change_setting(setting, value, setter) : EINVAL;
        unlock_settings(outputs);
    }
    plg_leave_library(host);
    return -error;
}

int paramlog_set(const char *key, const char *value)
{
    return change_setting(key, value, PLG_SET_BY_PROGRAM);
}

int paramlog_set_default(const char *key, const char *value)
{
    return change_setting(key, value, PLG_SET_BY_DEFAULT);
}

int paramlog_set_callback(paramlog_callback *callback, void *user)
{
    const struct plg_host_state host = plg_enter_library();
    const int error = lock_settings(host.was_busy, true);
    if (!error) {
        plg_set_output_callback(callback, user);
        unlock_settings(true);
    }
    plg_leave_library(host);
    return -error;
}

/* If a handler has interrupted the holder of the registry lock, the consumer may be waiting for
 * that lock. */
void paramlog_flush(void)
{
    const struct plg_host_state host = plg_enter_library();
    if (plg_has_started()) {
        plg_flush_within(plg_holds(&plg_registry_lock) ? 1000 : PLG_FOREVER);
    }
    plg_leave_library(host);
}
