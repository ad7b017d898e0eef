/* Finds the record in a line, behind whatever was put around it. */
#include "tool/log/parse.h"

#include <stdlib.h>

#ifdef HAVE_JSON_C
#include "text/escape.h"
#endif

/* Bounds the work on a line that is full of false starts. */
#define STARTS_MAX 64

/* Takes out the terminal's control sequences: ESC [, parameters, a final letter. */
static struct plg_slice without_colour(struct plg_buffer *out, struct plg_slice line)
{
    if (!memchr(line.text, '\033', line.length)) {
        return line;
    }
    out->length = 0;
    char *end = plg_reserve(out, line.length);
    for (size_t at = 0; at < line.length; at++) {
        size_t last = at + 2;
        const bool starts = plg_starts_with(plg_slice_from(line, at), plg_slice_of("\033["));
        while (starts && last < line.length && line.text[last] >= '0' && line.text[last] <= '?') {
            last++;
        }
        if (starts && last < line.length && line.text[last] >= '@') {
            at = last;
        } else {
            *end++ = line.text[at];
        }
    }
    return (struct plg_slice){out->text, (size_t)(end - out->text)};
}

/* The next place where a record seems to start. */
static struct plg_slice next_start(struct plg_slice text)
{
    for (; text.length; text = plg_slice_from(text, 1)) {
        if (text.text[0] == 't' ? plg_starts_logfmt(text)
                                : plg_starts_with(text, plg_slice_of("{\"ts\":")) &&
                                      plg_find(text, "\"tid\":").length) {
            break;
        }
    }
    return text;
}

#ifdef HAVE_JSON_C
static bool is_safe_to_print(struct plg_slice text)
{
    for (size_t length; text.length; text = plg_slice_from(text, length)) {
        length = text.text[0] == '"' || text.text[0] == '\\' ? 1 : plg_plain_character(text);
        if (!length) {
            return false;
        }
    }
    return true;
}

static unsigned parse_json(struct plg_parser *p, struct plg_slice json)
{
    p->converted.length = 0;
    if (!plg_json_to_logfmt(&p->converted, json) ||
        !plg_split_logfmt(p, plg_contents(&p->converted))) {
        return PLG_FOUND_DAMAGE;
    }
    p->entry.json = is_safe_to_print(json) ? json : p->entry.json;
    return PLG_FOUND_ENTRY;
}
#else
static unsigned parse_json(struct plg_parser *p, struct plg_slice json)
{
    (void)p;
    (void)json;
    return PLG_FOUND_UNREADABLE;
}
#endif

static unsigned parse_bare_line(struct plg_parser *p, struct plg_slice line, bool ended)
{
    line = plg_trim(without_colour(&p->uncoloured, line));
    struct plg_slice rest = next_start(line);
    if (!rest.length) {
        /* It may be a record whose keys were sorted. */
        const unsigned found =
            line.length && line.text[0] == '{' && plg_find(line, "\"caller\":").length
                ? parse_json(p, line) & ~(unsigned)PLG_FOUND_DAMAGE
                : 0;
        return found || !line.length ? found : PLG_FOUND_OTHER;
    }
    unsigned found = 0;
    for (int i = 0; i < STARTS_MAX && rest.length;
         i++, rest = next_start(plg_slice_from(rest, 1))) {
        /* Only its newline shows that logfmt is whole. */
        found |= rest.text[0] == '{'                  ? parse_json(p, rest)
                 : ended && plg_split_logfmt(p, rest) ? PLG_FOUND_ENTRY
                                                      : PLG_FOUND_DAMAGE;
        if (found & (PLG_FOUND_ENTRY | PLG_FOUND_UNREADABLE)) {
            break;
        }
    }
    return found;
}

/* Kubernetes stores "TIME stdout F text", with P in place of F if the line goes on. */
static bool unwrap_cri(struct plg_slice *line, struct plg_wrapper *wrapper)
{
    struct plg_slice rest = *line;
    if (!rest.length || !plg_is_digit(rest.text[0])) {
        return false;
    }
    plg_take_until(&rest, ' ');
    const struct plg_slice stream = plg_take_until(&rest, ' '), tag = plg_take_until(&rest, ' ');
    if (!plg_is_among(stream, "stdout stderr") || !plg_is_among(tag, "P F")) {
        return false;
    }
    *wrapper = (struct plg_wrapper){plg_is_among(stream, "stderr"), tag.text[0] == 'P'};
    *line = rest;
    line->length -= rest.length && rest.text[rest.length - 1] == '\r';
    return true;
}

static unsigned join_pieces(struct plg_parser *p, struct plg_slice piece,
                            struct plg_wrapper wrapper, bool ended)
{
    struct plg_buffer *pieces = &p->pieces[wrapper.from_stderr];
    unsigned found = 0;
    if (pieces->length + piece.length > PLG_INPUT_LINE_MAX) {
        pieces->length = 0;
        found = PLG_FOUND_DAMAGE;
    }
    plg_append(pieces, piece);
    if (!wrapper.continues) {
        found |= parse_bare_line(p, plg_contents(pieces), ended);
        pieces->length = 0;
    }
    return found;
}

unsigned plg_parse_line(struct plg_parser *p, struct plg_slice line, bool ended)
{
    struct plg_wrapper wrapper;
    if (plg_starts_with(line, plg_slice_of("\xef\xbb\xbf"))) {
        line = plg_slice_from(line, 3);
    }
    if (unwrap_cri(&line, &wrapper)) {
        return join_pieces(p, line, wrapper, ended);
    }
    if (plg_starts_with(line, plg_slice_of("{")) &&
        !plg_starts_with(line, plg_slice_of("{\"ts\":")) && !plg_find(line, "\"args\":").length) {
#ifdef HAVE_JSON_C
        p->unwrapped.length = 0;
        if (plg_unwrap_json(&p->unwrapped, plg_trim(line), &wrapper)) {
            return join_pieces(p, plg_contents(&p->unwrapped), wrapper, true);
        }
#else
        if (plg_find(line, "\"log\":").length || plg_find(line, "\"MESSAGE\":").length) {
            return PLG_FOUND_UNREADABLE;
        }
#endif
    }
    return parse_bare_line(p, line, ended);
}

void plg_free_parser(struct plg_parser *p)
{
    free(p->fields);
    free(p->uncoloured.text);
    free(p->converted.text);
    free(p->unwrapped.text);
    free(p->pieces[0].text);
    free(p->pieces[1].text);
}
