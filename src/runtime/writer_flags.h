/* Who writes the lines at the moment. A producer looks at these flags after each commit. While the
 * writer is up and awake they are 0, and the producer has nothing more to do. */
#ifndef PLG_WRITER_FLAGS_H
#define PLG_WRITER_FLAGS_H

#include <stdatomic.h>

enum {
    PLG_SYNC = 1,         /* each caller writes its own line */
    PLG_NO_WRITER = 2,    /* the writer has not started, or has ended */
    PLG_WRITER_ASLEEP = 4 /* the next producer must wake it */
};
extern __attribute__((visibility("hidden"))) atomic_uint plg_writer_flags;

/* The flags publish nothing, so these are relaxed. The first two return the flags as they were. */

static inline unsigned plg_raise_writer_flags(unsigned flags)
{
    return atomic_fetch_or_explicit(&plg_writer_flags, flags, memory_order_relaxed);
}

static inline unsigned plg_lower_writer_flags(unsigned flags)
{
    return atomic_fetch_and_explicit(&plg_writer_flags, ~flags, memory_order_relaxed);
}

static inline unsigned plg_writer_flags_now(void)
{
    return atomic_load_explicit(&plg_writer_flags, memory_order_relaxed);
}

#endif
