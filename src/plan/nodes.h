/* A draft's first pass: from the descriptions of the site's types to nodes. */
#ifndef PLG_NODES_H
#define PLG_NODES_H

#include "plan/draft.h"

/* Makes a node for each of `count` values, and for all that they reach. */
void plg_draft_nodes(struct plg_draft *draft, const struct paramlog_ref_ *const *refs,
                     uint32_t count);

/* A field's description. If it was waiting for one, that is the first later one that fits. */
const struct paramlog_type_ *plg_field_type(const struct paramlog_site_ *site,
                                            const struct paramlog_field_ *field);

#endif
