/* Who writes the lines at the moment. A producer looks at these flags after each commit. While the
 * writer is up and awake they are 0, and the producer has nothing more to do. */
#ifndef PLG_WRITER_FLAGS_H
#define PLG_WRITER_FLAGS_H

#include "os/hidden.h"

#include <stdint.h>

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

#endif
