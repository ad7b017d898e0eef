/* Walks from a type to all those that it uses. */
#ifndef PLG_TOOL_DESCRIBE_REACH_H
#define PLG_TOOL_DESCRIBE_REACH_H

#include "tool/describe/job.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

/* Describes a type and all that it reaches. Returns whether logging a value of it may read
 * through a pointer inside that value. */
bool plg_reach(struct plg_job *job, Dwarf_Die type, struct plg_route route);
/* Describes the types of a function's parameters and result. */
void plg_reach_function(struct plg_job *job, Dwarf_Die function);

#endif
