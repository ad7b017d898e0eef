/* The namespaces, types and functions of a file, and their names in source code. */
#ifndef PLG_TOOL_DESCRIBE_INDEX_H
#define PLG_TOOL_DESCRIBE_INDEX_H

#include "tool/base/memory.h"
#include "tool/describe/job.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

void plg_index_unit(struct plg_job *job, Dwarf_Die *unit);
void plg_index_finish(struct plg_job *job);
struct plg_dwarf_entry *plg_index_find(const struct plg_job *job, const Dwarf_Die *die);
const struct plg_dwarf_entry *plg_index_definition(const struct plg_job *job,
                                                   const struct plg_dwarf_entry *declaration);
/* "ns::outer::" or "". This and the next give NULL for what code at file scope cannot name. */
const char *plg_entry_prefix(const struct plg_dwarf_entry *entry);
const char *plg_entry_name(const struct plg_dwarf_entry *entry);
/* "struct " and the like, or "". */
const char *plg_entry_keyword(const struct plg_dwarf_entry *entry);
bool plg_entry_in_std(const struct plg_dwarf_entry *entry);

/* Moves from a std::vector, optional or the like to the parameter that gives its elements' type. */
bool plg_die_to_elements(const struct plg_job *job, Dwarf_Die *die);
/* The same for a std::pair, tuple, variant or map, which have several. The caller frees the list.
 */
struct plg_dies PLG_LIST(Dwarf_Die);
struct plg_dies plg_die_parts(const struct plg_job *job, Dwarf_Die *die);

#endif
