/* Wildcards in the names of types and files. */
#ifndef PLG_TOOL_DESCRIBE_GLOB_H
#define PLG_TOOL_DESCRIBE_GLOB_H

#include <stdbool.h>

/* The tool's wildcards, and also [a-c] and [!x] for one character, as no type's name has brackets.
 */
bool plg_name_matches(const char *glob, const char *name);
/* The same, in any case. */
bool plg_name_resembles(const char *glob, const char *name);

#endif
