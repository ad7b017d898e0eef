/* Runs all the passes that turn a site into a draft. */
#ifndef PLG_FILL_H
#define PLG_FILL_H

#include "plan/draft.h"

struct plg_draft_input {
    const struct paramlog_site_ *site; /* with at most PARAMLOG_MAX_ARGUMENTS_, and a result */
    const struct paramlog_ref_ *refs;
    uint32_t kept; /* of those values. If that is not all, each line says that it is truncated. */
    const struct paramlog_site_ *origin; /* the site whose class the lines show */
};

/* Whether later drafts have the whole path of their file in caller=. Needs the registry lock. */
void plg_name_callers_by_path(bool by_path);

/* `sources` has room for PLG_DRAFT_NODES, and is free again afterwards. Check `overflowed`. */
void plg_fill_draft(struct plg_draft *draft, struct plg_source *sources,
                    struct plg_draft_input input);

/* Makes a layout inside the draft, of which only that and the steps can then be used. */
const struct plg_layout *plg_finish_in_place(struct plg_draft *draft);

#endif
