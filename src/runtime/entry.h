/* A site's plan. entry.c has all that the macros and the host call, other than to make a line. */
#ifndef PLG_ENTRY_H
#define PLG_ENTRY_H

#include "plan/plan.h"

/* NULL, after a warning, if the site can have none. */
struct plg_plan *plg_plan_slowly(struct paramlog_site_ *site, const struct paramlog_ref_ *refs);

#endif
