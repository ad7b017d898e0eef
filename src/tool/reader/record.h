/* One record of a log, as every command gets it from either format: typed fields with dotted keys,
 * of which the line's own come first. Constant fields and arguments follow them. */
#ifndef PLG_TOOL_READER_RECORD_H
#define PLG_TOOL_READER_RECORD_H

#include "record/keys.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/reader/value.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No line of input, and no record's line, is longer than this. */
#define PLG_INPUT_LINE_MAX ((size_t)1 << 20)
/* This is more fields than a line from the library can hold. */
#define PLG_FIELDS_MAX 16384

enum plg_scope_event { PLG_NO_EVENT, PLG_ENTERS_SCOPE, PLG_EXITS_SCOPE };

struct plg_log_record {
    const struct plg_field *fields;
    size_t count, own_count;
    uint16_t places[PLG_KEY_OTHER]; /* of each own key among the fields, from 1; 0 if absent */
    int64_t time;                   /* `ts`, in nanoseconds since 1970 */
    int64_t pid, tid;
    enum plg_scope_event event;
    bool truncated;

    struct plg_slice line; /* as logfmt, without a newline */
    struct plg_slice json; /* as it came, if that was JSON and can be passed on; else empty */
    const char *file;
    size_t file_index;
    uint64_t line_number; /* from 1 */
};

/* Returns the value under one of the line's own keys, or an empty slice. */
static inline struct plg_slice plg_own_value(const struct plg_log_record *record, enum plg_key key)
{
    return record->places[key] ? record->fields[record->places[key] - 1].value : plg_slice_of("");
}

/* Returns the wrapped function if there is one, or else the function that logged, with its class if
 * it has one: nn::Conv::run. It is quoted as a value is, and lasts until the next call. */
struct plg_slice plg_function_of(const struct plg_log_record *record);

static inline bool plg_is_own_field(const struct plg_log_record *record, size_t index,
                                    enum plg_key key)
{
    return record->places[key] == index + 1;
}

/* If the record is the library's notice of dropped lines, returns their number, and otherwise 0. */
uint64_t plg_dropped_before(const struct plg_log_record *record);

/* Whether the record is a warning of paramlog run, which names calls that the log lacks. */
bool plg_tells_of_unlogged_calls(const struct plg_log_record *record);
/* The line of a record that has a message, from that message to its end. */
struct plg_slice plg_message_onward(const struct plg_log_record *record);
/* Passes on such a warning to the user, as one that `log_name` gives. */
void plg_repeat_warning(const char *log_name, const struct plg_log_record *record);

/* Sets `own_count`, `places`, `event` and `truncated` from the fields. Returns false if a key that
 * every line has is missing. */
bool plg_find_own_keys(struct plg_log_record *record);

/* The memory in which the reader of a format makes a record. It starts as zeros. */
struct plg_record_builder {
    struct plg_log_record record;
    struct PLG_LIST(struct plg_field) fields;

    struct plg_buffer spelled; /* the line of a record that came as JSON */
    struct plg_buffer retimed; /* the line of one whose time was spelled in another way */
};

/* Returns false if the record has PLG_FIELDS_MAX fields already. */
static inline bool plg_add_field(struct plg_record_builder *builder, struct plg_field field)
{
    if (builder->fields.count == PLG_FIELDS_MAX) {
        return false;
    }
    *PLG_APPEND(&builder->fields) = field;
    return true;
}

/* Makes the record from the fields, which `line` holds with one space between them. Returns whether
 * they are a valid record. */
bool plg_finish_record(struct plg_record_builder *builder, struct plg_slice line,
                       struct plg_slice json);
/* Points the fields into such a line, by their lengths. */
void plg_place_fields(struct plg_record_builder *builder, const char *line);
void plg_free_builder(struct plg_record_builder *builder);

/* Returns whether `text` starts as a logfmt record does. */
bool plg_starts_logfmt(struct plg_slice text);
/* Returns false unless all of `line` is one valid record. The record points into `line`. */
bool plg_read_logfmt(struct plg_record_builder *builder, struct plg_slice line);

/* Returns whether `text` starts as `model` does, in which a 9 stands for any digit. */
static inline bool plg_has_digits_like(struct plg_slice text, const char *model)
{
    size_t at = 0;
    while (model[at] && at < text.length &&
           (model[at] == '9' ? plg_is_digit(text.text[at]) : model[at] == text.text[at])) {
        at++;
    }
    return !model[at];
}

#endif
