#include "tool/reader/record.h"

#include "os/tool.h"
#include "record/keys.h"
#include "text/logfmt.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/reader/value.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* --- Times are read as RFC 3339 defines them, in any zone. */

struct timestamp {
    int64_t time;  /* nanoseconds since 1970 */
    bool standard; /* it was spelled as the library spells it, though maybe with fewer decimals */
};

enum {
    MINUTE_LENGTH = sizeof "2026-01-31T09:47" - 1,
    SECOND_LENGTH = MINUTE_LENGTH + 3,
    DECIMALS = 9
};
#define SECOND_NS 1000000000

static int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + text[1] - '0';
}

/* Most lines are of the same minute as the one before, so that one is remembered. */
static bool read_minute(struct plg_slice text, int64_t *seconds)
{
    static char last_text[MINUTE_LENGTH];
    static int64_t last_seconds;
    const char *t = text.text;
    if (memcmp(t, last_text, MINUTE_LENGTH) != 0) {
        if (!plg_has_digits_like(text, "9999-99-99") || (plg_lower(t[10]) != 't' && t[10] != ' ') ||
            !plg_has_digits_like(plg_slice_from(text, 11), "99:99")) {
            return false;
        }
        const struct tm given = {.tm_year = two_digits(t) * 100 + two_digits(t + 2) - 1900,
                                 .tm_mon = two_digits(t + 5) - 1,
                                 .tm_mday = two_digits(t + 8),
                                 .tm_hour = two_digits(t + 11),
                                 .tm_min = two_digits(t + 14)};
        struct tm carried = given; /* 30 February becomes a day in March */
        const int64_t found = plg_tool_seconds_of(&carried);
        if (carried.tm_mon != given.tm_mon || carried.tm_mday != given.tm_mday ||
            carried.tm_min != given.tm_min) {
            return false;
        }
        memcpy(last_text, t, MINUTE_LENGTH);
        last_seconds = found;
    }
    *seconds = last_seconds;
    return true;
}

/* Reads Z, +01:00, +0100 or +01, as seconds ahead of UTC. */
static bool read_zone(struct plg_slice zone, int *ahead)
{
    *ahead = 0;
    if (zone.length <= 1) {
        return zone.length && plg_lower(zone.text[0]) == 'z';
    }
    const struct plg_slice digits = plg_slice_from(zone, 1);
    const char *model = digits.length == 2 ? "99" : digits.length == 4 ? "9999" : "99:99";
    if ((zone.text[0] != '+' && zone.text[0] != '-') || digits.length != strlen(model) ||
        !plg_has_digits_like(digits, model)) {
        return false;
    }
    const int minutes = digits.length > 2 ? two_digits(digits.text + digits.length - 2) : 0;
    *ahead = (two_digits(digits.text) * 60 + minutes) * (zone.text[0] == '-' ? -60 : 60);
    return true;
}

/* Returns false if the value is not a time, has no zone, or is not between 1970 and 2262. */
static bool read_timestamp(struct plg_slice value, struct timestamp *stamp)
{
    const bool quoted = value.length > 1 && value.text[0] == '"';
    const struct plg_slice text =
        quoted ? (struct plg_slice){value.text + 1, value.length - 2} : value;
    int64_t seconds, fraction = 0;
    if (text.length <= SECOND_LENGTH || !read_minute(text, &seconds) ||
        !plg_has_digits_like(plg_slice_from(text, MINUTE_LENGTH), ":99")) {
        return false;
    }
    size_t at = SECOND_LENGTH, decimals = 0;
    if (text.text[at] == '.') {
        for (at++; at < text.length && plg_is_digit(text.text[at]); at++) {
            fraction = decimals++ < DECIMALS ? fraction * 10 + (text.text[at] - '0') : fraction;
        }
    }
    for (size_t i = decimals; i < DECIMALS; i++) {
        fraction *= 10;
    }
    int ahead;
    if (!read_zone(plg_slice_from(text, at), &ahead)) {
        return false;
    }
    seconds += two_digits(text.text + MINUTE_LENGTH + 1) - ahead;
    if (seconds < 0 || seconds >= INT64_MAX / SECOND_NS) {
        return false;
    }
    stamp->time = seconds * SECOND_NS + fraction;
    stamp->standard =
        !quoted && text.text[10] == 'T' && text.text[at] == 'Z' && decimals <= DECIMALS;
    return true;
}

/* Appends a time as the library writes it. */
static void append_timestamp(struct plg_buffer *out, int64_t time)
{
    char text[64];
    const time_t seconds = (time_t)(time / SECOND_NS);
    const size_t length = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime(&seconds));
    snprintf(text + length, sizeof text - length, ".%09dZ", (int)(time % SECOND_NS));
    plg_append_text(out, text);
}

/* --- Records. */

static bool is_quoted(struct plg_slice value)
{
    return value.length >= 2 && value.text[0] == '"';
}

static struct plg_slice inside_quotes(struct plg_slice value)
{
    return is_quoted(value) ? (struct plg_slice){value.text + 1, value.length - 2} : value;
}

struct plg_slice plg_function_of(const struct plg_log_record *record)
{
    static struct plg_buffer joined;
    const struct plg_slice function = plg_own_value(record, PLG_KEY_FUNC);
    const struct plg_slice class_name = plg_own_value(record, PLG_KEY_CLASS);
    if (record->places[PLG_KEY_CALL]) {
        return plg_own_value(record, PLG_KEY_CALL);
    }
    if (!class_name.length) {
        return function;
    }
    const char *quote = is_quoted(class_name) || is_quoted(function) ? "\"" : "";
    joined.length = 0;
    plg_append_text(&joined, quote);
    plg_append(&joined, inside_quotes(class_name));
    plg_append_text(&joined, "::");
    plg_append(&joined, inside_quotes(function));
    plg_append_text(&joined, quote);
    return plg_contents(&joined);
}

bool plg_tells_of_unlogged_calls(const struct plg_log_record *record)
{
    return plg_contains(plg_own_value(record, PLG_KEY_LEVEL), "warn") &&
           plg_contains(plg_own_value(record, PLG_KEY_MSG), "some calls are not logged: ");
}

struct plg_slice plg_message_onward(const struct plg_log_record *record)
{
    const char *message = plg_own_value(record, PLG_KEY_MSG).text;
    return (struct plg_slice){message, (size_t)(record->line.text + record->line.length - message)};
}

void plg_repeat_warning(const char *log_name, const struct plg_log_record *record)
{
    const struct plg_slice warning = plg_message_onward(record);
    plg_hide_progress();
    plg_cli_warn("%s says %.*s", log_name, (int)warning.length, warning.text);
}

uint64_t plg_dropped_before(const struct plg_log_record *record)
{
    if (!plg_equal(plg_own_value(record, PLG_KEY_FUNC), plg_slice_of("paramlog"))) {
        return 0;
    }
    for (size_t i = record->own_count; i < record->count; i++) {
        int64_t count;
        if (plg_equal(record->fields[i].key, plg_key_name(PLG_KEY_DROPPED)) &&
            plg_integer_of(record->fields[i].value, &count) && count > 0) {
            return (uint64_t)count;
        }
    }
    return 0;
}

/* The line's own keys come in a fixed order, so only those from `first` on can be next. */
static enum plg_key next_own_key(struct plg_slice name, int first, bool exits)
{
    for (int key = first; key < PLG_KEY_ARGS; key++) {
        const struct plg_own_key *own = plg_own_key((enum plg_key)key);
        if (plg_equal(name, own->name)) {
            return exits || own->use != PLG_ON_EXITS ? (enum plg_key)key : PLG_KEY_OTHER;
        }
    }
    return PLG_KEY_OTHER;
}

static inline bool has_key_in_its_place(struct plg_log_record *record, enum plg_key key)
{
    record->places[key] = (uint16_t)(key + 1);
    return plg_equal(record->fields[key].key, plg_key_name(key));
}

/* The keys up to `func` have fixed places. They are named one by one, so that each comparison is
 * with a constant. */
static bool has_head(struct plg_log_record *record)
{
    return record->count > PLG_KEY_FUNC && has_key_in_its_place(record, PLG_KEY_TS) &&
           has_key_in_its_place(record, PLG_KEY_LEVEL) &&
           has_key_in_its_place(record, PLG_KEY_PID) && has_key_in_its_place(record, PLG_KEY_TID) &&
           has_key_in_its_place(record, PLG_KEY_FUNC);
}

bool plg_find_own_keys(struct plg_log_record *record)
{
    memset(record->places, 0, sizeof record->places);
    record->event = PLG_NO_EVENT;
    if (!has_head(record)) {
        return false;
    }
    size_t i = PLG_KEY_FUNC + 1;
    for (int first = PLG_KEY_FUNC + 1; i < record->count; i++) {
        const struct plg_field *field = record->fields + i;
        const bool exits = record->event == PLG_EXITS_SCOPE;
        if (exits && plg_starts_with(field->key, plg_slice_of("result."))) {
            continue;
        }
        const enum plg_key key = next_own_key(field->key, first, exits);
        if (key == PLG_KEY_OTHER) {
            break;
        }
        record->places[key] = (uint16_t)(i + 1);
        first = (int)key + 1;
        if (key == PLG_KEY_EVENT) {
            record->event = plg_equal(field->value, plg_slice_of("enter"))  ? PLG_ENTERS_SCOPE
                            : plg_equal(field->value, plg_slice_of("exit")) ? PLG_EXITS_SCOPE
                                                                            : PLG_NO_EVENT;
        }
    }
    record->own_count = i;
    record->truncated =
        i < record->count &&
        plg_equal(record->fields[record->count - 1].key, plg_key_name(PLG_KEY_TRUNCATED)) &&
        plg_equal(record->fields[record->count - 1].value, plg_slice_of("true"));
    return record->places[PLG_KEY_CALLER] != 0;
}

void plg_place_fields(struct plg_record_builder *builder, const char *line)
{
    size_t at = 0;
    for (size_t i = 0; i < builder->fields.count; i++) {
        struct plg_field *field = builder->fields.items + i;
        field->key.text = line + at;
        field->value.text = field->key.text + field->key.length + 1;
        at += field->key.length + field->value.length + 2;
    }
}

/* Spells the time, which is the first field, as the library does. */
static void retime(struct plg_record_builder *builder)
{
    struct plg_log_record *record = &builder->record;
    struct plg_field *ts = builder->fields.items;
    const size_t start = ts->key.length + 1;
    const struct plg_slice rest = plg_slice_from(record->line, start + ts->value.length);
    builder->retimed.length = 0;
    plg_append(&builder->retimed, (struct plg_slice){record->line.text, start});
    append_timestamp(&builder->retimed, record->time);
    ts->value.length = builder->retimed.length - start;
    plg_append(&builder->retimed, rest);
    record->line = plg_contents(&builder->retimed);
    record->json = plg_slice_of("");
    plg_place_fields(builder, record->line.text);
}

bool plg_finish_record(struct plg_record_builder *builder, struct plg_slice line,
                       struct plg_slice json)
{
    struct plg_log_record *record = &builder->record;
    struct timestamp stamp;
    record->fields = builder->fields.items;
    record->count = builder->fields.count;
    record->line = line;
    record->json = json;
    if (!plg_find_own_keys(record) || !read_timestamp(plg_own_value(record, PLG_KEY_TS), &stamp) ||
        !plg_integer_of(plg_own_value(record, PLG_KEY_PID), &record->pid) ||
        !plg_integer_of(plg_own_value(record, PLG_KEY_TID), &record->tid)) {
        return false;
    }
    record->time = stamp.time;
    if (!stamp.standard) {
        retime(builder);
    }
    return true;
}

void plg_free_builder(struct plg_record_builder *builder)
{
    free(builder->fields.items);
    free(builder->spelled.text);
    free(builder->retimed.text);
}

/* --- The logfmt reader accepts only what the library could have written. That is how it tells a
 * whole line from one that was cut and then continued by other output. */

bool plg_starts_logfmt(struct plg_slice text)
{
    if (!plg_starts_with(text, plg_slice_of("ts="))) {
        return false;
    }
    text.length = text.length < 80 ? text.length : 80;
    const struct plg_slice time = plg_slice_from(plg_take_until(&text, ' '), strlen("ts="));
    return plg_has_digits_like(time, "9999-") &&
           plg_starts_with(plg_take_until(&text, ' '), plg_slice_of("level=")) &&
           plg_starts_with(text, plg_slice_of("pid="));
}

bool plg_read_logfmt(struct plg_record_builder *builder, struct plg_slice line)
{
    builder->fields.count = 0;
    for (struct plg_slice rest = line; rest.length;) {
        struct plg_pair pair;
        /* Keys are unique, so a second `level` belongs to a second record. */
        if (!plg_take_sound_pair(&rest, &pair) ||
            (plg_equal(pair.key, plg_key_name(PLG_KEY_LEVEL)) &&
             builder->fields.count != PLG_KEY_LEVEL) ||
            !plg_add_field(builder, (struct plg_field){pair.key, pair.value, PLG_VALUE_UNREAD})) {
            return false;
        }
    }
    return plg_finish_record(builder, line, plg_slice_of(""));
}
