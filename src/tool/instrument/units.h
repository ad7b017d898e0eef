/* Which files to parse, with which flags, and which files may be changed. */
#ifndef PLG_TOOL_INSTRUMENT_UNITS_H
#define PLG_TOOL_INSTRUMENT_UNITS_H

#include "tool/base/memory.h"
#include "tool/clang/compiler.h"
#include "tool/instrument/request.h"

#include <stdbool.h>
#include <stddef.h>

/* One run of the compiler. Paths are absolute and without links, except in its name and its flags.
 */
struct plg_unit {
    char *path, *folder;
    char *name; /* the source as the command names it, which decides where its includes are found */
    struct plg_command command;
    const char *obstacle; /* why none of its functions can have a call, or NULL */
    bool cxx, is_cxx11;
    bool declarations_first;
    bool named; /* if not, it is parsed only to find a header that was */
};

struct plg_units {
    struct PLG_LIST(struct plg_unit); /* the named ones come first */
    struct plg_words roots;           /* the files that may be changed, and folders of such files */
    size_t named_roots;               /* how many of them the user named; these come first */
};

/* Exits with a message if the request names nothing that can be parsed. */
struct plg_units plg_list_units(const struct plg_instrument_request *request);
void plg_free_units(struct plg_units *units);

bool plg_is_under(const char *root, const char *path);
/* Relative to the folder in which the command started, if it is in there. */
const char *plg_short_path(const char *path);
/* Returns the way from a file's folder to `path`. Both are absolute. It lasts until
 * plg_free_deferred. */
const char *plg_path_between(const char *file, const char *path);

#endif
