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

/* Returns whether the path has a root or a drive, so that no directory may be put before it. */
static inline bool plg_is_rooted(const char *path)
{
    return plg_is_separator(path[0]) || (PLG_OS_WINDOWS && path[0] && path[1] == ':');
}

/* Returns what follows the last separator. */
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

/* Lowers the case of ASCII letters on Windows and macOS, whose usual file systems ignore case. Two
 * names that are equal afterwards may refer to one file. */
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

/* Windows takes a name such as aux.weight for that of a device, so its dot is replaced. */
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
