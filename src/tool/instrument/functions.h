/* What the syntax tree and the rules say about one function's definition: whether it can have a
 * call, and what that holds. */
#ifndef PLG_TOOL_INSTRUMENT_FUNCTIONS_H
#define PLG_TOOL_INSTRUMENT_FUNCTIONS_H

#include "tool/base/memory.h"
#include "tool/clang/declarations.h"
#include "tool/instrument/gaps.h"
#include "tool/instrument/source.h"
#include "tool/instrument/units.h"
#include "tool/rules/rules.h"

#include <clang-c/Index.h>

/* Returns the block of a function's definition, and for any other cursor the null cursor. */
CXCursor plg_body_of(CXCursor cursor);

/* What holds for all the functions of a unit. */
struct plg_unit_facts {
    const struct plg_unit *unit;
    struct plg_rules *rules;
    struct plg_words printable; /* classes that have their own text */
    struct plg_cursors early;   /* functions that run while the program is being loaded */
};
struct plg_unit_facts plg_learn_unit(const struct plg_unit *unit, struct plg_rules *rules,
                                     CXTranslationUnit tree);
void plg_free_unit_facts(struct plg_unit_facts *facts);

/* `outermost` is the declaration at file scope that holds the function. `read` gets the parameters
 * whose values the call shows, and `gaps` gets those that it does not, unless it is NULL. */
struct plg_function plg_examine_function(const struct plg_unit_facts *facts,
                                         const struct plg_source *source, CXCursor cursor,
                                         CXCursor outermost, struct plg_cursors *read,
                                         struct plg_gaps *gaps);

#endif
