/* Renders records for each output, and writes them. A thread in sync mode does that for its own
 * line, with no lock. The consumer does it in batches, and it alone calls the host's callback. */
#ifndef PLG_OUTPUTS_H
#define PLG_OUTPUTS_H

#include "record/stamp.h"
#include "settings/settings.h"
#include "sink/log_file.h"

#include <paramlog.h>

/* Needs the registry lock. Returns 0 or an errno value. */
int plg_start_outputs(void);

/* These need the consumer lock. */

/* Takes on new settings; the consumer's batch must be empty. With `open_now`, a new path is opened
 * at once. If that fails, nothing changes and the result is an errno value. */
int plg_configure_outputs(const struct plg_settings *settings, bool open_now);
void plg_set_output_callback(paramlog_callback *callback, void *user);

/* Opens the files that are still to be opened. One that fails is replaced by stderr. */
void plg_open_outputs(void);
/* For a library that is being unloaded. */
void plg_close_outputs(void);

/* These add to the batch, and the first is true if it must be written before the next record.
 * Signals are blocked into `blocked`, and come again while the callback runs. */
bool plg_append_record(const struct plg_layout *layout, const struct plg_record *record,
                       struct plg_stamp stamp, struct plg_os_blocked *blocked);
void plg_append_drops(uint64_t count, struct plg_os_blocked *blocked);
/* A second call takes up where a signal interrupted the first. */
void plg_write_batch(enum plg_patience patience, const struct plg_os_blocked *blocked);

/* Warns of lines that an output has lost and had no chance to count in the log. */
void plg_report_losses(void);

/* For a dying process: forgets what is not written, and calls the host's callback no more. */
void plg_abandon_batch(void);

/* For a forked child. */
void plg_reset_outputs(void);

/* These need no lock. */

/* All that one thread needs to render and write. It is never freed. */
struct plg_formatter;
/* NULL if memory has run out. */
struct plg_formatter *plg_new_formatter(void);

bool plg_outputs_have_callback(void);

/* Each writes one line to every output, with signals blocked. If an output is the callback, it does
 * nothing and is false. */
bool plg_write_record(struct plg_formatter *formatter, const struct plg_layout *layout,
                      const struct plg_record *record, struct plg_stamp stamp,
                      const struct plg_os_blocked *blocked);
bool plg_write_drops(struct plg_formatter *formatter, uint64_t count,
                     const struct plg_os_blocked *blocked);

/* Gives up what the formatter was using when its thread was cut off. */
void plg_reset_formatter(struct plg_formatter *formatter);

#endif
