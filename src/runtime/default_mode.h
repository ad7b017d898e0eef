/* The mode of a process that logs to files and has not chosen one. A queued line is lost if the
 * process ends without running our code, so lines are queued only while the library is sure to see
 * the end. Until then, and otherwise, each caller writes its own.
 *
 * The first lines are never queued. A program sets up its signals as it starts, perhaps after a
 * line or two, and some of its libraries take a signal only if they find it at its default. */
#ifndef PLG_DEFAULT_MODE_H
#define PLG_DEFAULT_MODE_H

#include <stdbool.h>

/* These two need the registry lock. */

/* Notes whether the settings leave the choice to this module. */
void plg_configure_default_mode(void);
/* Whether they do, and it has not chosen async. */
bool plg_default_mode_is_sync(void);

/* For each line that finds no writer. Needs the consumer lock. */
bool plg_mode_allows_writer(void);

/* Looks whether the host has taken over a signal since. If so, it raises PLG_SYNC and returns true.
 * Needs no lock. */
bool plg_review_default_mode(void);

#endif
