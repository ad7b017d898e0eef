/* What paramlog instrument needs from the system, to find and change source files. A function that
 * fails sets errno. */
#ifndef PLG_OS_SOURCES_H
#define PLG_OS_SOURCES_H

#include <stdbool.h>
#include <stddef.h>

bool plg_tool_make_folder(const char *path);
bool plg_tool_enter_folder(const char *path);

/* Returns the absolute path with no links, for the caller to free, or NULL. */
char *plg_tool_real_path(const char *path);
/* Replaces a file's contents atomically, and keeps its permissions and access list. It fails for
 * a read-only file. A signal cannot end it half way. */
bool plg_tool_replace_file(const char *path, const void *bytes, size_t size);

#endif
