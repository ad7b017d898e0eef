/* A description's items: the fields of a struct, or the enumerators of an enum. */
#ifndef PLG_TOOL_DESCRIBE_FIELDS_H
#define PLG_TOOL_DESCRIBE_FIELDS_H

#include "tool/describe/job.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

/* `reach` is called for the type of each field, as plg_reach is. */
typedef bool plg_reacher(struct plg_job *job, Dwarf_Die type, struct plg_route route);
void plg_list_fields(struct plg_job *job, struct plg_description *type, plg_reacher *reach);
void plg_list_enumerators(struct plg_description *type);

#endif
