/* A site's plan. entry.c has all that the macros and the host call, other than to make a line. */
#ifndef PLG_ENTRY_H
#define PLG_ENTRY_H

#include "plan/plan.h"

/* NULL, after a warning, if the site can have none. */
struct plg_plan *plg_plan_slowly(struct paramlog_site_ *site, const struct paramlog_ref_ *refs);

/* Acquire pairs with the store in plg_plan_slowly. */
static inline struct plg_plan *plg_plan_if_made(struct paramlog_site_ *site)
{
    return __atomic_load_n(&site->plan, __ATOMIC_ACQUIRE);
}

#endif
