/* Two kinds of host cannot be known by their signal handlers, so they are known by a function of
 * theirs. A sanitizer ends the process with _exit after its report, with or without a signal.
 * Python does without KeyboardInterrupt if it finds a handler for SIGINT, and it can start at any
 * time. */
#ifndef PLG_UNIX_HOSTS_H
#define PLG_UNIX_HOSTS_H

#include <stdbool.h>

/* It is called once, at the start. */
void plg_note_host(void);

bool plg_host_has_sanitizer(void);
bool plg_host_has_python(void);

#endif
