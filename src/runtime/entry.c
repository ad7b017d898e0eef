#include "runtime/entry.h"

#include "capture/capture.h"
#include "os/memory.h"
#include "os/os.h"
#include "render/line.h"
#include "runtime/configure.h"
#include "runtime/drain.h"
#include "runtime/lifecycle.h"
#include "runtime/producer.h"
#include "runtime/recording.h"
#include "runtime/sites.h"
#include "runtime/state.h"
#include "sink/log_file.h"
#include "sink/outputs.h"

#include <errno.h>
#include <paramlog.h>
#include <paramlog/detail/readable.h>

/* A site's first calls, which register it and make its plan, and its module's last */

int paramlog_wanted_(struct paramlog_site_ *site, int level)
{
    plg_recover_from_jump(PLG_THIS_FRAME);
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

/* paramlog_set and its like, and paramlog_flush */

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
        plg_lock_consumer(PLG_FOREVER);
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
    plg_recover_from_jump(PLG_THIS_FRAME);
    const struct plg_host_state host = plg_enter_library();
    /* A bad pointer must fault here, since under the lock the host's handler could not run. */
    const volatile size_t length = strlen(value);
    (void)length;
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
    plg_recover_from_jump(PLG_THIS_FRAME);
    const struct plg_host_state host = plg_enter_library();
    const int error = lock_settings(host.was_busy, true);
    if (!error) {
        plg_set_output_callback(callback, user);
        unlock_settings(true);
    }
    plg_leave_library(host);
    return -error;
}

/* A fork handler may call this while its thread has the registry lock, for which the consumer may
 * be waiting. */
void paramlog_flush(void)
{
    plg_recover_from_jump(PLG_THIS_FRAME);
    const struct plg_host_state host = plg_enter_library();
    if (plg_has_started()) {
        plg_flush_within(plg_holds(&plg_registry_lock) ? 1000 : PLG_FOREVER);
    }
    plg_leave_library(host);
}

/* paramlog_to_string. It uses no lane, so it works inside a printer or a handler. */

struct text_workspace {
    struct plg_loan loan;
    _Alignas(64) unsigned char scratch[PLG_SCRATCH_SIZE];
    union {
        struct plg_record record;
        unsigned char bytes[PLG_RECORD_MAX];
    };
    struct plg_walk walk;
    char text[PLG_LINE_ROOM];
};

static struct plg_lender text_workspaces = {.size = sizeof(struct text_workspace)};

static size_t format_in(struct text_workspace *work, const struct paramlog_site_ *site,
                        const struct plg_plan *plan, const void *const *values)
{
    struct plg_pages pages;
    struct plg_capture capture = {.steps = plan->steps,
                                  .site = (uintptr_t)site,
                                  .end = work->bytes + sizeof work->bytes,
                                  .scratch = work->scratch,
                                  .pages = plg_begin_checks(&pages)};
    const unsigned char *end =
        plg_capture(&capture, plan->steps, values, work->bytes + sizeof work->record);
    work->record.header = plg_record_header((size_t)(end - work->bytes), 0, 0);
    return (size_t)(plg_put_value(&work->walk, work->text, plan->layout, &work->record) -
                    work->text);
}

int paramlog_format_(struct paramlog_site_ *site, char *buffer, size_t size,
                     const struct paramlog_ref_ *refs, const void *const *values)
{
    if (!paramlog_cursor_.busy) { /* a printer's call should not pay for the question */
        plg_recover_from_jump(PLG_THIS_FRAME);
    }
    const struct plg_plan *plan = plg_plan_if_made(site);
    plan = plan ? plan : plg_plan_slowly(site, refs);
    volatile uintptr_t canary;
    struct plg_host_state host = plg_save_host_state();
    struct text_workspace *work = plan ? plg_begin_loan(&text_workspaces, host, &canary) : NULL;
    const struct plg_slice text =
        work ? (struct plg_slice){work->text, format_in(work, site, plan, values)}
             : plg_slice_of("");
    if (size > 0) {
        *plg_put_slice(buffer, (struct plg_slice){text.text, text.length < size ? text.length
                                                                                : size - 1}) = '\0';
    }
    const int result = work ? (int)text.length : -1;
    if (work) {
        plg_end_loan(&work->loan);
    }
    host.was_busy = paramlog_cursor_.busy; /* a printer's line may have cleaned up after a jump */
    plg_leave_library(host);
    return result;
}

/* The entry point of <paramlog/detail/readable.h>. */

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

/* The clock of PARAMLOG_EVERY_MS. */

/* Of the threads that find a period over, one starts the next. Relaxed: it publishes nothing. */
int paramlog_is_due_(struct paramlog_period_ *period, int64_t ms)
{
    if (ms <= 0) {
        return 1;
    }
    uint64_t start = __atomic_load_n(&period->start, __ATOMIC_RELAXED);
    const uint64_t now = plg_os_steady_ns() + 1; /* never 0 */
    return (!start || (now > start && (now - start) / 1000000 >= (uint64_t)ms)) &&
           __atomic_compare_exchange_n(&period->start, &start, now, 0, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}
