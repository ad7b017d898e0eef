#include "tool/describe/getters.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/describe/die.h"
#include "tool/describe/index.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

/* Every member's name counts, since it hides those of the bases. */
struct name_in_class {
    struct plg_getter getter;
    bool is_getter;
};

struct class_names PLG_LIST(struct name_in_class);

static bool is_identifier(const char *name)
{
    const char *end = name;
    while (plg_is_word(*end)) {
        end++;
    }
    return end > name && !*end;
}

/* Returns whether the function's only parameter is a `this` that points to const. */
static bool takes_only_const_this(Dwarf_Die function)
{
    int parameters = 0;
    bool is_const = false;
    Dwarf_Die die;
    for (bool more = plg_die_child(&function, &die); more; more = plg_die_next(&die)) {
        Dwarf_Die type = die;
        parameters += dwarf_tag(&die) == DW_TAG_formal_parameter;
        is_const |= dwarf_hasattr(&die, DW_AT_artificial) &&
                    plg_die_to_type(&type) == DW_TAG_pointer_type &&
                    plg_die_follow(&type, DW_AT_type) && dwarf_tag(&type) == DW_TAG_const_type;
    }
    return parameters == 1 && is_const;
}

/* Returns whether the function is a getter. One that returns `auto` is not, since its result is
 * missing from the debug information and might be a pointer. */
static bool read_getter(struct plg_getter *getter, Dwarf_Die function, Dwarf_Die *parent)
{
    Dwarf_Die type = function;
    const int tag = dwarf_tag(&function) == DW_TAG_subprogram ? plg_die_to_type(&type) : 0;
    if (!tag || tag == DW_TAG_unspecified_type || !plg_die_is_public(&function, parent) ||
        dwarf_hasattr(&function, DW_AT_deleted) ||
        dwarf_hasattr(&function, DW_AT_rvalue_reference) || !takes_only_const_this(function)) {
        return false;
    }
    getter->result = tag == DW_TAG_reference_type ? type : function;
    return true;
}

/* Returns the name in lower case, without underscores. */
static char *letters_of(const char *name)
{
    char *letters = PLG_TEMPORARY_TEXT("%s", name), *out = letters;
    for (; *name; name++) {
        *out = plg_lower(*name);
        out += *name != '_';
    }
    *out = '\0';
    return letters;
}

static bool is_after_prefix(const char *whole, const char *prefix, const char *rest)
{
    return strncmp(whole, prefix, strlen(prefix)) == 0 && strcmp(whole + strlen(prefix), rest) == 0;
}

/* stride(), get_stride() and GetStride() are all named after _stride, stride_ and m_Stride. */
static bool is_named_after(const char *getter, const char *field)
{
    static const char *const verbs[] = {"", "get", "is", "has"};
    const char *getter_letters = letters_of(getter), *field_letters = letters_of(field);
    const bool marked = field[0] == 'm' && (field[1] == '_' || field[1] != plg_lower(field[1]));
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
        if (is_after_prefix(getter_letters, verbs[i], field_letters + marked)) {
            return true;
        }
    }
    return false;
}

static bool has_field_for(Dwarf_Die *type, const char *getter)
{
    Dwarf_Die die;
    for (bool more = plg_die_child(type, &die); more; more = plg_die_next(&die)) {
        const char *name = plg_die_is_field(&die) ? dwarf_diename(&die) : NULL;
        if (name && !plg_die_is_public(&die, type) && is_named_after(getter, name)) {
            return true;
        }
    }
    return false;
}

static struct name_in_class *find_name(const struct class_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        struct name_in_class *entry = &names->items[i];
        if (strcmp(entry->getter.name, name) == 0) {
            return entry;
        }
    }
    return NULL;
}

static struct class_names names_in(const struct plg_job *job, Dwarf_Die type, int depth);

/* Adds the names of a base class. A name that two bases have is ambiguous, so it is not a
 * getter. */
static void inherit(const struct plg_job *job, struct class_names *names, Dwarf_Die base,
                    bool is_public, int depth)
{
    if (!plg_tag_is_describable(plg_die_to_type(&base))) {
        return;
    }
    const struct plg_dwarf_entry *entry = plg_index_find(job, &base);
    if (entry && entry->name && dwarf_hasattr(&base, DW_AT_declaration)) {
        const struct plg_dwarf_entry *definition = plg_index_definition(job, entry);
        base = definition ? definition->die : base;
    }
    const bool is_offered = is_public && !(entry && plg_entry_in_std(entry));
    const struct class_names inherited = names_in(job, base, depth + 1);
    for (size_t i = 0; i < inherited.count; i++) {
        struct name_in_class *name = &inherited.items[i];
        struct name_in_class *same = find_name(names, name->getter.name);
        name->is_getter &= is_offered;
        if (same) {
            same->is_getter = false;
        } else {
            *PLG_APPEND(names) = *name;
        }
    }
    free(inherited.items);
}

static struct class_names names_in(const struct plg_job *job, Dwarf_Die type, int depth)
{
    if (depth > PLG_MAX_NESTING) {
        plg_die_damaged();
    }
    struct class_names inherited = {0}, own = {0}, all = {0};
    Dwarf_Die die;
    for (bool more = plg_die_child(&type, &die); more; more = plg_die_next(&die)) {
        const char *name = dwarf_diename(&die);
        if (dwarf_tag(&die) == DW_TAG_inheritance) {
            inherit(job, &inherited, die, plg_die_is_public(&die, &type), depth);
        } else if (name && is_identifier(name)) {
            struct name_in_class *entry = find_name(&own, name);
            if (!entry) {
                entry = PLG_APPEND(&own);
                *entry = (struct name_in_class){.getter.name = name};
            }
            if (read_getter(&entry->getter, die, &type)) {
                entry->is_getter = true;
                entry->getter.plain = has_field_for(&type, name);
            }
        }
    }
    for (size_t i = 0; i < inherited.count; i++) {
        struct name_in_class *entry = &inherited.items[i];
        if (!find_name(&own, entry->getter.name)) {
            *PLG_APPEND(&all) = *entry;
        }
    }
    for (size_t i = 0; i < own.count; i++) {
        *PLG_APPEND(&all) = own.items[i];
    }
    free(inherited.items);
    free(own.items);
    return all;
}

struct plg_getters plg_list_getters(const struct plg_job *job, Dwarf_Die type)
{
    const struct class_names names = names_in(job, type, 0);
    struct plg_getters getters = {0};
    for (size_t i = 0; i < names.count; i++) {
        struct name_in_class *entry = &names.items[i];
        if (entry->is_getter) {
            *PLG_APPEND(&getters) = entry->getter;
        }
    }
    free(names.items);
    return getters;
}
