#include "tool/reader/parser.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/reader/json.h"
#include "tool/reader/record.h"
#include "tool/reader/value.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* --- Docker, Kubernetes and journald put text around a line, or into it. */

enum wrapping {
    NOT_WRAPPED,
    WRAPPED,
    WITHHELD, /* journalctl left the text out */
    NEEDS_YAJL
};

/* A line of a program's output, or a piece of a long one. */
struct wrapped {
    struct plg_slice text;
    uint64_t stream; /* the same for the pieces of one line */
    bool continues;
    bool whole; /* the wrapper shows that this piece was not cut */
};

/* Kubernetes stores "TIME stdout F text", with P in place of F if the line goes on. */
static enum wrapping unwrap_cri(struct plg_slice rest, struct wrapped *piece)
{
    plg_take_until(&rest, ' ');
    const struct plg_slice stream = plg_take_until(&rest, ' '), tag = plg_take_until(&rest, ' ');
    if (!plg_is_among(stream, "stdout stderr") || !plg_is_among(tag, "P F")) {
        return NOT_WRAPPED;
    }
    rest.length -= plg_ends_with(rest, "\r");
    *piece = (struct wrapped){rest, plg_hash_text(stream), tag.text[0] == 'P', false};
    return WRAPPED;
}

#ifdef HAVE_YAJL
static struct plg_slice member_text(const struct plg_json *object, const char *name)
{
    return plg_json_string(plg_json_member(object, name));
}

/* A line of journalctl -o json. A message that is not printable UTF-8 is an array of bytes, and
 * without --all a long one is null. Docker's driver marks all pieces of a line but the last, and
 * tells stdout from stderr by the priority. */
static enum wrapping unwrap_journal(const struct plg_json *object, struct plg_buffer *scratch,
                                    struct wrapped *piece)
{
    const struct plg_json *message = plg_json_member(object, "MESSAGE");
    if (message->type == PLG_JSON_NONE) {
        return NOT_WRAPPED;
    }
    plg_append(scratch, plg_json_string(message));
    for (const struct plg_json *item = message->type == PLG_JSON_ARRAY ? plg_json_first(message)
                                                                       : NULL;
         item; item = plg_json_next(item)) {
        int64_t code;
        const char byte = (char)(plg_integer_of(item->text, &code) ? code : 0);
        plg_append(scratch, (struct plg_slice){&byte, 1});
    }
    piece->stream = plg_hash_more(plg_hash_text(member_text(object, "CONTAINER_ID")),
                                  plg_hash_text(member_text(object, "PRIORITY")));
    piece->continues =
        plg_equal(member_text(object, "CONTAINER_PARTIAL_MESSAGE"), plg_slice_of("true"));
    const bool is_null =
        message->type == PLG_JSON_LITERAL && plg_equal(message->text, plg_slice_of("null"));
    return is_null ? WITHHELD : WRAPPED;
}

static enum wrapping unwrap_json(struct plg_slice line, struct plg_buffer *scratch,
                                 struct wrapped *piece)
{
    const struct plg_json *object = plg_parse_json(plg_trim(line));
    if (!object) {
        return NOT_WRAPPED;
    }
    /* Docker's json-file driver keeps the newline, so a piece without one goes on. */
    const struct plg_slice text = member_text(object, "log"),
                           stream = member_text(object, "stream");
    *piece = (struct wrapped){.stream = plg_hash_text(stream),
                              .continues = stream.length && !plg_ends_with(text, "\n"),
                              .whole = true};
    scratch->length = 0;
    plg_append(scratch, text);
    const enum wrapping wrapping = text.length ? WRAPPED : unwrap_journal(object, scratch, piece);
    piece->text = plg_contents(scratch);

    return wrapping;
}
#else
static enum wrapping unwrap_json(struct plg_slice line, struct plg_buffer *scratch,
                                 struct wrapped *piece)
{
    (void)scratch, (void)piece;
    return plg_contains(line, "\"log\":") || plg_contains(line, "\"MESSAGE\":") ? NEEDS_YAJL
                                                                                : NOT_WRAPPED;
}
#endif

/* Takes a wrapper off the line. The text of `piece` points into `line` or `scratch`. */
static enum wrapping unwrap(struct plg_slice line, struct plg_buffer *scratch,
                            struct wrapped *piece)
{
    if (line.length && plg_is_digit(line.text[0])) {
        return unwrap_cri(line, piece);
    }
    return plg_starts_with(line, plg_slice_of("{")) &&
                   !plg_starts_with(line, plg_slice_of("{\"ts\":")) &&
                   !plg_contains(line, "\"args\":")
               ? unwrap_json(line, scratch, piece)
               : NOT_WRAPPED;
}

/* Docker stores a line in pieces of this size, and prints such a time before each. */
#define DOCKER_TIME "9999-99-99T99:99:99.999999999Z "
enum { DOCKER_PIECE = 16384, DOCKER_TIME_LENGTH = sizeof DOCKER_TIME - 1, PREFIX_MAX = 256 };

/* `docker logs -t` repeats the time inside a long line. This gives the line without the repeats,
 * in `scratch` if there were any. */
static struct plg_slice without_repeated_times(struct plg_slice line, struct plg_buffer *scratch)
{
    if (line.length < DOCKER_PIECE + 2 * DOCKER_TIME_LENGTH) {
        return line;
    }
    /* Compose puts the service's name first. A time after = or " is the record's own. */
    size_t at = 0;
    while (at < PREFIX_MAX && !plg_has_digits_like(plg_slice_from(line, at), DOCKER_TIME)) {
        at++;
    }
    if (at == PREFIX_MAX || (at && line.text[at - 1] != ' ')) {
        return line;
    }
    scratch->length = 0;
    for (at += DOCKER_TIME_LENGTH + DOCKER_PIECE;
         at < line.length && plg_has_digits_like(plg_slice_from(line, at), DOCKER_TIME);
         at = DOCKER_PIECE) {
        plg_append(scratch, (struct plg_slice){line.text, at});
        line = plg_slice_from(line, at + DOCKER_TIME_LENGTH);
    }
    plg_append(scratch, line);
    return plg_contents(scratch);
}

/* --- The search for the record. */

/* This bounds the work on a line with many places that only look like the start of a record. */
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

/* Returns the text from the next place where a record seems to start. */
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

/* Returns the stream's unfinished line, or else a free one, or NULL. */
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

static unsigned join_pieces(struct plg_parser *p, struct wrapped piece, bool ended)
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
    struct wrapped piece;
    switch (unwrap(line, &p->unwrapped, &piece)) {
    case WRAPPED:
        return join_pieces(p, piece, ended || piece.whole);
    case WITHHELD: {
        struct plg_buffer *start = unfinished_line(p, piece.stream);
        if (start) {
            start->length = 0; /* it must not be joined across the gap */
        }
        return PLG_FOUND_WITHHELD;
    }
    case NEEDS_YAJL:
        return PLG_FOUND_UNREADABLE;
    default:
        return parse_bare_line(p, without_repeated_times(line, &p->untimed), ended);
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
