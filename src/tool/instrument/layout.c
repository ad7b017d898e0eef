/* A new line is a line end and then its text, put in just before an old line end. So a file that
 * ends without one needs no special case. */
#include "tool/instrument/layout.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/instrument/edits.h"
#include "tool/instrument/marks.h"
#include "tool/instrument/source.h"

#include <stdlib.h>
#include <string.h>

static size_t start_of_text(const struct plg_source *source)
{
    const struct plg_slice byte_order_mark = plg_slice_of("\xef\xbb\xbf");
    return plg_starts_with(plg_contents(&source->text), byte_order_mark) ? byte_order_mark.length
                                                                         : 0;
}

/* The line end at this offset. The last line may have none, and then the first line's serves. */
static const char *line_end_at(const struct plg_source *source, size_t offset)
{
    offset = offset < source->text.length ? offset : plg_line_end(source, 0);
    const struct plg_slice rest = plg_slice_from(plg_contents(&source->text), offset);
    if (plg_starts_with(rest, plg_slice_of("\r\n"))) {
        return "\r\n";
    }
    return plg_starts_with(rest, plg_slice_of("\r")) ? "\r" : "\n";
}

void plg_insert_lines(struct plg_edits *edits, const struct plg_source *source, size_t after,
                      struct plg_slice lines)
{
    const bool at_top = after == PLG_NOWHERE;
    const size_t end =
        plg_line_end(source, at_top ? 0 : source->tokens[plg_last_on_line(source, after)].end);
    const char *line_end = line_end_at(source, end);
    struct plg_buffer text = {0};
    while (lines.length) {
        plg_append_text(&text, at_top ? "" : line_end);
        plg_append(&text, plg_take_until(&lines, '\n'));
        plg_append_text(&text, at_top ? line_end : "");
    }
    *plg_reserve(&text, 1) = '\0';
    const size_t offset = at_top ? start_of_text(source) : end;
    plg_add_edit(edits, offset, offset, text.text);
}

static struct plg_slice indent_of(const struct plg_source *source, size_t token)
{
    while (!source->tokens[token].starts_line) {
        token--;
    }
    const char *end = source->text.text + source->tokens[token].start, *start = end;
    while (start > source->text.text && (start[-1] == ' ' || start[-1] == '\t')) {
        start--;
    }
    return (struct plg_slice){start, (size_t)(end - start)};
}

/* One level of indentation, from the first block that has it. */
static struct plg_slice indent_step(const struct plg_source *source)
{
    for (size_t at = 0; at < source->token_count; at++) {
        const size_t next = plg_token_is(source, at, "{") ? plg_next_code(source, at) : PLG_NOWHERE;
        if (next != PLG_NOWHERE && !plg_token_is(source, next, "public protected private") &&
            indent_of(source, next).length > indent_of(source, at).length) {
            return plg_slice_from(indent_of(source, next), indent_of(source, at).length);
        }
    }
    return plg_slice_of("    ");
}

/* Local labels and the pragmas for floating point must come first in a block. */
static size_t end_of_opening(const struct plg_source *source, size_t brace)
{
    size_t end = brace;
    for (size_t at = brace + 1; at < source->token_count; at++) {
        if (plg_token_is(source, at, "__label__")) {
            while (at < source->token_count - 1 && !plg_token_is(source, at, ";")) {
                at++;
            }
            end = at;
        } else if (plg_is_directive(source, at, "pragma") &&
                   (plg_token_is(source, at + 2, "STDC float_control") ||
                    plg_token_is(source, at + 3, "fp"))) {
            end = at = plg_last_on_line(source, at);
        } else if (source->tokens[at].kind != PLG_COMMENT) {
            break;
        }
    }
    return end;
}

void plg_insert_statement(struct plg_edits *edits, const struct plg_source *source, size_t brace,
                          const char *statement)
{
    const size_t after = end_of_opening(source, brace), next = plg_next_code(source, after);
    if (next <= plg_last_on_line(source, after) || next == PLG_NOWHERE) {
        const size_t offset = source->tokens[after].end;
        plg_add_edit(edits, offset, offset, plg_cli_format(" %s", statement));
        return;
    }
    struct plg_buffer line = {0};
    if (plg_token_is(source, next, "}")) {
        plg_append(&line, indent_of(source, next));
        plg_append(&line, indent_step(source));
    } else {
        const size_t after_label = plg_next_code(source, next + 1);
        const bool labelled = plg_token_is(source, next + 1, ":") && after_label != PLG_NOWHERE;
        plg_append(&line, indent_of(source, labelled ? after_label : next));
    }
    plg_append_text(&line, statement);
    plg_insert_lines(edits, source, after, plg_contents(&line));
    free(line.text);
}

/* The length of the line end, if any, just before this offset. */
static size_t line_end_before(const struct plg_source *source, size_t offset)
{
    const struct plg_slice text = {plg_contents(&source->text).text, offset};
    return plg_ends_with(text, "\r\n") ? 2 : plg_ends_with(text, "\n") || plg_ends_with(text, "\r");
}

void plg_delete_generated(struct plg_edits *edits, const struct plg_source *source,
                          struct plg_generated generated)
{
    const struct plg_token_range tokens = generated.tokens;
    size_t start = source->tokens[tokens.first].start, end = source->tokens[tokens.last].end;
    const char *text = source->text.text;
    if (!source->tokens[tokens.first].starts_line) {
        start -= text[start - 1] == ' ';
    } else if (plg_last_on_line(source, tokens.last) == tokens.last) {
        start -= indent_of(source, tokens.first).length;
        end = plg_line_end(source, end);
        if (start > start_of_text(source)) {
            start -= line_end_before(source, start);
            /* A block brings the empty line above it. */
            start -= generated.kind == PLG_BLOCK ? line_end_before(source, start) : 0;
        } else if (end < source->text.length) {
            end += strlen(line_end_at(source, end));
        }
    }
    plg_add_edit(edits, start, end, plg_cli_format("%s", ""));
}

/* The last directive before `to` that ends a branch of #if which was open at `from`; or `from`. */
static size_t last_branch_end(const struct plg_source *source, size_t from, size_t to)
{
    size_t found = from;
    int depth = 0;
    for (size_t at = from + 1; at < to; at++) {
        if (depth == 0 && plg_is_directive(source, at, "elif elifdef elifndef else endif")) {
            found = at;
        } else {
            depth += plg_is_directive(source, at, "if ifdef ifndef");
            depth -= plg_is_directive(source, at, "endif");
        }
    }
    return found;
}

bool plg_always_precedes(const struct plg_source *source, size_t from, struct plg_token_range to)
{
    return from < to.first && last_branch_end(source, from, to.last) == from;
}

size_t plg_place_between(const struct plg_source *source, size_t from, struct plg_token_range to)
{
    const size_t place = plg_last_on_line(source, last_branch_end(source, from, to.first));
    for (size_t i = 0; i < source->declarations.count; i++) {
        if (source->declarations.items[i].first <= place &&
            place < source->declarations.items[i].last) {
            return PLG_NOWHERE;
        }
    }
    return plg_always_precedes(source, place, to) ? place : PLG_NOWHERE;
}

/* Below the file's own includes, since the first of them may choose the C library's features. */
size_t plg_place_for_include(const struct plg_source *source, struct plg_token_range calls)
{
    size_t after_include = PLG_NOWHERE, after_guard = PLG_NOWHERE;
    for (size_t at = 0; at < calls.first; at++) {
        const struct plg_generated generated = plg_generated_at(source, at);
        if (generated.kind) {
            at = generated.tokens.last;
        } else if (plg_is_directive(source, at, "include")) {
            const size_t place = plg_place_between(source, at, calls);
            after_include = place == PLG_NOWHERE ? after_include : place;
        } else if (after_guard == PLG_NOWHERE && plg_is_directive(source, at, "define pragma")) {
            after_guard = plg_place_between(source, at, calls);
        }
    }
    if (after_include != PLG_NOWHERE || after_guard != PLG_NOWHERE) {
        return after_include != PLG_NOWHERE ? after_include : after_guard;
    }
    /* An opening comment that an empty line sets apart, such as a licence, stays on top. */
    for (size_t at = 0; source->tokens[at].kind == PLG_COMMENT; at++) {
        const size_t end = plg_line_end(source, source->tokens[at].end);
        if (plg_line_end(source, end + 1) < source->tokens[at + 1].start) {
            return at;
        }
    }
    return PLG_NOWHERE;
}
