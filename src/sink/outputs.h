/* Renders records for each output, and writes them in batches. The consumer alone calls these. */
#ifndef PLG_OUTPUTS_H
#define PLG_OUTPUTS_H

#include "record/stamp.h"
#include "settings/settings.h"
#include "sink/channel.h"

#include <paramlog.h>

/* Also needs the registry lock. Returns 0 or an errno value. */
int plg_start_outputs(void);

/* Takes on new settings; the buffers must be empty. With `open_now`, a new path is opened at once.
 * If that fails, nothing changes and the result is an errno value. */
int plg_configure_outputs(const struct plg_settings *settings, bool open_now);
void plg_set_output_callback(paramlog_callback *callback, void *user);

/* Opens the files that are still to be opened. One that fails is replaced by stderr. */
void plg_open_outputs(void);
/* For a library that is being unloaded. */
void plg_close_outputs(void);

/* True if plg_write_outputs must come before the next record. */
bool plg_append_record(const struct plg_layout *layout, const struct plg_record *record,
                       struct plg_stamp stamp);
void plg_append_drops(uint64_t count);
/* A second call takes up where a signal interrupted the first. */
void plg_write_outputs(enum plg_patience patience, const struct plg_os_blocked *blocked);

/* Warns of lines that an output has lost and had no chance to count in the log. */
void plg_report_losses(void);

/* For a dying process: forgets what is not written, and calls the host's callback no more. */
void plg_abandon_buffers(void);

/* For a forked child. */
void plg_reset_outputs(void);

#endif
