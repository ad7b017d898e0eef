#include "tool/instrument/marks.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/instrument/source.h"

#include <stdlib.h>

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

struct plg_generated plg_generated_at(const struct plg_source *source, size_t token)
{
    if (is_mark(source, token, PLG_BLOCK_START)) {
        for (size_t at = token + 1; at < source->token_count && source->tokens[at].kind != PLG_CODE;
             at++) {
            if (is_mark(source, at, PLG_BLOCK_END)) {
                return (struct plg_generated){PLG_BLOCK, {token, at}};
            }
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
               plg_from_first(rest, PLG_BLOCK_START).length;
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
