/* The lines that PARAMLOG_SCOPE and PARAMLOG_CALL give at entry and at exit. */
#include "os/os.h"

#if PLG_OS_NONE
#include "bare/calls.h"
#include "bare/output.h"
#include "bare/turn.h"
#include "plan/fill.h"

/* A slot is free while its depth is 0. An entry needs the turn, but an exit that cannot have it
 * must still lower the depth. Relaxed: only the slot's task, and interrupts of that, change it. */
static struct task_slot {
    _Atomic uintptr_t task;
    _Atomic uint32_t depth;
} task_slots[PARAMLOG_MAX_TASKS];

/* The slot of the calling task, or else a free one, or else NULL. */
static struct task_slot *find_task_slot(void)
{
    const uintptr_t task = (uintptr_t)plg_os_thread_id();
    struct task_slot *free_slot = NULL;
    for (struct task_slot *slot = task_slots; slot < task_slots + PARAMLOG_MAX_TASKS; slot++) {
        if (!atomic_load_explicit(&slot->depth, memory_order_relaxed)) {
            free_slot = slot;
        } else if (atomic_load_explicit(&slot->task, memory_order_relaxed) == task) {
            return slot;
        }
    }
    return free_slot;
}

/* Returns the depth of the new scope. */
static uint32_t deepen(void)
{
    static bool warned;
    struct task_slot *slot = find_task_slot();
    if (slot) {
        atomic_store_explicit(&slot->task, (uintptr_t)plg_os_thread_id(), memory_order_relaxed);
        return atomic_fetch_add_explicit(&slot->depth, 1, memory_order_relaxed);
    }
    if (!warned) {
        warned = true;
        plg_complain("span_depth is wrong in some tasks; raise PARAMLOG_MAX_TASKS");
    }
    return 0;
}

void paramlog_enter_(struct paramlog_scope_ *scope, struct paramlog_site_ *site,
                     struct paramlog_site_ *exit_site, const struct paramlog_ref_ *refs,
                     const void *const *values)
{
    static uint64_t last_id;
    if (!plg_take_turn()) {
        scope->exit = NULL;
        plg_count_drops(2); /* the exit too */
        return;
    }
    scope->exit = exit_site;
    scope->id = ++last_id;
    scope->depth = deepen();
    const void *all[PLG_SPAN_VALUES + PARAMLOG_MAX_ARGUMENTS_ + 1] = {&scope->id, &scope->depth};
    const size_t count = site->count && refs->framed ? 1 : site->count;
    for (size_t i = 0; i < count; i++) {
        all[PLG_SPAN_VALUES + i] = values[i];
    }
    plg_log_call(site, PARAMLOG_INFO, refs, all);
    plg_finish_turn();
    scope->start = plg_os_time_ns();
}

void paramlog_exit_(const struct paramlog_scope_ *scope, const struct paramlog_ref_ *refs,
                    const void *const *values)
{
    const uint64_t duration = plg_os_time_ns() - scope->start;
    const void *const all[] = {&scope->id, &scope->depth,
                               scope->exit->count ? values[0] : &duration, &duration};
    struct task_slot *slot = find_task_slot();
    if (slot && atomic_load_explicit(&slot->task, memory_order_relaxed) == plg_os_thread_id() &&
        atomic_load_explicit(&slot->depth, memory_order_relaxed) > scope->depth) {
        atomic_store_explicit(&slot->depth, scope->depth, memory_order_relaxed);
    }
    paramlog_write_(scope->exit, PARAMLOG_INFO, refs, all);
}
#endif
