/* The library's side of the inline path; see <paramlog/detail/inline/cursor.h>. While a thread's
 * cursor is open, its sites write records by themselves. The library closes it (producer.h) before
 * it touches the thread's ring or block, and opens it again after a line. The thread is busy for
 * all of these.
 */
#ifndef PLG_CURSOR_H
#define PLG_CURSOR_H

#include "plan/plan.h"
#include "runtime/producer.h"

/* `recorder` is NULL for the ring. `state` was read before that, and before any other setting. */
void plg_open_cursor(struct paramlog_cursor_ *cursor, struct plg_producer *producer,
                     const struct plg_recorder *recorder, uint32_t state);

/* For a ticket that is still 0: decides for good whether the site may take the inline path. */
void plg_issue_ticket(struct paramlog_site_ *site, const struct paramlog_ref_ *refs,
                      uint64_t *ticket);

/* Makes a ticket good for the state in which the cursor is open. */
void plg_renew_ticket(const struct paramlog_cursor_ *cursor, const struct plg_producer *producer,
                      struct plg_plan *plan, uint64_t *ticket);

#endif
