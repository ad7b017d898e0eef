/* Splits the stringified arguments of a site. */
#include "site/draft.h"

/* What every wrapper expands to, before its parts; see <paramlog/detail/each.h>. */
#define WRAPPER_MARK "()()()()()()("

/* The length of the literal, name, number or single character at the start. */
static size_t token_length(struct plg_span text)
{
    const char first = text.text[0];
    size_t at = 1;
    if (first == '"' || first == '\'') {
        while (at < text.length && text.text[at] != first) {
            at += text.text[at] == '\\' ? 2 : 1;
        }
        return at < text.length ? at + 1 : text.length;
    }
    while (plg_is_word(first) && at < text.length &&
           (plg_is_word(text.text[at]) || (plg_is_digit(first) && text.text[at] == '\''))) {
        at++;
    }
    return plg_starts_with(text, plg_span_of("->")) ? 2 : at;
}

/* Takes the text up to a comma or a closing bracket that is outside `brackets`, which are pairs. */
static struct plg_span take_item(struct plg_span *rest, const char *brackets)
{
    size_t at = 0;
    for (int depth = 0; at < rest->length; at += token_length(plg_span_from(*rest, at))) {
        const char *bracket = strchr(brackets, rest->text[at]);
        depth += !bracket ? 0 : (bracket - brackets) % 2 ? -1 : 1;
        if (depth < 0 || (depth == 0 && rest->text[at] == ',')) {
            break;
        }
    }
    const struct plg_span item = {rest->text, at};
    *rest = plg_span_from(*rest, at + (at < rest->length));
    return plg_trim(item);
}

/* The preprocessor minds only round brackets, but C++ can pass a template's commas through it. */
static bool split_list(const char *text, unsigned skipped, unsigned count, struct plg_span *items)
{
    static const char *const ways[] = {"()", "()[]{}", "()[]{}<>"};
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
        struct plg_span rest = plg_span_of(text);
        unsigned found = 0;
        for (; rest.length && found < skipped + count; found++) {
            const struct plg_span item = take_item(&rest, ways[way]);
            if (found >= skipped) {
                items[found - skipped] = item;
            }
        }
        if (found == skipped + count && !rest.length) {
            return true;
        }
    }
    return false;
}

/* Takes `start` off the front, whatever the spaces in between. */
static bool take_start(struct plg_span *text, const char *start)
{
    struct plg_span rest = *text;
    for (; *start; start++) {
        rest = plg_trim(rest);
        if (!rest.length || rest.text[0] != *start) {
            return false;
        }
        rest = plg_span_from(rest, 1);
    }
    *text = rest;
    return true;
}

/* `given` says that it is the string literal of a wrapper, and not an expression. */
static struct plg_span text_for_key(struct plg_span written, struct plg_span expanded, bool *given)
{
    *given = false;
    if (!take_start(&expanded, WRAPPER_MARK)) {
        return written.length ? written : expanded;
    }
    take_item(&expanded, "()");
    const struct plg_span key = take_item(&expanded, "()");
    if (key.length > 2) {
        *given = true;
        return key;
    }
    if (take_start(&written, "PARAMLOG_ARRAY(") || take_start(&written, "PARAMLOG_SHAPE(") ||
        take_start(&written, "PARAMLOG_ADDRESS(")) {
        return take_item(&written, "()");
    }
    const bool shows_wrapper =
        take_start(&written, WRAPPER_MARK) || take_start(&written, "PARAMLOG_NAMED(");
    return written.length && !shows_wrapper ? written : take_item(&expanded, "()");
}

/* Joins the contents of adjacent string literals. */
static struct plg_span unquote(struct plg_span literals, char *buffer, size_t size)
{
    size_t length = 0;
    for (bool inside = false; literals.length; literals = plg_span_from(literals, 1)) {
        const bool escaped = literals.text[0] == '\\' && literals.length > 1;
        literals = plg_span_from(literals, escaped);
        if (literals.text[0] == '"' && !escaped) {
            inside = !inside;
        } else if (inside && length < size) {
            buffer[length++] = literals.text[0];
        }
    }
    return (struct plg_span){buffer, length};
}

void plg_name_arguments(struct plg_draft *d, uint32_t first)
{
    /* Static, to spare the caller's stack. */
    static struct plg_span written[PARAMLOG_MAX_ARGUMENTS_ + 1];
    static struct plg_span expanded[PARAMLOG_MAX_ARGUMENTS_ + 1];
    const struct paramlog_site_ *site = d->site;
    const struct plg_span none = {"", 0};
    /* A macro that stands for several arguments leaves only the expanded text to go by. */
    const bool has_written = split_list(site->written, site->skipped, site->count, written);
    const bool has_expanded = split_list(site->expanded, 0, site->count, expanded);
    for (uint32_t i = 0; i < site->count; i++) {
        char buffer[PLG_NAME_MAX];
        bool given;
        struct plg_span text = text_for_key(has_written ? written[i] : none,
                                            has_expanded ? expanded[i] : none, &given);
        if (given) {
            text = unquote(text, buffer, sizeof buffer);
        } else {
            take_start(&text, "&");
        }
        if (first + i >= d->layout.own_count) {
            d->nodes[first + i].name = plg_draft_name(d, text);
        }
    }
}

struct plg_span plg_leading_argument(const struct paramlog_site_ *site)
{
    struct plg_span written = plg_span_of(site->written);
    return take_item(&written, "()");
}
