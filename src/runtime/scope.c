/* The lines that PARAMLOG_SCOPE and PARAMLOG_CALL give at entry and at exit. */
#include "os/os.h"
#include "plan/fill.h"
#include "runtime/open_scopes.h"
#include "runtime/thread.h"

#include <paramlog.h>

#define SPAN_ID_BLOCK 1024

/* Each thread takes a block of ids at a time. Relaxed: they only have to differ. */
static uint64_t next_span_id(struct plg_thread *self)
{
    static _Atomic uint64_t ids_taken;
    if (self->span_id % SPAN_ID_BLOCK == 0) {
        self->span_id = atomic_fetch_add_explicit(&ids_taken, SPAN_ID_BLOCK, memory_order_relaxed);
    }
    return ++self->span_id;
}

void paramlog_enter_(struct paramlog_scope_ *scope, struct paramlog_site_ *site,
                     struct paramlog_site_ *exit_site, const struct paramlog_ref_ *refs,
                     const void *const *values)
{
    scope->exit = exit_site;
    scope->id = next_span_id(&plg_thread);
    scope->depth = plg_open_scope(scope->id); /* its whole place, for the exit */
    const uint32_t depth = plg_depth_at(scope->depth);
    const void *all[PLG_SPAN_VALUES + PARAMLOG_MAX_ARGUMENTS_]; /* too long to clear each time */
    all[0] = &scope->id;
    all[1] = &depth;
    const size_t count = site->count && refs->framed ? 1 : site->count;
    memcpy(all + PLG_SPAN_VALUES, values, count * sizeof *values);
    paramlog_write_(site, PARAMLOG_INFO, refs, all);
    scope->start = plg_os_steady_ns();
}

void paramlog_exit_(const struct paramlog_scope_ *scope, const struct paramlog_ref_ *refs,
                    const void *const *values)
{
    const uint64_t duration = plg_os_steady_ns() - scope->start;
    const uint32_t depth = plg_depth_at(scope->depth);
    const void *const all[] = {&scope->id, &depth, scope->exit->count ? values[0] : &duration,
                               &duration};
    plg_close_scope(scope->id, scope->depth);
    paramlog_write_(scope->exit, PARAMLOG_INFO, refs, all);
}
