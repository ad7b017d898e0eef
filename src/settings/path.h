/* Paths with %p, %h, %e{VAR} and %%. */
#ifndef PLG_PATH_H
#define PLG_PATH_H

#include "text/slice.h"

#define PLG_PATH_MAX 4096
#define PLG_PATH_ROOM (PLG_PATH_MAX + 64)

/* Makes the path absolute, so that a later chdir does not move it, and expands all but %p and %%.
 * `pattern` has PLG_PATH_MAX bytes. Returns NULL, or what is wrong. */
const char *plg_parse_path(char *pattern, struct plg_slice text);

/* Expands the rest into PLG_PATH_ROOM bytes. Safe in a signal handler. */
void plg_finish_path(char *path, const char *pattern);

/* The environment's value, or NULL; always NULL in a program that runs with raised privileges. */
const char *plg_environment(const char *name);

#endif
