/* How this system spells a path. Within the library and in its lines, a path has slashes. */
#ifndef PLG_OS_PATHS_H
#define PLG_OS_PATHS_H

#include "os/choice.h"

#include <stdbool.h>
#include <string.h>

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

/* Two names of ASCII letters may be one file's if this makes them equal. The usual file systems of
 * Windows and macOS ignore case. */
static inline void plg_fold_case(char *name)
{
#if PLG_OS_WINDOWS || defined(__APPLE__)
    const bool ignores_case = true;
#else
    const bool ignores_case = false;
#endif
    for (; ignores_case && *name; name++) {
        *name = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
    }
}

/* Windows takes a name such as aux.weight for a device's. This changes the dot. */
static inline void plg_avoid_device_name(char *name)
{
    if (!PLG_OS_WINDOWS) {
        return;
    }
    const size_t length = strcspn(name, ".");
    if (name[length] && (length == 3 || (length == 4 && name[3] >= '0' && name[3] <= '9'))) {
        char start[] = {' ', name[0], name[1], name[2], ' ', '\0'};
        plg_fold_case(start);
        if (strstr(length == 3 ? " aux con nul prn " : " com lpt ", start)) {
            name[length] = '_';
        }
    }
}

#endif
