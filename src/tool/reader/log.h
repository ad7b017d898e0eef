/* Reads logs as users have them, for every command: several inputs as one stream of records, with
 * a count of the lines that were skipped.
 *
 *     struct plg_log *log = plg_log_open(arguments->words, arguments->count, 0);
 *     for (const struct plg_log_record *record; (record = plg_log_next(log));) {
 *         struct plg_slice func = plg_own_value(record, PLG_KEY_FUNC);
 *     }
 *     return plg_log_close(log) ? EXIT_SUCCESS : PLG_TROUBLE;
 */
#ifndef PLG_TOOL_READER_LOG_H
#define PLG_TOOL_READER_LOG_H

#include "tool/reader/record.h"

#include <stdbool.h>

enum {
    PLG_LOG_MERGE = 1, /* by time, in place of one file after the other */
    PLG_LOG_FOLLOW = 2 /* merges too, and waits for more at the end of a file */
};

/* The path "-", or no path at all, means standard input. The paths must outlive the log. */
struct plg_log *plg_log_open(char *const *paths, int count, unsigned flags);
/* Returns NULL at the end. The record lasts until the next call on this log. */
const struct plg_log_record *plg_log_next(struct plg_log *log);
/* Skipped lines are counted on standard error, at the end of each file. Returns false if a file was
 * unreadable or had no record, which has been reported too. */
bool plg_log_close(struct plg_log *log);

#endif
