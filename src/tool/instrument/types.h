/* The types of the parameters that calls show. For --describe, this finds where in each file their
 * descriptions go, compiles the unit with -g, and has the code of paramlog describe write them. */
#ifndef PLG_TOOL_INSTRUMENT_TYPES_H
#define PLG_TOOL_INSTRUMENT_TYPES_H

#include "tool/base/memory.h"
#include "tool/clang/declarations.h"
#include "tool/instrument/functions.h"
#include "tool/instrument/gaps.h"
#include "tool/instrument/source.h"

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stddef.h>

struct plg_wanted_type {
    struct plg_source *source;
    size_t after; /* a token, as in plg_description_block */
    const char *name;
    CXCursor definition;
    struct plg_position place; /* of that token */
    size_t calls;
    struct plg_cursors pointers; /* the parameters that point to it */
};

/* One #include. `from` is NULL for the flag -include. */
struct plg_inclusion {
    CXFile from, to;
    size_t offset;
};

/* Those of one unit, in the order of its functions. */
struct plg_wanted_types {
    struct PLG_LIST(struct plg_wanted_type);
    struct PLG_LIST(struct plg_inclusion) includes; /* all of the unit's, in order */
    const struct plg_unit_facts *facts;
    struct plg_gaps *gaps;
};

/* Keeps --constants to the macros that a file has defined or included at this position. */
void plg_hide_later_macros(const struct plg_wanted_types *wanted, struct plg_position position);

/* Adds the types of a function's parameters. `outermost` is the declaration that holds it. */
void plg_want_types(struct plg_wanted_types *wanted, struct plg_source *source, CXCursor outermost,
                    const struct plg_cursors *parameters);
void plg_free_wanted_types(struct plg_wanted_types *wanted);
/* Fills the files' blocks. Call it in the unit's folder. Returns false, after a message, if the
 * unit does not compile. Only a build with libdw has this. */
bool plg_describe_wanted(const struct plg_wanted_types *wanted);

/* Without --describe, lists the parameters whose structs have neither text nor a description. */
void plg_list_undescribed(const struct plg_wanted_types *wanted, const struct plg_words *described,
                          const struct plg_cursors *parameters);

#endif
