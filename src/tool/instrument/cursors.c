#include "tool/instrument/cursors.h"

#include "tool/base/memory.h"
#include "tool/clang/parse.h"
#include "tool/instrument/source.h"

#include <clang-c/Index.h>
#include <stdlib.h>
#include <string.h>

struct plg_position plg_position_of(CXSourceLocation location)
{
    struct plg_position position;
    clang_getExpansionLocation(location, &position.file, &position.line, NULL, &position.offset);
    return position;
}

/* libclang gives no extent to a function that is a template by its `auto` parameters. */
static CXSourceRange extent_of(CXCursor cursor)
{
    const CXSourceRange extent = clang_getCursorExtent(cursor);
    if (plg_position_of(clang_getRangeStart(extent)).file) {
        return extent;
    }
    const struct plg_cursors children = plg_children_of(cursor);
    const CXCursor last = children.count ? children.items[children.count - 1] : cursor;
    free(children.items);
    return clang_getRange(clang_getCursorLocation(cursor),
                          clang_getRangeEnd(clang_getCursorExtent(last)));
}

struct plg_position plg_start_of(CXCursor cursor)
{
    return plg_position_of(clang_getRangeStart(extent_of(cursor)));
}

struct plg_token_range plg_tokens_of(const struct plg_source *source, CXCursor cursor)
{
    const size_t start = plg_start_of(cursor).offset;
    const size_t end = plg_position_of(clang_getRangeEnd(extent_of(cursor))).offset;
    return (struct plg_token_range){plg_token_at(source, start),
                                    plg_token_at(source, end > start ? end - 1 : start)};
}

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, void *data)
{
    (void)parent;
    struct plg_cursors *children = data;
    *PLG_APPEND(children) = child;
    return CXChildVisit_Continue;
}

struct plg_cursors plg_children_of(CXCursor parent)
{
    struct plg_cursors children = {0};
    clang_visitChildren(parent, add_child, &children);
    return children;
}

CXCursor plg_child_of_kind(CXCursor parent, enum CXCursorKind kind)
{
    const struct plg_cursors children = plg_children_of(parent);
    CXCursor found = clang_getNullCursor();
    for (size_t i = children.count; i-- > 0;) {
        found = children.items[i].kind == kind ? children.items[i] : found;
    }
    free(children.items);
    return found;
}

bool plg_is_linkage_block(CXCursor cursor)
{
    return cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl;
}

char *plg_qualified_name(CXCursor cursor, bool with_template_arguments)
{
    char *name = plg_cli_format("%s", "");
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor)) {
        char *part = plg_clang_text(with_template_arguments ? clang_getCursorDisplayName(cursor)
                                                            : clang_getCursorSpelling(cursor));
        /* The constructor of a template is spelled Name<T>. */
        if (!with_template_arguments && strncmp(part, "operator", strlen("operator")) != 0) {
            part[strcspn(part, "<")] = '\0';
        }
        char *longer = plg_cli_format("%s%s%s", part, *part && *name ? "::" : "", name);
        free(part);
        free(name);
        name = longer;
    }
    return name;
}
