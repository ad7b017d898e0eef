/* The one owner of the library's life cycle. It tells every other module what to do at load, at the
 * first use, at fork, at exit and at unload. */
#ifndef PLG_LIFECYCLE_H
#define PLG_LIFECYCLE_H

#include <stdbool.h>

/* These two need the registry lock. */

/* Sets the hooks. It runs at load, and does nothing from then on. A call can come earlier still,
 * from another constructor. */
void plg_watch_process(void);
/* Starts the library if this is its first use. False, after a warning, if memory has run out. */
bool plg_start(void);

bool plg_has_started(void);

#endif
