/* What the syntax tree says about one function definition. */
#ifndef PLG_TOOL_INSTRUMENT_FUNCTION_H
#define PLG_TOOL_INSTRUMENT_FUNCTION_H

#include "tool/instrument/cursors.h"
#include "tool/instrument/source.h"

#include <clang-c/Index.h>

/* The block of a function's definition. For any other cursor, the null cursor. */
CXCursor plg_body_of(CXCursor cursor);

/* `outermost` is the declaration at file scope that holds it. For `read`, see parameters.h. */
struct plg_function plg_examine_function(const struct plg_source *source, CXCursor cursor,
                                         CXCursor outermost, struct plg_cursors *read);

#endif
