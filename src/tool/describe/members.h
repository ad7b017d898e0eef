/* Reads the fields and getters of a type, or the parameters of a function, from debug information,
 * and states them for tool/rules. All that comes back lasts until plg_free_deferred. */
#ifndef PLG_TOOL_DESCRIBE_MEMBERS_H
#define PLG_TOOL_DESCRIBE_MEMBERS_H

#include "tool/describe/index.h"
#include "tool/rules/member.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

/* Adds the members of a type or a function to `owner`. A getter is a public const function that
 * takes nothing and returns something. */
void plg_add_members(const struct plg_job *job, Dwarf_Die die, struct plg_owner *owner);
/* Moves to the type of such a member. Returns false for void. */
bool plg_type_of_member(const struct plg_member *member, Dwarf_Die *type);

/* Fills the job's list of the classes that have their own text, as far as the file shows. */
void plg_find_own_texts(struct plg_job *job);
/* Returns whether a class or one of its bases is in that list. */
bool plg_has_own_text(const struct plg_job *job, Dwarf_Die type);

#endif
