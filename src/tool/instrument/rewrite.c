#include "tool/instrument/rewrite.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/instrument/edits.h"
#include "tool/instrument/generated.h"
#include "tool/instrument/request.h"
#include "tool/instrument/source.h"
#include "tool/instrument/units.h"
#include "tool/rules/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct rewrite {
    const struct plg_instrument_request *request;
    const struct plg_source *source;
    struct plg_edits edits;
    bool *doomed;                 /* by token: a generated call that is to go starts here */
    struct plg_token_range calls; /* the first and last generated call that the file will have */
    bool calls_by_hand;
    struct PLG_LIST(const struct plg_function *) written; /* those whose calls this run decides */
};

static void list(const struct plg_source *source, const struct plg_function *function,
                 const char *what, const char *detail)
{
    plg_cli_warn("%s:%u: %s: %s%s", plg_short_path(source->path), function->line, function->name,
                 what, detail);
}

static void note_call(struct rewrite *r, size_t token)
{
    r->calls.first = token < r->calls.first ? token : r->calls.first;
    r->calls.last = token > r->calls.last ? token : r->calls.last;
}

/* White space does not count, so that a formatter may break a long call or its mark. */
static bool reads_as(const struct plg_source *source, struct plg_token_range tokens,
                     const char *text)
{
    struct plg_slice rest = plg_slice_of(text);
    for (size_t at = tokens.first; at < tokens.last; at++) {
        const struct plg_slice token = plg_token_text(source, at);
        if (!plg_starts_with(rest, token)) {
            return false;
        }
        rest = plg_trim(plg_slice_from(rest, token.length));
    }
    return plg_equal(rest, plg_slice_of(PLG_MARK));
}

/* A call keeps a form that an earlier run gave it, though this run's options don't ask for it. */
static const char *macro_for(const struct rewrite *r, const struct plg_function *function,
                             struct plg_generated old)
{
    const size_t macro = old.kind ? old.tokens.first : PLG_NOWHERE;
    if (!function->obstacle_to_scope && (r->request->scope || function->arguments.has_outputs ||
                                         plg_token_is(r->source, macro, "PARAMLOG_SCOPE"))) {
        return "PARAMLOG_SCOPE";
    }
    return function->declarations_first || plg_token_is(r->source, macro, "PARAMLOG_ENTRY")
               ? "PARAMLOG_ENTRY"
               : "PARAMLOG";
}

static enum plg_fate write_call(struct rewrite *r, const struct plg_function *function,
                                struct plg_generated old)
{
    const struct plg_source *source = r->source;
    const char *arguments = "";
    for (size_t i = 0; i < function->arguments.texts.count; i++) {
        arguments = PLG_TEMPORARY_TEXT("%s%s%s", arguments, i ? ", " : "",
                                       function->arguments.texts.items[i]);
    }
    char *call = plg_cli_format("%s(%s); " PLG_MARK, macro_for(r, function, old), arguments);
    *PLG_APPEND(&r->written) = function;
    if (old.kind && reads_as(source, old.tokens, call)) {
        free(call);
        return PLG_LOGGED;
    }
    for (size_t i = 0; i < function->arguments.notes.count; i++) {
        list(source, function, "the call leaves out ", function->arguments.notes.items[i]);
    }
    if (r->request->scope && function->obstacle_to_scope) {
        list(source, function, "only the entry is logged: ", function->obstacle_to_scope);
    }
    if (old.kind) {
        plg_add_edit(&r->edits, source->tokens[old.tokens.first].start,
                     source->tokens[old.tokens.last].end, call);
        return PLG_UPDATED;
    }
    plg_insert_statement(&r->edits, source, function->brace, call);
    note_call(r, function->brace);
    free(call);
    return PLG_ADDED;
}

static struct plg_present_calls calls_in(const struct plg_source *source,
                                         const struct plg_function *function)
{
    return plg_token_is(source, function->brace, "{") ? plg_find_calls(source, function)
                                                      : (struct plg_present_calls){0};
}

/* PLG_FATES for a function whose generated call is to go, or that has none to remove. */
static enum plg_fate rewrite_function(struct rewrite *r, const struct plg_function *function)
{
    const struct plg_present_calls present = calls_in(r->source, function);
    const bool exempt = plg_is_exempt(r->source, function);
    if (present.generated.kind && (r->request->remove || exempt)) {
        r->doomed[present.generated.tokens.first] = true;
        return PLG_FATES;
    }
    if (r->request->remove || exempt) {
        return r->request->remove ? PLG_FATES : PLG_EXEMPT;
    }
    if (present.by_hand && !present.generated.kind) {
        if (present.missing) {
            list(r->source, function, "left alone: its hand-written call lacks ", present.missing);
        }
        return present.missing ? PLG_INCOMPLETE : PLG_LOGGED;
    }
    if (function->obstacle) {
        list(r->source, function, "left alone: ", function->obstacle);
        return PLG_UNSAFE;
    }
    return write_call(r, function, present.generated);
}

static bool includes_paramlog(const struct plg_source *source, size_t token)
{
    return plg_is_directive(source, token, "include") &&
           (plg_token_is(source, token + 3, "paramlog") ||
            plg_contains(plg_token_text(source, token + 2), "paramlog.h"));
}

static void insert_block(struct rewrite *r, size_t after, bool is_support, struct plg_slice text)
{
    const char *block = PLG_TEMPORARY_TEXT(
        "\n%s%.*s%s", is_support ? PLG_SUPPORT_START "\n" : PLG_BLOCK_START, (int)text.length,
        text.text, is_support ? PLG_SUPPORT_END : PLG_BLOCK_END);
    after = after == PLG_NOWHERE ? plg_place_for_include(r->source, r->calls) : after;
    plg_insert_lines(&r->edits, r->source, after, plg_slice_of(block));
}

/* The lines that start a piece of support name it, so only those are compared. */
static bool has_support(const struct plg_source *source, size_t function, const char *piece)
{
    const char *include = strstr(piece, "#include \"");
    struct plg_slice rest = plg_slice_of(include ? include : piece);
    const struct plg_slice line = plg_take_until(&rest, '\n');
    const char *name = PLG_TEMPORARY_TEXT("%.*s", (int)line.length, line.text);
    for (size_t at = 0; at < function; at++) {
        const struct plg_generated block = plg_generated_at(source, at);
        const size_t start = source->tokens[at].start;
        at = block.tokens.last;
        if (block.kind == PLG_SUPPORT &&
            plg_always_precedes(source, at, (struct plg_token_range){function, function}) &&
            plg_contains(
                (struct plg_slice){source->text.text + start, source->tokens[at].end - start},
                name)) {
            return true;
        }
    }
    return false;
}

/* A piece of support that this run has put in, and the token below which it went. */
struct added_support {
    const char *piece;
    size_t after;
};
struct added_supports PLG_LIST(struct added_support);

static bool was_added(const struct rewrite *r, const struct added_supports *added, size_t function,
                      const char *piece)
{
    for (size_t i = 0; i < added->count; i++) {
        const size_t after = added->items[i].after;
        if (strcmp(added->items[i].piece, piece) == 0 &&
            (after == PLG_NOWHERE ||
             plg_always_precedes(r->source, after, (struct plg_token_range){function, function}))) {
            return true;
        }
    }
    return false;
}

/* Support goes above the first function that needs it. What is there already stays, since calls
 * that this run does not match may need it. The user's headers count only with logging on. */
static void add_support(struct rewrite *r)
{
    const struct plg_words *headers = &r->source->headers;
    struct added_supports added = {0};
    for (size_t i = 0; i < r->written.count; i++) {
        const struct plg_words *own = &r->written.items[i]->arguments.support;
        const size_t function = r->written.items[i]->first_of_outermost;
        struct plg_buffer text = {0};
        size_t after = PLG_NOWHERE;
        for (size_t k = 0; k < headers->count + own->count; k++) {
            const char *piece = k < headers->count ? PLG_TEMPORARY_TEXT(PLG_IF_LOGGING "%s#endif\n",
                                                                        headers->items[k])
                                                   : own->items[k - headers->count];
            if (!was_added(r, &added, function, piece) &&
                !has_support(r->source, function, piece)) {
                after = text.length ? after : plg_place_above(r->source, function);
                *PLG_APPEND(&added) = (struct added_support){piece, after};
                plg_append_text(&text, piece);
            }
        }
        if (text.length) {
            insert_block(r, after, true, plg_contents(&text));
        }
        free(text.text);
    }
    free(added.items);
}

/* Generated descriptions stay while there is a generated call. The include also stays for a call
 * that its user has taken over, unless another include may serve that. */
static void rewrite_directives(struct rewrite *r)
{
    const struct plg_source *source = r->source;
    const bool needed = r->calls.first != PLG_NOWHERE;
    bool included = false;
    for (size_t at = 0; at < source->token_count; at++) {
        const struct plg_generated generated = plg_generated_at(source, at);
        const bool serves = !included && includes_paramlog(source, at) &&
                            (needed ? plg_always_precedes(source, at, r->calls) : r->calls_by_hand);
        if ((generated.kind == PLG_INCLUDE && !serves) ||
            (generated.kind == PLG_BLOCK && (!needed || source->described)) ||
            (generated.kind == PLG_SUPPORT && !needed && !r->calls_by_hand)) {
            plg_delete_generated(&r->edits, source, generated);
        }
        included |= serves;
        at = generated.tokens.last;
    }
    if (needed && !included) {
        plg_insert_lines(&r->edits, source, plg_place_for_include(source, r->calls),
                         plg_slice_of("#include <paramlog.h> " PLG_MARK));
    }
    add_support(r);
    for (size_t i = 0; needed && i < source->blocks.count; i++) {
        const struct plg_description_block *block = &source->blocks.items[i];
        insert_block(r, block->after, false, plg_contents(&block->text));
    }
}

struct plg_edits plg_rewrite(const struct plg_instrument_request *request,
                             const struct plg_source *source, size_t fates[PLG_FATES])
{
    struct rewrite r = {.request = request, .source = source, .calls = {PLG_NOWHERE, 0}};
    r.doomed = plg_filled(source->token_count, sizeof *r.doomed, 0);
    for (size_t i = 0; i < source->functions.count; i++) {
        const enum plg_fate fate = rewrite_function(&r, &source->functions.items[i]);
        if (fate != PLG_FATES) {
            fates[fate]++;
        }
    }
    for (size_t at = 0; at < source->token_count; at++) {
        const struct plg_generated generated = plg_generated_at(source, at);
        if (generated.kind == PLG_CALL && (r.doomed[at] || request->remove_all)) {
            plg_delete_generated(&r.edits, source, generated);
            fates[PLG_REMOVED]++;
        } else if (generated.kind == PLG_CALL) {
            note_call(&r, at);
        } else {
            r.calls_by_hand |= plg_is_logging_call(source, at);
        }
    }
    rewrite_directives(&r);
    free(r.doomed);
    free((void *)r.written.items);
    return r.edits;
}

void plg_check_source(const struct plg_source *source, size_t fates[PLG_FATES])
{
    for (size_t i = 0; i < source->functions.count; i++) {
        const struct plg_function *function = &source->functions.items[i];
        const struct plg_present_calls present = calls_in(source, function);
        const bool called = present.by_hand || present.generated.kind;
        if (plg_is_exempt(source, function)) {
            fates[PLG_EXEMPT]++;
        } else if (called && !present.missing) {
            fates[PLG_LOGGED]++;
        } else if (!called && function->obstacle) {
            list(source, function, "not checked: ", function->obstacle);
            fates[PLG_UNSAFE]++;
        } else {
            printf("%s:%u: %s: %s%s\n", plg_short_path(source->path), function->line,
                   function->name, called ? "the call lacks " : "no call",
                   called ? present.missing : "");
            fates[called ? PLG_INCOMPLETE : PLG_UNLOGGED]++;
        }
    }
}
