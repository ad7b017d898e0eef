/* The values that a PARAMLOG_IF_NEW site has logged: a lock-free set of their hashes. When it has
 * no room for a value, that value is always new, so no line is lost. */
#ifndef PLG_SEEN_H
#define PLG_SEEN_H

#include "plan/plan.h"

/* Whether the site has yet to log the record's values, which it then remembers. */
bool plg_is_new(struct plg_plan *plan, const struct paramlog_site_ *site,
                const struct plg_record *record);

#endif
