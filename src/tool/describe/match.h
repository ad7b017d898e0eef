/* Which names the patterns of the command line stand for. */
#ifndef PLG_TOOL_DESCRIBE_MATCH_H
#define PLG_TOOL_DESCRIBE_MATCH_H

#include "tool/describe/job.h"
#include "tool/describe/pool.h"

#include <stdbool.h>

/* The tool's wildcards, and also [a-c] and [!x] for one character, as no type's name has brackets.
 */
bool plg_name_matches(const char *glob, const char *name);
/* The same, in any case. */
bool plg_name_resembles(const char *glob, const char *name);
/* The last pattern that matches the type, or its field if that is not NULL. */
struct plg_pattern *plg_match(const struct plg_list *patterns, const struct plg_description *type,
                              const char *field);

#endif
