#include "tool/reader/wrappers.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/reader/timestamp.h"
#include "tool/reader/value.h"

#ifdef HAVE_YAJL
#include "tool/reader/json.h"
#endif

/* Kubernetes stores "TIME stdout F text", with P in place of F if the line goes on. */
static enum plg_wrapping unwrap_cri(struct plg_slice rest, struct plg_wrapped *piece)
{
    plg_take_until(&rest, ' ');
    const struct plg_slice stream = plg_take_until(&rest, ' '), tag = plg_take_until(&rest, ' ');
    if (!plg_is_among(stream, "stdout stderr") || !plg_is_among(tag, "P F")) {
        return PLG_NOT_WRAPPED;
    }
    rest.length -= plg_ends_with(rest, "\r");
    *piece = (struct plg_wrapped){rest, plg_hash_text(stream), tag.text[0] == 'P', false};
    return PLG_WRAPPED;
}

#ifdef HAVE_YAJL
static struct plg_slice member_text(const struct plg_json *object, const char *name)
{
    return plg_json_string(plg_json_member(object, name));
}

/* A line of journalctl -o json. A message that is not printable UTF-8 is an array of bytes, and
 * without --all a long one is null. Docker's driver marks all pieces of a line but the last, and
 * tells stdout from stderr by the priority. */
static enum plg_wrapping unwrap_journal(const struct plg_json *object, struct plg_buffer *room,
                                        struct plg_wrapped *piece)
{
    const struct plg_json *message = plg_json_member(object, "MESSAGE");
    if (message->type == PLG_JSON_NONE) {
        return PLG_NOT_WRAPPED;
    }
    plg_append(room, plg_json_string(message));
    for (const struct plg_json *item = message->type == PLG_JSON_ARRAY ? plg_json_first(message)
                                                                       : NULL;
         item; item = plg_json_next(item)) {
        int64_t code;
        const char byte = (char)(plg_integer_of(item->text, &code) ? code : 0);
        plg_append(room, (struct plg_slice){&byte, 1});
    }
    piece->stream = plg_hash_more(plg_hash_text(member_text(object, "CONTAINER_ID")),
                                  plg_hash_text(member_text(object, "PRIORITY")));
    piece->continues =
        plg_equal(member_text(object, "CONTAINER_PARTIAL_MESSAGE"), plg_slice_of("true"));
    const bool is_null =
        message->type == PLG_JSON_LITERAL && plg_equal(message->text, plg_slice_of("null"));
    return is_null ? PLG_WITHHELD : PLG_WRAPPED;
}

static enum plg_wrapping unwrap_json(struct plg_slice line, struct plg_buffer *room,
                                     struct plg_wrapped *piece)
{
    const struct plg_json *object = plg_parse_json(plg_trim(line));
    if (!object) {
        return PLG_NOT_WRAPPED;
    }
    /* Docker's json-file driver keeps the newline, so a piece without one goes on. */
    const struct plg_slice text = member_text(object, "log"),
                           stream = member_text(object, "stream");
    *piece = (struct plg_wrapped){.stream = plg_hash_text(stream),
                                  .continues = stream.length && !plg_ends_with(text, "\n"),
                                  .whole = true};
    room->length = 0;
    plg_append(room, text);
    const enum plg_wrapping wrapping =
        text.length ? PLG_WRAPPED : unwrap_journal(object, room, piece);
    piece->text = plg_contents(room);

    return wrapping;
}
#else
static enum plg_wrapping unwrap_json(struct plg_slice line, struct plg_buffer *room,
                                     struct plg_wrapped *piece)
{
    (void)room, (void)piece;
    return plg_contains(line, "\"log\":") || plg_contains(line, "\"MESSAGE\":") ? PLG_NEEDS_YAJL
                                                                                : PLG_NOT_WRAPPED;
}
#endif

enum plg_wrapping plg_unwrap(struct plg_slice line, struct plg_buffer *room,
                             struct plg_wrapped *piece)
{
    if (line.length && plg_is_digit(line.text[0])) {
        return unwrap_cri(line, piece);
    }
    return plg_starts_with(line, plg_slice_of("{")) &&
                   !plg_starts_with(line, plg_slice_of("{\"ts\":")) &&
                   !plg_contains(line, "\"args\":")
               ? unwrap_json(line, room, piece)
               : PLG_NOT_WRAPPED;
}

/* Docker stores a line in pieces of this size, and prints such a time before each. */
#define DOCKER_TIME "9999-99-99T99:99:99.999999999Z "
enum { DOCKER_PIECE = 16384, DOCKER_TIME_LENGTH = sizeof DOCKER_TIME - 1, PREFIX_MAX = 256 };

struct plg_slice plg_without_repeated_times(struct plg_slice line, struct plg_buffer *room)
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
    room->length = 0;
    for (at += DOCKER_TIME_LENGTH + DOCKER_PIECE;
         at < line.length && plg_has_digits_like(plg_slice_from(line, at), DOCKER_TIME);
         at = DOCKER_PIECE) {
        plg_append(room, (struct plg_slice){line.text, at});
        line = plg_slice_from(line, at + DOCKER_TIME_LENGTH);
    }
    plg_append(room, line);
    return plg_contents(room);
}
