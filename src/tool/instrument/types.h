/* --describe: which types each file needs described, and where in it the descriptions go. */
#ifndef PLG_TOOL_INSTRUMENT_TYPES_H
#define PLG_TOOL_INSTRUMENT_TYPES_H

#include "tool/base/memory.h"
#include "tool/instrument/cursors.h"
#include "tool/instrument/source.h"
#include "tool/instrument/units.h"

#include <clang-c/Index.h>
#include <stddef.h>

struct plg_wanted_type {
    struct plg_source *source;
    size_t after; /* a token, as in plg_description_block */
    char *name;
};

/* Of one unit, in the order of its functions. */
struct plg_wanted_types {
    struct PLG_LIST(struct plg_wanted_type);
    struct plg_cursors includes; /* every #include of the unit */
};

/* Adds the types of a function's parameters. `outermost` is the declaration that holds it. */
void plg_want_types(struct plg_wanted_types *wanted, const struct plg_unit *unit,
                    struct plg_source *source, CXCursor outermost,
                    const struct plg_cursors *parameters);
void plg_free_wanted_types(struct plg_wanted_types *wanted);

#endif
