/* Reads logs as users have them, for every command of the tool.
 *
 *     struct plg_log *log = plg_log_open(argv + optind, argc - optind, 0);
 *     for (const struct plg_entry *entry; (entry = plg_log_next(log));) {
 *         struct plg_slice func = entry->fields[PLG_AT_FUNC].value;
 *     }
 *     return plg_log_close(log) ? EXIT_SUCCESS : PLG_TROUBLE;
 *
 * Whatever the input's format, an entry is a logfmt line split into fields. Its keys and values are
 * valid UTF-8 with no control character, and so are safe to print as they are. */
#ifndef PLG_LOG_H
#define PLG_LOG_H

#include "text/slice.h"

#include <stdint.h>

/* No line of input, and no entry's line, is longer. */
#define PLG_INPUT_LINE_MAX ((size_t)1 << 20)

struct plg_field {
    struct plg_slice key;   /* input.shape */
    struct plg_slice value; /* as logfmt has it, with any quotes and escapes; never empty */
};

/* Every entry starts with these fields. */
enum {
    PLG_AT_TS,
    PLG_AT_LEVEL,
    PLG_AT_PID,
    PLG_AT_TID,
    PLG_AT_FUNC,
    PLG_AT_CALLER,
    PLG_HEAD_FIELDS
};

struct plg_entry {
    struct plg_slice line; /* without a newline; the fields point into it */
    struct plg_slice json; /* the record as it came, if that was JSON and is safe; else empty */
    const struct plg_field *fields;
    size_t count;
    int64_t time; /* `ts`, in nanoseconds since 1970 */
    const char *file;
    size_t file_index;
    uint64_t line_number; /* from 1 */
};

enum {
    PLG_LOG_MERGE = 1, /* by time, in place of one file after the other */
    PLG_LOG_FOLLOW = 2 /* merges too, and waits for more at the end of a file */
};

/* The path "-", or no path at all, means standard input. The paths must outlive the log. */
struct plg_log *plg_log_open(char *const *paths, int count, unsigned flags);
/* NULL at the end. The entry lasts until the next call on this log. */
const struct plg_entry *plg_log_next(struct plg_log *log);
/* Lines that were passed over are counted on standard error, at the end of each file. False if a
 * file was unreadable or had no record, which has been reported too. */
bool plg_log_close(struct plg_log *log);
/* Takes the progress display off the terminal. Call it before a message of your own. */
void plg_hide_progress(void);

/* The value under `key`, or an empty slice. */
struct plg_slice plg_entry_value(const struct plg_entry *entry, const char *key);
/* How many leading fields are the line's own. Constant fields and arguments follow them. */
size_t plg_own_fields(const struct plg_entry *entry);

enum plg_value_kind {
    PLG_VALUE_TEXT,    /* conv1, "12", an enumerator */
    PLG_VALUE_NUMBER,  /* 12, -0.5, 1e-05, nan, -inf */
    PLG_VALUE_LITERAL, /* true, false, null, {} */
    PLG_VALUE_ADDRESS, /* 0x7f10 */
    PLG_VALUE_SHAPE,   /* 1x2x3, scalar */
    PLG_VALUE_LIST,    /* [1,2], [[1],[2]] */
    PLG_VALUE_COMPLEX, /* 1+2i */
    PLG_VALUE_MORE     /* ...+36 */
};
enum plg_value_kind plg_kind_of(struct plg_slice value);

/* Both are false if the value is no such number. */
bool plg_number_of(struct plg_slice value, double *number);
bool plg_integer_of(struct plg_slice value, int64_t *integer);

/* The value without quotes and escapes, which may be any bytes. `room` holds value.length bytes,
 * and is used only if there are escapes. */
struct plg_slice plg_text_of(struct plg_slice value, char *room);

#endif
