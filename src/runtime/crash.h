/* Writes what is queued when the process crashes. */
#ifndef PLG_CRASH_H
#define PLG_CRASH_H

#include <stdbool.h>

/* These two need the consumer lock. Handlers that are wanted are installed as the writer starts, or
 * at once if it runs. */
void plg_want_crash_handlers(bool wanted);
void plg_install_crash_handlers(void);

bool plg_crash_handlers_wanted(void);

#endif
