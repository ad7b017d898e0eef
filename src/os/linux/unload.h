/* Notices when a plug-in that holds a copy of the library is unloaded. */
#ifndef PLG_LINUX_UNLOAD_H
#define PLG_LINUX_UNLOAD_H

#include <stdbool.h>

/* False in a program, and in libparamlog.so, which stays loaded. */
bool plg_can_be_unloaded(void);

/* `hook` runs after the module's destructors at dlclose, and never at exit. */
void plg_watch_unloading(void (*hook)(void));

#endif
