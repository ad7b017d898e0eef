/* Paths with %p, %h, %e{VAR} and %%, and the directories that lead to them. */
#ifndef PLG_PATH_H
#define PLG_PATH_H

#include "os/sizes.h"

/* Turns a path as the user wrote it into a pattern, in the same PLG_PATH_MAX bytes. That is
 * absolute, so that a later chdir does not move it, and has only %p and %% left to expand. Returns
 * NULL, or what is wrong. One thread at a time. */
const char *plg_resolve_path(char *path);

/* Expands the rest into PLG_PATH_ROOM bytes. Safe in a signal handler. */
void plg_finish_path(char *path, const char *pattern);

/* Makes those that are missing. Returns 0 if the innermost now exists, or an errno value. */
int plg_make_parent_directories(char *path);

#endif
