#include "tool/instrument/generated.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/instrument/edits.h"
#include "tool/instrument/source.h"
#include "tool/rules/support.h"

#include <stdlib.h>
#include <string.h>

/* --- Finding it. */

#define GENERATED_MACROS "PARAMLOG PARAMLOG_ENTRY PARAMLOG_SCOPE"
#define LOGGING_MACROS                                                                             \
    GENERATED_MACROS " PARAMLOG_AT PARAMLOG_MSG PARAMLOG_ONCE PARAMLOG_EVERY PARAMLOG_EVERY_MS "   \
                     "PARAMLOG_IF_NEW ARM_COMPUTE_LOG_PARAMS"

/* A formatter may have broken the comment over lines, and started those with a star. */
static bool starts_with_mark(struct plg_slice text, const char *mark)
{
    size_t at = 0;
    for (; *mark; mark++) {
        while (at < text.length && (plg_is_space(text.text[at]) || text.text[at] == '*')) {
            at++;
        }
        if (*mark != ' ' && *mark != '*' && (at == text.length || text.text[at++] != *mark)) {
            return false;
        }
    }
    return true;
}

static bool is_mark(const struct plg_source *source, size_t token, const char *mark)
{
    return starts_with_mark(plg_token_text(source, token), mark);
}

/* A block holds no code outside the guards of support. So if its last mark is lost, the user's code
 * is never taken for a part of it. */
static size_t end_of_block(const struct plg_source *source, size_t start, const char *mark)
{
    int guards = 0;
    for (size_t at = start + 1;
         at < source->token_count && (guards || source->tokens[at].kind != PLG_CODE); at++) {
        if (is_mark(source, at, mark)) {
            return at;
        }
        if (plg_is_directive(source, at, "if ifndef")) {
            guards += guards || plg_starts_with(plg_token_text(source, at + 2),
                                                plg_slice_of(PLG_SUPPORT_GUARD));
        }
        guards -= guards && plg_is_directive(source, at, "endif");
    }
    return PLG_NOWHERE;
}

struct plg_generated plg_generated_at(const struct plg_source *source, size_t token)
{
    const bool is_support = is_mark(source, token, PLG_SUPPORT_START);
    if (is_support || is_mark(source, token, PLG_BLOCK_START)) {
        const size_t end =
            end_of_block(source, token, is_support ? PLG_SUPPORT_END : PLG_BLOCK_END);
        if (end != PLG_NOWHERE) {
            return (struct plg_generated){is_support ? PLG_SUPPORT : PLG_BLOCK, {token, end}};
        }
    } else if (plg_is_directive(source, token, "include")) {
        const size_t last = plg_last_on_line(source, token);
        if (is_mark(source, last, PLG_MARK)) {
            return (struct plg_generated){PLG_INCLUDE, {token, last}};
        }
    } else if (plg_token_is(source, token, GENERATED_MACROS) &&
               source->tokens[token].kind == PLG_CODE) {
        const size_t end = plg_next_code(source, plg_closing_bracket(source, token + 1));
        if (plg_token_is(source, end, ";") && is_mark(source, end + 1, PLG_MARK)) {
            return (struct plg_generated){PLG_CALL, {token, end + 1}};
        }
    }
    return (struct plg_generated){PLG_NOT_GENERATED, {token, token}};
}

bool plg_seems_generated(struct plg_slice text, size_t offset)
{
    const struct plg_slice rest = plg_slice_from(text, offset < text.length ? offset : text.length);
    size_t end = 0; /* of the statement, or of the name in an #include */
    while (end < rest.length && rest.text[end] != ';' && rest.text[end] != '>') {
        end++;
    }
    return (end < rest.length && starts_with_mark(plg_slice_from(rest, end + 1), PLG_MARK)) ||
           plg_from_first(rest, PLG_BLOCK_END).length >
               plg_from_first(rest, PLG_BLOCK_START).length ||
           plg_from_first(rest, PLG_SUPPORT_END).length >
               plg_from_first(rest, PLG_SUPPORT_START).length;
}

bool plg_is_logging_call(const struct plg_source *source, size_t token)
{
    return plg_token_is(source, token, LOGGING_MACROS) && plg_token_is(source, token + 1, "(");
}

static bool mentions(const struct plg_source *source, struct plg_token_range call, const char *name)
{
    for (size_t at = call.first; at < call.last; at++) {
        const struct plg_slice text = plg_token_text(source, at);
        const bool is_key = plg_token_is(source, at - 2, "PARAMLOG_NAMED") && text.length > 2 &&
                            plg_is_among((struct plg_slice){text.text + 1, text.length - 2}, name);
        if (is_key || (plg_is_among(text, name) && !plg_token_is(source, at - 1, ". ->"))) {
            return true;
        }
    }
    return false;
}

struct plg_present_calls plg_find_calls(const struct plg_source *source,
                                        const struct plg_function *function)
{
    struct plg_present_calls present = {0};
    const struct plg_words *names = &function->arguments.names;
    bool *logged = plg_filled(names->count, sizeof *logged, 0);
    size_t before = function->brace;
    for (size_t at = plg_next_code(source, before);
         at != PLG_NOWHERE && !plg_token_is(source, at, "}"); at = plg_next_code(source, before)) {
        if (plg_is_logging_call(source, at) && plg_token_is(source, before, "{ ; }")) {
            const size_t open = at + 1;
            const struct plg_generated generated = plg_generated_at(source, at);
            const size_t close = plg_closing_bracket(source, open);
            if (generated.kind) {
                present.generated = generated;
            } else {
                present.by_hand = true;
            }
            for (size_t i = 0; i < names->count && close != PLG_NOWHERE; i++) {
                logged[i] |=
                    mentions(source, (struct plg_token_range){open, close}, names->items[i]);
            }
        }
        before = plg_closing_bracket(source, at);
    }
    for (size_t i = names->count; i-- > 0;) {
        present.missing = logged[i] ? present.missing : names->items[i];
    }
    free(logged);
    return present;
}

bool plg_is_exempt(const struct plg_source *source, const struct plg_function *function)
{
    /* The range runs from the line after whatever comes before, to the body's first statement. */
    size_t before = plg_previous_code(source, function->first);
    while (before != PLG_NOWHERE && !plg_token_is(source, before, "; { } : )")) {
        before = plg_previous_code(source, before);
    }
    size_t at = before == PLG_NOWHERE ? 0 : plg_last_on_line(source, before) + 1;
    at = at < function->first ? at : function->first;
    size_t end = plg_token_is(source, function->brace, "{")
                     ? plg_next_code(source, function->brace)
                     : plg_last_on_line(source, function->brace) + 1;
    const struct plg_generated call = plg_generated_at(source, end);
    end = call.kind ? plg_next_code(source, call.tokens.last) : end;
    for (; at < end && at < source->token_count; at++) {
        if (source->tokens[at].kind == PLG_COMMENT &&
            plg_contains(plg_token_text(source, at), PLG_EXEMPTION)) {
            return true;
        }
    }
    return false;
}

/* --- Putting it in and taking it out. A new line is a line end and then its text, put in just
 * before an old line end. So a file that ends without one needs no special case. */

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

/* Returns the offset of what will be the first line, once the lines above it are deleted. */
static size_t top_after_edits(const struct plg_source *source, const struct plg_edits *edits)
{
    size_t top = start_of_text(source);
    for (size_t i = 0; i < edits->count && edits->items[i].start == top; i++) {
        top = edits->items[i].end;
    }
    return top;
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
        const size_t top = top_after_edits(source, edits);
        /* A block brings the empty line above it. */
        start -= generated.kind >= PLG_BLOCK && start > top ? line_end_before(source, start) : 0;
        if (start > top) {
            start -= line_end_before(source, start);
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

/* Returns a token from `from` on, below whose line a directive is at file scope and always precedes
 * `to`; or PLG_NOWHERE. */
static size_t place_between(const struct plg_source *source, size_t from, struct plg_token_range to)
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
            const size_t place = place_between(source, at, calls);
            after_include = place == PLG_NOWHERE ? after_include : place;
        } else if (after_guard == PLG_NOWHERE && plg_is_directive(source, at, "define pragma")) {
            after_guard = place_between(source, at, calls);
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

static size_t place_below_declaration(const struct plg_source *source, size_t last, size_t token)
{
    const size_t next = plg_next_code(source, last);
    return place_between(source, plg_token_is(source, next, ";") ? next : last,
                         (struct plg_token_range){token, token});
}

size_t plg_place_above(const struct plg_source *source, size_t token)
{
    /* The last token of each thing that the place may follow is marked first. */
    bool *is_end = plg_filled(source->token_count, sizeof *is_end, 0);
    for (size_t i = 0; i < source->declarations.count; i++) {
        if (source->declarations.items[i].last < token) {
            is_end[source->declarations.items[i].last] = true;
        }
    }
    for (size_t at = 0; at < token; at++) {
        const struct plg_generated generated = plg_generated_at(source, at);
        is_end[at] |= plg_is_directive(source, at, "include define");
        if (generated.kind >= PLG_BLOCK) {
            memset(is_end + at, 0, generated.tokens.last - at);
            at = generated.tokens.last;
            is_end[at] = generated.kind == PLG_SUPPORT;
        }
    }
    size_t place = PLG_NOWHERE;
    for (size_t at = token; at-- > 0 && place == PLG_NOWHERE;) {
        place = is_end[at] ? place_below_declaration(source, at, token) : place;
    }
    free(is_end);
    return place;
}
