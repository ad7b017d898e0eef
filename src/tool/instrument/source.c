#include "tool/instrument/source.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/clang/declarations.h"

#include <clang-c/Index.h>
#include <stdlib.h>

static size_t line_end_before(const struct plg_source *source, size_t offset, size_t limit)
{
    const char *text = source->text.text;
    for (; offset < limit; offset++) {
        const bool second_byte = text[offset] == '\n' && offset > 0 && text[offset - 1] == '\r';
        if ((text[offset] == '\r' || text[offset] == '\n') && !second_byte &&
            (offset == 0 || text[offset - 1] != '\\')) {
            break;
        }
    }
    return offset;
}

size_t plg_line_end(const struct plg_source *source, size_t offset)
{
    return line_end_before(source, offset, source->text.length);
}

static size_t offset_of(CXSourceLocation location)
{
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

void plg_read_source(struct plg_source *source, CXTranslationUnit unit, CXFile file)
{
    size_t size = 0;
    const char *text = clang_getFileContents(unit, file, &size);
    plg_append(&source->text, (struct plg_slice){text ? text : "", size});
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, file, 0),
                                  clang_getLocationForOffset(unit, file, (unsigned)size)),
                   &tokens, &count);
    source->tokens = plg_filled(count, sizeof *source->tokens, 0);
    source->token_count = count;
    enum plg_token_kind before = PLG_COMMENT; /* the kind of the line so far */
    for (unsigned i = 0; i < count; i++) {
        const CXSourceRange extent = clang_getTokenExtent(unit, tokens[i]);
        struct plg_token *token = &source->tokens[i];
        token->start = offset_of(clang_getRangeStart(extent));
        token->end = offset_of(clang_getRangeEnd(extent));
        token->starts_line =
            i == 0 || line_end_before(source, token[-1].end, token->start) < token->start;
        before = token->starts_line ? PLG_COMMENT : before;
        if (clang_getTokenKind(tokens[i]) == CXToken_Comment) {
            token->kind = PLG_COMMENT;
        } else if (before == PLG_COMMENT) {
            before = token->kind = plg_token_is(source, i, "#") ? PLG_HASH : PLG_CODE;
        } else {
            token->kind = before == PLG_CODE ? PLG_CODE : PLG_IN_DIRECTIVE;
        }
    }
    clang_disposeTokens(unit, tokens, count);
}

void plg_free_call_arguments(struct plg_call_arguments *arguments)
{
    plg_free_words(&arguments->texts);
    plg_free_words(&arguments->names);
    plg_free_words(&arguments->notes);
    plg_free_words(&arguments->support);
}

void plg_free_source(struct plg_source *source)
{
    for (size_t i = 0; i < source->functions.count; i++) {
        free(source->functions.items[i].name);
        plg_free_call_arguments(&source->functions.items[i].arguments);
    }
    for (size_t i = 0; i < source->blocks.count; i++) {
        free(source->blocks.items[i].text.text);
    }
    plg_free_words(&source->headers);
    free(source->blocks.items);
    free(source->functions.items);
    free(source->declarations.items);
    free(source->tokens);
    free(source->text.text);
    free(source->path);
    free(source);
}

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

size_t plg_token_at(const struct plg_source *source, size_t offset)
{
    size_t low = 0, high = source->token_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (source->tokens[middle].end > offset) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

struct plg_slice plg_token_text(const struct plg_source *source, size_t token)
{
    if (token >= source->token_count) {
        return plg_slice_of("");
    }
    const struct plg_token *found = &source->tokens[token];
    return (struct plg_slice){source->text.text + found->start, found->end - found->start};
}

bool plg_token_is(const struct plg_source *source, size_t token, const char *words)
{
    return plg_is_among(plg_token_text(source, token), words);
}

size_t plg_next_code(const struct plg_source *source, size_t token)
{
    while (token < source->token_count && ++token < source->token_count) {
        if (source->tokens[token].kind == PLG_CODE) {
            return token;
        }
    }
    return PLG_NOWHERE;
}

size_t plg_previous_code(const struct plg_source *source, size_t token)
{
    while (token < source->token_count && token-- > 0) {
        if (source->tokens[token].kind == PLG_CODE) {
            return token;
        }
    }
    return PLG_NOWHERE;
}

size_t plg_closing_bracket(const struct plg_source *source, size_t open)
{
    int depth = 0;
    for (size_t at = open; at < source->token_count; at = plg_next_code(source, at)) {
        depth += plg_token_is(source, at, "( [ {") - plg_token_is(source, at, ") ] }");
        if (depth <= 0) {
            return at;
        }
    }
    return PLG_NOWHERE;
}

bool plg_is_directive(const struct plg_source *source, size_t token, const char *names)
{
    return token < source->token_count && source->tokens[token].kind == PLG_HASH &&
           plg_token_is(source, token + 1, names) && !source->tokens[token + 1].starts_line;
}

size_t plg_last_on_line(const struct plg_source *source, size_t token)
{
    while (token < source->token_count - 1 && !source->tokens[token + 1].starts_line) {
        token++;
    }
    return token;
}
