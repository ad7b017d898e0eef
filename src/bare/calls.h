/* What the macros call for a plain line, and what the other entry points share with that. */
#ifndef PLG_CALLS_H
#define PLG_CALLS_H

#include <paramlog/detail/abi.h>

/* All of these need the turn. */

/* Writes the line, or counts it as dropped. */
void plg_log_call(const struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                  const void *const *values);

/* Logs the count of the lines that were dropped, if there are any, and ends the turn. */
void plg_finish_turn(void);

/* As plg_threshold, by the settings in force. */
int plg_threshold_in_force(const struct paramlog_site_ *site, const char *tensor_name);

/* Makes each site ask for its threshold again. */
void plg_forget_thresholds(void);

#endif
