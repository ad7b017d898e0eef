/* The end of a process, in which Windows kills every thread but one before it tells the modules. */
#ifndef PLG_WINDOWS_PROCESS_H
#define PLG_WINDOWS_PROCESS_H

#include <stdbool.h>

/* True if that has happened, and so nothing is worth waiting for. The library is told, once. */
bool plg_notice_killed_threads(void);

#endif
