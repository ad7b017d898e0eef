/* Writes what is queued when the process crashes, or a signal ends it. */
#ifndef PLG_CRASH_H
#define PLG_CRASH_H

#include <stdbool.h>

/* These two need the consumer lock. Handlers that are wanted are installed as the writer starts, or
 * at once if it runs. */
void plg_want_crash_handlers(bool wanted);
void plg_install_crash_handlers(void);

bool plg_crash_handlers_wanted(void);

/* For a busy thread that is about to read a call's arguments. With pointers=trust, it installs
 * handlers that are wanted, since the first line can fault, and `sync` mode has no writer. */
void plg_expect_faults(void);

/* For a forked child. */
void plg_forget_crash(void);

#endif
