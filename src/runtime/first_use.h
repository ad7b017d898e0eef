/* A site's first calls into the library, which register it and make its plan, and its module's
 * last. */
#ifndef PLG_FIRST_USE_H
#define PLG_FIRST_USE_H

#include "plan/plan.h"

/* NULL, after a warning, if the site can have none. */
struct plg_plan *plg_plan_slowly(struct paramlog_site_ *site, const struct paramlog_ref_ *refs);

/* Acquire pairs with the store in plg_plan_slowly. */
static inline struct plg_plan *plg_plan_if_made(struct paramlog_site_ *site)
{
    return __atomic_load_n(&site->plan, __ATOMIC_ACQUIRE);
}

#endif
