/* What paramlog instrument needs from the system, to find and change source files. What fails sets
 * errno. */
#ifndef PLG_OS_SOURCES_H
#define PLG_OS_SOURCES_H

#include <stdbool.h>
#include <stddef.h>

bool plg_tool_make_folder(const char *path);
bool plg_tool_enter_folder(const char *path);

/* The absolute path with no links, for the caller to free; or NULL. */
char *plg_tool_real_path(const char *path);
/* Gives a file new contents, whole or not at all. It keeps its permissions; a read-only one fails.
 */
bool plg_tool_replace_file(const char *path, const void *bytes, size_t size);

#endif
