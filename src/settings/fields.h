/* The `fields` setting: pairs that every line has. */
#ifndef PLG_FIELDS_H
#define PLG_FIELDS_H

#include "record/constants.h"
#include "text/slice.h"

/* Returns NULL, or what is wrong. */
const char *plg_parse_constants(struct plg_constants *constants, struct plg_slice value);

#endif
