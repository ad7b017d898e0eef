/* Which names the patterns of the command line stand for. */
#ifndef PLG_TOOL_DESCRIBE_MATCH_H
#define PLG_TOOL_DESCRIBE_MATCH_H

#include "tool/base/memory.h"
#include "tool/describe/job.h"

/* The last pattern that matches the type, or its field if that is not NULL. */
struct plg_pattern *plg_match(const struct plg_patterns *patterns,
                              const struct plg_description *type, const char *field);
/* Adds the value of a --skip or, if `counted`, of a --follow. */
void plg_add_pattern(struct plg_patterns *patterns, const char *text, bool counted);

#endif
