#include "tool/reader/record.h"

#include "record/keys.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/timestamp.h"
#include "tool/reader/value.h"

#include <stdlib.h>
#include <string.h>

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

/* Own keys come in their list's order, so only those from `first` on can be next. */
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
    plg_append_timestamp(&builder->retimed, record->time);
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
    struct plg_timestamp stamp;
    record->fields = builder->fields.items;
    record->count = builder->fields.count;
    record->line = line;
    record->json = json;
    if (!plg_find_own_keys(record) ||
        !plg_read_timestamp(plg_own_value(record, PLG_KEY_TS), &stamp) ||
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
