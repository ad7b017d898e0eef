/* Reads DWARF's debugging information entries (DIEs). These functions exit with a message when the
 * information is damaged. */
#ifndef PLG_TOOL_DESCRIBE_DIE_H
#define PLG_TOOL_DESCRIBE_DIE_H

#include <elfutils/libdw.h>
#include <stdbool.h>

/* Debug information that nests deeper than this is taken to have a loop. */
enum { PLG_MAX_NESTING = 64 };

_Noreturn void plg_die_damaged(void);
bool plg_die_child(Dwarf_Die *parent, Dwarf_Die *child);
bool plg_die_next(Dwarf_Die *die);
/* Moves to what an attribute refers to, if the DIE has it. */
bool plg_die_follow(Dwarf_Die *die, unsigned attribute);
/* Moves to the DIE's type, through typedefs and qualifiers. Returns its tag, or 0 for void. */
int plg_die_to_type(Dwarf_Die *die);
Dwarf_Word plg_die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word otherwise);
/* Returns an array's rank, and sets its outermost length, which is 0 if unknown. */
unsigned plg_die_rank(Dwarf_Die *array, Dwarf_Word *length);
const char *plg_die_identifier(Dwarf_Die *die);
const char *plg_die_file(Dwarf_Die *die);
bool plg_die_is_public(Dwarf_Die *die, Dwarf_Die *parent);
bool plg_die_is_field(Dwarf_Die *die);
/* Returns whether the entry comes from the system's headers and has a reserved name. For a member,
 * that is any name that starts with _. */
bool plg_die_is_internal(Dwarf_Die *die, const char *name);
bool plg_die_same_layout(Dwarf_Die *a, Dwarf_Die *b);
bool plg_tag_is_describable(int tag);
bool plg_tag_is_transparent(int tag);

#endif
