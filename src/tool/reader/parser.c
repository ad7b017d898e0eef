#include "tool/reader/parser.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/from_logfmt.h"
#include "tool/reader/record.h"
#include "tool/reader/wrappers.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_YAJL
#include "tool/reader/from_json.h"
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
                                      plg_contains(text, "\"tid\":")) {
            break;
        }
    }
    return text;
}

static unsigned parse_json(struct plg_parser *p, struct plg_slice json)
{
#ifdef HAVE_YAJL
    return plg_read_json(&p->builder, json) ? PLG_FOUND_RECORD : PLG_FOUND_DAMAGE;
#else
    (void)p, (void)json;
    return PLG_FOUND_UNREADABLE;
#endif
}

static unsigned parse_bare_line(struct plg_parser *p, struct plg_slice line, bool ended)
{
    line = plg_trim(without_colour(&p->uncoloured, line));
    unsigned found = 0;
    struct plg_slice rest = next_start(line);
    for (int i = 0; i < STARTS_MAX && rest.length;
         i++, rest = next_start(plg_slice_from(rest, 1))) {
        /* Only its newline shows that logfmt is whole. */
        found |= rest.text[0] == '{'                           ? parse_json(p, rest)
                 : ended && plg_read_logfmt(&p->builder, rest) ? PLG_FOUND_RECORD
                                                               : PLG_FOUND_DAMAGE;
        if (found & (PLG_FOUND_RECORD | PLG_FOUND_UNREADABLE)) {
            return found;
        }
    }
    /* It may be JSON whose keys another program put in another order. */
    rest = plg_from_first(line, "{");
    if (plg_contains(rest, "\"caller\":") && plg_contains(rest, "\"args\":")) {
        return parse_json(p, rest);
    }
    return found || !line.length ? found : PLG_FOUND_OTHER;
}

/* The stream's unfinished line, or else a free one, or NULL. */
static struct plg_buffer *unfinished_line(struct plg_parser *p, uint64_t stream)
{
    struct plg_unfinished_line *spare = NULL;
    for (struct plg_unfinished_line *u = p->unfinished; u < p->unfinished + PLG_UNFINISHED_MAX;
         u++) {
        if (u->stream == stream) {
            return &u->text;
        }
        spare = spare || u->text.length ? spare : u;
    }
    if (!spare) {
        return NULL;
    }
    spare->stream = stream;
    return &spare->text;
}

static unsigned join_pieces(struct plg_parser *p, struct plg_wrapped piece, bool ended)
{
    struct plg_buffer *line = unfinished_line(p, piece.stream);
    if (!line) {
        return piece.continues ? PLG_FOUND_DAMAGE : parse_bare_line(p, piece.text, ended);
    }
    unsigned found = 0;
    if (line->length + piece.text.length > PLG_INPUT_LINE_MAX) {
        line->length = 0;
        found = PLG_FOUND_DAMAGE;
    }
    plg_append(line, piece.text);
    if (!piece.continues) {
        found |= parse_bare_line(p, plg_contents(line), ended);
        line->length = 0;
    }
    return found;
}

unsigned plg_parse_line(struct plg_parser *p, struct plg_slice line, bool ended)
{
    if (plg_starts_with(line, plg_slice_of("\xef\xbb\xbf"))) {
        line = plg_slice_from(line, 3);
    }
    struct plg_wrapped piece;
    switch (plg_unwrap(line, &p->unwrapped, &piece)) {
    case PLG_WRAPPED:
        return join_pieces(p, piece, ended || piece.whole);
    case PLG_WITHHELD: {
        struct plg_buffer *start = unfinished_line(p, piece.stream);
        if (start) {
            start->length = 0; /* it must not be joined across the gap */
        }
        return PLG_FOUND_WITHHELD;
    }
    case PLG_NEEDS_YAJL:
        return PLG_FOUND_UNREADABLE;
    default:
        return parse_bare_line(p, plg_without_repeated_times(line, &p->untimed), ended);
    }
}

bool plg_has_unfinished_line(const struct plg_parser *p)
{
    bool any = false;
    for (size_t i = 0; i < PLG_UNFINISHED_MAX; i++) {
        any |= p->unfinished[i].text.length > 0;
    }
    return any;
}

void plg_free_parser(struct plg_parser *p)
{
    plg_free_builder(&p->builder);
    free(p->uncoloured.text);
    free(p->unwrapped.text);
    free(p->untimed.text);
    for (size_t i = 0; i < PLG_UNFINISHED_MAX; i++) {
        free(p->unfinished[i].text.text);
    }
}
