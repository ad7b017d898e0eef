/* What the whole runtime shares: the settings in force, who writes the lines at the moment, and
 * what the library knows of the calling thread. */
#ifndef PLG_STATE_H
#define PLG_STATE_H

#include "os/hidden.h"
#include "os/lock.h"
#include "os/os.h"
#include "runtime/pointers.h"
#include "settings/settings.h"

#include <paramlog/detail/inline/cursor.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The settings */

/* It guards the settings, the sites and their plans. No one waits for an output while holding it.
 * Take it after the consumer lock, never before. */
extern struct plg_lock plg_registry_lock;

/* Only configure.c changes them. */
extern struct plg_settings plg_settings;

/* Who writes the lines at the moment. A producer looks at these flags after each commit. While the
 * writer is up and awake they are 0, and the producer has nothing more to do. */

enum {
    PLG_SYNC = 1,         /* each caller writes its own line */
    PLG_NO_WRITER = 2,    /* the writer has not started, or has ended */
    PLG_WRITER_ASLEEP = 4 /* the next producer must wake it */
};
#define PLG_WRITER_FLAGS 0xffU
/* Above the flags is a bit that is always set, and then a count of the changes of settings. The
 * whole word is the library's *state*: cursors and tickets hold only while it stays the same. */
#define PLG_FIRST_STATE 0x100U
/* Inline code reads it too, so it is reached with the compiler's atomic built-ins. */
extern PLG_HIDDEN uint32_t plg_writer_flags;

/* The flags publish nothing, so these are relaxed. The first two return the flags as they were. */

static inline unsigned plg_raise_writer_flags(unsigned flags)
{
    return __atomic_fetch_or(&plg_writer_flags, flags, __ATOMIC_RELAXED);
}

static inline unsigned plg_lower_writer_flags(unsigned flags)
{
    return __atomic_fetch_and(&plg_writer_flags, ~flags, __ATOMIC_RELAXED);
}

static inline unsigned plg_writer_flags_now(void)
{
    return __atomic_load_n(&plg_writer_flags, __ATOMIC_RELAXED) & PLG_WRITER_FLAGS;
}

/* Follows a change. Release pairs with plg_state_now: who sees the new state sees the change. */
static inline void plg_new_state(void)
{
    __atomic_fetch_add(&plg_writer_flags, 2 * PLG_FIRST_STATE, __ATOMIC_RELEASE);
}

static inline unsigned plg_state_now(void)
{
    return __atomic_load_n(&plg_writer_flags, __ATOMIC_ACQUIRE);
}

/* With two copies of the library in a process, the loader may give both the same variable. */
static inline bool plg_is_our_cursor(const struct paramlog_cursor_ *cursor)
{
    return cursor->state == &plg_writer_flags;
}

/* The calling thread, and how the library leaves it as it found it */

/* Whether it is inside the library is in paramlog_cursor_.busy, which inline code reads too. */
struct plg_thread {
    struct plg_producer *producer;      /* NULL until it logs; see producer.h */
    struct paramlog_site_ *tensor_call; /* see produce.h */
    /* Nothing will tell us when it ends, so it holds a producer only during a call. */
    bool end_unwatched;
    bool has_crash_stack;
    /* What plg_recover_from_jump needs to know of the call that is inside the library. */
    const volatile uintptr_t *canary; /* NULL, or a word of its frame that holds PLG_CANARY */
    struct plg_loan *loans;           /* the latest first; see producer.h */
    bool writes_for_loan;             /* the call that has the latest is writing its own line */
    bool has_unfinished_line;
    bool runs_host_code;
    bool holds_cancellation;
    int host_cancellation; /* as it was before that hold, or PLG_NOT_YET_HELD */
    uint32_t scope_stack;  /* its number, or 0; see scopes.h */
    uint32_t span_depth;
    uint64_t tid;
    uint64_t span_id;
    uint64_t last_time;
};
extern PLG_HIDDEN _Thread_local struct plg_thread plg_thread;

#define PLG_NOT_YET_HELD (-1)
#define PLG_CANARY ((uintptr_t)0x7c3a91e5d4b86f21)
/* A value of `busy` for work that no one call does, and that is never taken for abandoned. */
#define PLG_BUSY_THROUGHOUT (UINTPTR_MAX & ~PARAMLOG_READING_)
/* The value for a call: a place on the stack just below the caller's frame. */
uintptr_t plg_stack_position(void);

/* Follows a change to what the thread has to give back as it ends. */
void plg_keep_thread_state(void);

struct plg_host_state {
    int error;
    int cancellation;
    bool was_holding_cancellation;
    uintptr_t was_busy;
};

/* These bracket work that makes system calls or takes a lock. In between, the thread is `busy` and
 * cannot be cancelled; afterwards it has its errno back. They nest. */
struct plg_host_state plg_enter_library(void);
void plg_leave_library(struct plg_host_state host);
/* Like the first, but the thread does not become busy, so a printer or a handler may log. */
struct plg_host_state plg_save_host_state(void);

#endif
