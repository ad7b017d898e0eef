/* Turns the types that were asked for, and all those that they use, into descriptions, and writes
 * these as a header. */
#ifndef PLG_TOOL_DESCRIBE_TYPES_H
#define PLG_TOOL_DESCRIBE_TYPES_H

#include "tool/base/memory.h"
#include "tool/describe/index.h"
#include "tool/rules/rules.h"

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdio.h>

/* Describes a type and all that it reaches. Returns whether logging a value of it may read
 * through a pointer inside that value. */
bool plg_reach(struct plg_job *job, Dwarf_Die type, struct plg_route route);
/* Describes the types of a function's parameters and result. */
void plg_reach_function(struct plg_job *job, const struct plg_dwarf_entry *function);
/* Appends the descriptions that lines need for the functions of an object file whose names start
 * with `prefix`. */
void plg_describe_functions(const char *object, const char *prefix, struct plg_rules *rules,
                            struct plg_buffer *out);

/* Appends an empty line, a comment and the description. */
void plg_write_description(const struct plg_description *type, struct plg_buffer *out);
void plg_write_header(const struct plg_job *job, FILE *out);

#endif
