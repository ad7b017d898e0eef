#include "tool/instrument/function.h"

#include "tool/clang/parse.h"
#include "tool/instrument/cursors.h"
#include "tool/instrument/parameters.h"
#include "tool/instrument/source.h"

#include <clang-c/Index.h>
#include <stdlib.h>
#include <string.h>

CXCursor plg_body_of(CXCursor cursor)
{
    const enum CXCursorKind kind = cursor.kind;
    if ((kind != CXCursor_FunctionDecl && kind != CXCursor_CXXMethod &&
         kind != CXCursor_Constructor && kind != CXCursor_Destructor &&
         kind != CXCursor_ConversionFunction && kind != CXCursor_FunctionTemplate) ||
        clang_CXXMethod_isDefaulted(cursor)) {
        return clang_getNullCursor();
    }
    /* The block may be inside a `try`, or a coroutine's body, for which libclang has no name. */
    static const enum CXCursorKind wrappers[] = {CXCursor_CXXTryStmt, CXCursor_UnexposedStmt};
    CXCursor body = plg_child_of_kind(cursor, CXCursor_CompoundStmt);
    for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers && clang_Cursor_isNull(body); i++) {
        body = plg_child_of_kind(plg_child_of_kind(cursor, wrappers[i]), CXCursor_CompoundStmt);
    }
    return body;
}

/* The text with its macros expanded, which is how specifiers and attributes show. */
static char *expanded(CXCursor cursor, bool with_body)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, !with_body);
    char *text = plg_clang_text(clang_getCursorPrettyPrinted(cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if ((at == text || !plg_is_word(at[-1])) && !plg_is_word(at[strlen(word)])) {
            return true;
        }
    }
    return false;
}

static bool has_conditional_parameters(const struct plg_source *source, CXCursor cursor,
                                       size_t brace)
{
    const size_t name =
        plg_token_at(source, plg_position_of(clang_getCursorLocation(cursor)).offset);
    const struct plg_cursors parameters = plg_parameters_of(cursor);
    size_t end = parameters.count
                     ? plg_tokens_of(source, parameters.items[parameters.count - 1]).last
                     : name;
    free(parameters.items);
    while (end < brace && !plg_token_is(source, end, ")")) {
        end = plg_next_code(source, end);
    }
    for (size_t at = name; at < end && at < brace; at++) {
        if (plg_is_directive(source, at, "if ifdef ifndef")) {
            return true;
        }
    }
    return false;
}

static const char *obstacle_of(const struct plg_source *source, CXCursor cursor, CXCursor outermost,
                               const char *head)
{
    const CXCursor body = plg_body_of(cursor);
    const size_t brace = plg_tokens_of(source, body).first;
    if (!plg_token_is(source, brace, "{")) {
        return "a macro makes its body";
    }
    if (!clang_File_isEqual(plg_start_of(outermost).file, plg_start_of(body).file)) {
        return "its file is included inside a namespace or class, where paramlog.h cannot be";
    }
    if (has_word(head, "consteval")) {
        return "it is consteval, so it never runs";
    }
    if (strstr(head, "((naked))") || strstr(head, "gnu::naked")) {
        return "it is naked, so it holds only assembly";
    }
    return has_conditional_parameters(source, cursor, brace) ? "#if chooses its parameters" : NULL;
}

static const char *obstacle_to_scope(CXCursor cursor, const char *head)
{
    if (has_word(head, "constexpr")) {
        return "it is constexpr";
    }
    char *whole = expanded(cursor, true);
    const bool jumps = has_word(whole, "musttail");
    free(whole);
    return jumps ? "it ends in a musttail call" : NULL;
}

struct plg_function plg_examine_function(const struct plg_source *source, CXCursor cursor,
                                         CXCursor outermost, struct plg_cursors *read)
{
    const struct plg_token_range body = plg_tokens_of(source, plg_body_of(cursor));
    const size_t first = plg_tokens_of(source, cursor).first;
    char *head = expanded(cursor, false);
    struct plg_function function = {
        .name = plg_qualified_name(cursor, false),
        .line = plg_position_of(clang_getCursorLocation(cursor)).line,
        .first = first < body.first ? first : body.first,
        .brace = body.first,
        .obstacle = obstacle_of(source, cursor, outermost, head),
        .obstacle_to_scope = obstacle_to_scope(cursor, head),
    };
    free(head);
    if (!function.obstacle) {
        function.arguments = plg_arguments_for(source, cursor, body, read);
    }
    return function;
}
