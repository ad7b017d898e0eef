/* What the parts of the runtime share. */
#ifndef PLG_RUNTIME_H
#define PLG_RUNTIME_H

#include "plan/plan.h"
#include "queue/drain.h"
#include "settings/settings.h"
#include "sink/channel.h"

#pragma GCC visibility push(hidden)

/* thread.c: the calling thread. */

struct plg_thread {
    struct plg_lane *lane;
    /* It is inside the library. A call from a handler, a printer or a callback finds this set. */
    volatile bool busy;
    bool borrows; /* nothing will tell us of its end, so it has a lane only during a call */
    bool has_signal_stack;
    uint32_t tid;
    uint32_t span_depth;
    uint64_t span_id;
    uint64_t last_time;
};
extern _Thread_local struct plg_thread plg_thread;

/* Brackets work that makes system calls or takes a lock: sets `busy`, keeps errno, and holds off
 * cancellation. */
struct plg_visit {
    int error;
    int cancel_state;
    bool was_busy;
};
struct plg_visit plg_begin_visit(void);
void plg_end_visit(struct plg_visit visit);

void plg_start_threads(void);
void plg_stop_threads(void);
/* False if memory has run out. */
bool plg_attach_thread(void);
void plg_detach_thread(void);
/* Without a stack of its own, a handler cannot run after a stack overflow. These do nothing to a
 * thread that has another, and `stack` has PLG_SIGNAL_STACK_SIZE bytes. */
bool plg_lend_signal_stack(void *stack);
void plg_take_back_signal_stack(const void *stack);

/* sites.c: the sites that have been seen, and their plans. */

/* Guards the sites, the plans and the settings. No one waits for an output while holding it. */
extern struct plg_lock plg_registry_lock;

/* Needs the lock. */
void plg_refresh_sites(void);
/* NULL, after a warning, if the site can have none. */
struct plg_plan *plg_plan_slowly(struct paramlog_site_ *site, const struct paramlog_ref_ *refs);

/* Acquire pairs with the store in plg_plan_slowly. */
static inline struct plg_plan *plg_plan_if_made(struct paramlog_site_ *site)
{
    return __atomic_load_n(&site->plan, __ATOMIC_ACQUIRE);
}

/* configure.c: the settings in force. */

extern struct plg_settings plg_settings;

/* Needs the registry lock. Starts the library if this is the first use; false if that fails. */
bool plg_start(void);
bool plg_has_started(void);
/* Needs the registry lock. Makes the mode sync for good, or until the host sets it. */
void plg_force_sync(bool for_good);
/* paramlog_flush, unless the consumer lock takes longer than this to get. */
void plg_flush_within(int milliseconds);

/* writer.c: the thread that drains in async mode. */

/* What a producer must see to after a commit. In the steady state of async mode it is 0. */
enum { PLG_SYNC = 1, PLG_NO_WRITER = 2, PLG_WRITER_ASLEEP = 4 };
extern atomic_uint plg_attention;

void plg_attend(struct plg_lane *lane);
void plg_rouse_writer(void);
/* Gives the writer up to a second to write what is queued. */
void plg_await_writer(void);
/* The mode must be sync. */
void plg_stop_writer(void);
/* For a forked child. */
void plg_forget_writer(void);

/* recording.c: mode=recorder. */

/* NULL in the other modes. */
extern _Atomic(struct plg_recorder *) plg_recorder_in_use;

/* Needs the registry lock. Follows the settings; the first record opens the file. */
void plg_configure_recorder(void);
/* False if no recorder can be had, and the record must go to the lane's own ring. */
bool plg_record_slowly(struct plg_recorder *recorder, struct plg_lane *lane, struct plg_plan *plan,
                       const struct plg_record *record);
/* Counts a drop wherever the mode reports it. */
void plg_drop_line(void);
void plg_note_exit_in_recorder(void);
/* For a library that is being unloaded. */
void plg_unmap_recorders(void);
/* For a forked child, which does not inherit the mapping. */
void plg_forget_recorder(void);

/* Acquire pairs with recorder_for: the definition is in the file before any record that needs it.
 */
static inline bool plg_is_defined(struct plg_plan *plan, const struct plg_recorder *recorder)
{
    return atomic_load_explicit(&plan->defined_in, memory_order_acquire) == recorder;
}

/* crash.c: handlers for fatal signals. These need the consumer lock. */

void plg_want_crash_handlers(bool wanted);
/* Installs them if they are wanted, for the signals that have none. */
void plg_install_crash_handlers(void);
bool plg_crash_handlers_wanted(void);

/* process.c: load, fork, exit and unload. */

/* Runs as a constructor, and at first use in case that comes earlier. */
void plg_watch_process(void);

/* unload.c */

bool plg_can_be_unloaded(void);

#pragma GCC visibility pop

#endif
