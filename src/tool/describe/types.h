/* Turns the types that were asked for, and all those that they use, into descriptions, and writes
 * these as a header. */
#ifndef PLG_TOOL_DESCRIBE_TYPES_H
#define PLG_TOOL_DESCRIBE_TYPES_H

#include "tool/base/memory.h"
#include "tool/describe/index.h"

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdio.h>

/* Adds the value of a --skip or, if `counted`, of a --follow. */
void plg_add_pattern(struct plg_patterns *patterns, const char *text, bool counted);

/* Describes a type and all that it reaches. Returns whether logging a value of it may read
 * through a pointer inside that value. */
bool plg_reach(struct plg_job *job, Dwarf_Die type, struct plg_route route);
/* Describes the types of a function's parameters and result. */
void plg_reach_function(struct plg_job *job, Dwarf_Die function);

/* Appends an empty line, a comment and the description. */
void plg_write_description(const struct plg_description *type, struct plg_buffer *out);
void plg_write_header(const struct plg_job *job, FILE *out);

#endif
