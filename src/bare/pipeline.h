/* Turns one call into text, in a fixed block of memory. That holds the plan of the last site only,
 * so a program needs the same RAM however many sites it has. All of these need the turn. */
#ifndef PLG_PIPELINE_H
#define PLG_PIPELINE_H

#include "text/slice.h"

#include <paramlog/detail/abi.h>

/* Makes the site's plan, without as many of its last values as it takes to fit. False if none does.
 * The functions below work on this site. */
bool plg_select_site(const struct paramlog_site_ *site, const struct paramlog_ref_ *refs);

/* Makes the next call plan its site afresh, by the settings as they are now. */
void plg_forget_plan(void);

/* Room for PLG_LINE_MAX bytes, which a value that is no view may be in. */
char *plg_spare_text(void);

/* False if the line could not be written. */
bool plg_log_selected(int level, const void *const *values);
/* The one value as paramlog_to_string gives it. The text lasts until the turn ends. */
struct plg_slice plg_format_selected(const void *const *values);

#endif
