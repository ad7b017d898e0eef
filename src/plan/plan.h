/* A plan is all that the library needs to know of a site: the steps that capture its values, and
 * the layout that renders them. Those never change, and refer to nothing in the site's module.
 * Equal plans are one plan, so a plug-in that is loaded again and again adds none. */
#ifndef PLG_PLAN_H
#define PLG_PLAN_H

#include "record/layout.h"
#include "record/steps.h"

#include <paramlog/detail/abi.h>

struct plg_plan {
    uint32_t id; /* from 0, in the order of making */
    uint32_t size;
    bool suits_packers;  /* the inline path would write the records that the steps do */
    bool runs_host_code; /* it has a view or a printer */
    /* With it the library writes at the cursor; see <paramlog/detail/inline/cursor.h>. */
    _Alignas(8) uint64_t ticket;
    const struct plg_layout *layout;
    struct plg_plan *same_hash;
    _Atomic(_Atomic uint64_t *) seen; /* see runtime/produce.c */
    _Atomic(const void *) defined_in; /* the last recorder that was given the layout */
    struct plg_step steps[];          /* the layout follows them */
};

/* Needs the registry lock. NULL if memory ran out, or if the site's types are too many. */
struct plg_plan *plg_make_plan(const struct paramlog_site_ *site, const struct paramlog_ref_ *refs);

/* The same, for a line from the site's place in the source whose one value is msg, a string. */
struct plg_plan *plg_make_message_plan(const struct paramlog_site_ *site);

/* Acquire pairs with the store in plg_plan_slowly. */
static inline struct plg_plan *plg_plan_if_made(const struct paramlog_site_ *site)
{
    return __atomic_load_n(&site->plan, __ATOMIC_ACQUIRE);
}

/* The id must have come from a plan. */
const struct plg_plan *plg_plan_by_id(uint32_t id);

#endif
