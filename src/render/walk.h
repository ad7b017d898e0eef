/* A walk over a layout and a record together, which writes the values as it meets them. */
#ifndef PLG_WALK_H
#define PLG_WALK_H

#include "render/walk_state.h"

void plg_start_walk(struct plg_walk *walk, const struct plg_layout *layout,
                    const struct plg_record *record, enum plg_style style, const char *limit);

/* Writes a separator if one is due, `name` unless it is empty, and the node's value. The name must
 * be followed by PLG_TEXT_SLACK readable bytes. */
char *plg_put_field(struct plg_walk *walk, char *out, const struct plg_node *node,
                    struct plg_slice name);

#endif
