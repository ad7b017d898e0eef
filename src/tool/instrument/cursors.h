/* Questions about libclang's cursors, which are the nodes of its syntax tree. */
#ifndef PLG_TOOL_INSTRUMENT_CURSORS_H
#define PLG_TOOL_INSTRUMENT_CURSORS_H

#include "tool/base/memory.h"
#include "tool/instrument/source.h"

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stddef.h>

struct plg_cursors PLG_LIST(CXCursor); /* for the caller to free */

/* Here and below, what a macro makes counts as being where the macro is called. */
struct plg_position {
    CXFile file;
    unsigned line, offset;
};
struct plg_position plg_position_of(CXSourceLocation location);
struct plg_position plg_start_of(CXCursor cursor);
struct plg_token_range plg_tokens_of(const struct plg_source *source, CXCursor cursor);

struct plg_cursors plg_children_of(CXCursor parent);
/* The first of this kind, or the null cursor. */
CXCursor plg_child_of_kind(CXCursor parent, enum CXCursorKind kind);
/* extern "C" { }, which is no scope. */
bool plg_is_linkage_block(CXCursor cursor);
/* Such as nn::Conv::configure, for the caller to free. */
char *plg_qualified_name(CXCursor cursor, bool with_template_arguments);

#endif
