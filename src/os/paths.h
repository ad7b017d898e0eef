/* How this system spells a path. Within the library and in its lines, a path has slashes. */
#ifndef PLG_OS_PATHS_H
#define PLG_OS_PATHS_H

#include "os/choice.h"

#include <stdbool.h>

static inline bool plg_is_separator(char c)
{
    return c == '/' || (PLG_OS_WINDOWS && c == '\\');
}

/* Whether it would be wrong to put a directory before the path. */
static inline bool plg_is_rooted(const char *path)
{
    return plg_is_separator(path[0]) || (PLG_OS_WINDOWS && path[0] && path[1] == ':');
}

/* What follows the last separator. */
static inline const char *plg_last_part(const char *path)
{
    const char *part = path;
    for (; *path; path++) {
        part = plg_is_separator(*path) ? path + 1 : part;
    }
    return part;
}

static inline void plg_use_slashes(char *path)
{
    for (; *path; path++) {
        if (plg_is_separator(*path)) {
            *path = '/';
        }
    }
}

#endif
