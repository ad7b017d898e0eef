/* Values that have no parts. */
#ifndef PLG_SCALAR_H
#define PLG_SCALAR_H

#include "render/walk_state.h"

/* Writes a node whose encoding is up to PLG_TEXT. */
char *plg_put_scalar(struct plg_walk *walk, char *out, const struct plg_node *node);
/* "<unreadable 0x7f10>". Inside a list, logfmt can have no quotes: <unreadable:0x7f10>. */
char *plg_put_unreadable(char *out, uint64_t address, bool quoted);
char *plg_put_address(char *out, uint64_t address, enum plg_style style);

#endif
