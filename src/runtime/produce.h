/* A call of <paramlog/values.h> reads the host's memory before it has a record, and lets hooks log
 * meanwhile. These note the call all the same, so that a fault is reported with its name. */
#ifndef PLG_PRODUCE_H
#define PLG_PRODUCE_H

#include <paramlog/detail/abi.h>

/* Both need a busy thread. `refs` are those of the site's lines. The first returns the call that
 * this one interrupts, or NULL, which the second takes. */
struct paramlog_site_ *plg_begin_tensor_call(struct paramlog_site_ *site,
                                             const struct paramlog_ref_ *refs);
void plg_end_tensor_call(struct paramlog_site_ *outer);

#endif
