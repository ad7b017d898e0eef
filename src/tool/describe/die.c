#include "tool/describe/die.h"

#include "tool/base/messages.h"
#include "tool/rules/rules.h"

#include <ctype.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

void plg_die_damaged(void)
{
    const char *cause = dwarf_errmsg(0);
    plg_cli_die("the debug information is damaged (%s): build the file again",
                cause ? cause : "invalid entry");
}

static bool found(int result)
{
    if (result < 0) {
        plg_die_damaged();
    }
    return result == 0;
}

bool plg_die_child(Dwarf_Die *parent, Dwarf_Die *child)
{
    return found(dwarf_child(parent, child));
}

bool plg_die_next(Dwarf_Die *die)
{
    return found(dwarf_siblingof(die, die));
}

bool plg_die_follow(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute reference;
    if (!dwarf_attr(die, attribute, &reference)) {
        return false;
    }
    if (!dwarf_formref_die(&reference, die)) {
        if (dwarf_whatform(&reference) == DW_FORM_ref_sig8) {
            plg_cli_die("a type is in a unit that cannot be read before linking: give the linked "
                        "file, or compile without -fdebug-types-section");
        }
        plg_die_damaged();
    }
    return true;
}

bool plg_tag_is_describable(int tag)
{
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type;
}

bool plg_tag_is_transparent(int tag)
{
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
           tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

int plg_die_to_type(Dwarf_Die *die)
{
    for (int step = 0; step < PLG_MAX_NESTING; step++) {
        if (!plg_die_follow(die, DW_AT_type)) {
            return 0;
        }
        plg_die_follow(die, DW_AT_signature);
        if (!plg_tag_is_transparent(dwarf_tag(die))) {
            return dwarf_tag(die);
        }
    }
    plg_die_damaged();
}

Dwarf_Word plg_die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word otherwise)
{
    Dwarf_Attribute value;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(die, attribute, &value), &number) == 0 ? number : otherwise;
}

unsigned plg_die_rank(Dwarf_Die *array, Dwarf_Word *length)
{
    unsigned rank = 0;
    Dwarf_Die range;
    *length = 0;
    for (bool more = plg_die_child(array, &range); more; more = plg_die_next(&range)) {
        if (rank++ == 0) {
            const Dwarf_Word last = plg_die_number(&range, DW_AT_upper_bound, (Dwarf_Word)-1);
            *length = plg_die_number(&range, DW_AT_count, last + 1);
        }
    }
    return rank;
}

/* The name goes into source code, so it must be a plain identifier. */
const char *plg_die_identifier(Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);
    if (!name && dwarf_hasattr(die, DW_AT_name)) {
        plg_die_damaged();
    }
    for (const unsigned char *c = (const unsigned char *)name; c && *c; c++) {
        if (!isalnum(*c) && *c != '_' && *c != '$' && *c < 0x80) {
            plg_die_damaged();
        }
    }
    return name && *name ? name : NULL;
}

/* dwarf_decl_file rejects file 0, which in DWARF 5 is the unit's own source. */
const char *plg_die_file(Dwarf_Die *die)
{
    Dwarf_Die unit;
    Dwarf_Files *files;
    size_t count;
    const Dwarf_Word number = plg_die_number(die, DW_AT_decl_file, (Dwarf_Word)-1);
    const bool listed = dwarf_diecu(die, &unit, NULL, NULL) &&
                        dwarf_getsrcfiles(&unit, &files, &count) == 0 && number < count;
    const char *file = listed ? dwarf_filesrc(files, (size_t)number, NULL, NULL) : NULL;
    return file ? file : "";
}

bool plg_die_is_public(Dwarf_Die *die, Dwarf_Die *parent)
{
    const bool in_class = dwarf_tag(parent) == DW_TAG_class_type;
    return plg_die_number(die, DW_AT_accessibility,
                          in_class ? DW_ACCESS_private : DW_ACCESS_public) == DW_ACCESS_public;
}

/* Static members, which are declarations, and the pointer to a virtual table are not fields. */
bool plg_die_is_field(Dwarf_Die *die)
{
    return dwarf_tag(die) == DW_TAG_member && !dwarf_hasattr(die, DW_AT_declaration) &&
           !dwarf_hasattr(die, DW_AT_artificial);
}

/* Both the name and the path are needed: users write struct _Foo, and their libraries are in
 * /usr/include too. */
bool plg_die_is_internal(Dwarf_Die *die, const char *name)
{
    static const char *const places[] = {
        "", "<*>", "*/<*>", "*/usr/include/*", "*/usr/lib*/*", "*/bits/*"};
    if (name[0] != '_' ||
        (dwarf_tag(die) != DW_TAG_member && name[1] != '_' && !isupper((unsigned char)name[1]))) {
        return false;
    }
    const char *file = plg_die_file(die);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        if (plg_name_matches(places[i], file)) {
            return true;
        }
    }
    return strcmp(name, "__va_list_tag") == 0 || strcmp(name, "__va_list") == 0;
}

static bool seek_item(Dwarf_Die *die, bool more)
{
    while (more && !plg_die_is_field(die) && dwarf_tag(die) != DW_TAG_enumerator) {
        more = plg_die_next(die);
    }
    return more;
}

static bool same_item(Dwarf_Die a, Dwarf_Die b)
{
    const char *a_name = dwarf_diename(&a);
    const char *b_name = dwarf_diename(&b);
    return strcmp(a_name ? a_name : "", b_name ? b_name : "") == 0 &&
           plg_die_to_type(&a) == plg_die_to_type(&b);
}

/* Compares only what compilers and DWARF versions agree on. */
bool plg_die_same_layout(Dwarf_Die *a, Dwarf_Die *b)
{
    Dwarf_Die x;
    Dwarf_Die y;
    bool more_x = seek_item(&x, plg_die_child(a, &x));
    bool more_y = seek_item(&y, plg_die_child(b, &y));
    while (more_x && more_y && same_item(x, y)) {
        more_x = seek_item(&x, plg_die_next(&x));
        more_y = seek_item(&y, plg_die_next(&y));
    }
    return !more_x && !more_y && dwarf_bytesize(a) == dwarf_bytesize(b);
}
