/* The types and functions of a file, with their scopes, which a DIE alone does not tell. */
#include "tool/describe/index.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/describe/die.h"
#include "tool/describe/job.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

struct unit {
    bool cxx;
    bool selected;
    bool marks_access; /* of nested types: gcc does, and clang 14 does not */
};

static void index_children(struct plg_job *job, const struct unit *unit, Dwarf_Die *parent,
                           const struct plg_dwarf_entry *scope, int depth)
{
    if (depth > PLG_MAX_NESTING) {
        plg_die_damaged();
    }
    Dwarf_Die die;
    for (bool more = plg_die_child(parent, &die); more; more = plg_die_next(&die)) {
        const int tag = dwarf_tag(&die);
        const bool is_scope = tag == DW_TAG_namespace || plg_tag_is_describable(tag);
        const bool is_function = tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_name);
        if (!is_scope && !is_function && tag != DW_TAG_typedef) {
            continue;
        }
        const bool marked = unit->marks_access || dwarf_hasattr(&die, DW_AT_accessibility);
        struct plg_dwarf_entry *entry = PLG_TEMPORARY(sizeof *entry);
        *entry = (struct plg_dwarf_entry){
            .die = die,
            .name = dwarf_diename(&die),
            .scope = scope,
            .cxx = unit->cxx,
            .hidden = !is_function && marked && !plg_die_is_public(&die, parent),
            .selected = unit->selected,
        };
        *PLG_APPEND(&job->entries) = entry;
        if (is_scope) {
            index_children(job, unit, &die, unit->cxx ? entry : NULL, depth + 1);
        }
    }
}

void plg_index_unit(struct plg_job *job, Dwarf_Die *unit)
{
    enum { LANG_CXX_17 = 0x2a, LANG_CXX_20 = 0x2b, LANG_C17 = 0x2c, UNSTATED = 0 };
    struct unit traits = {0};
    switch (plg_die_number(unit, DW_AT_language, UNSTATED)) {
    case DW_LANG_C:
    case DW_LANG_C89:
    case DW_LANG_C99:
    case DW_LANG_C11:
    case LANG_C17:
        break;
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
    case LANG_CXX_17:
    case LANG_CXX_20:
    case UNSTATED:
        traits.cxx = true;
        break;
    default:
        return;
    }
    Dwarf_Attribute attribute;
    const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
    const char *source = dwarf_diename(unit);
    traits.marks_access = producer && strncmp(producer, "GNU", 3) == 0;
    traits.selected =
        !job->source ||
        (source && (plg_name_matches(job->source, source) ||
                    plg_name_matches(PLG_TEMPORARY_TEXT("*/%s", job->source), source)));
    index_children(job, &traits, unit, NULL, 0);
}

static int compare_addresses(const void *a, const void *b)
{
    const uintptr_t x = (uintptr_t)(*(struct plg_dwarf_entry *const *)a)->die.addr;
    const uintptr_t y = (uintptr_t)(*(struct plg_dwarf_entry *const *)b)->die.addr;
    return PLG_ORDER(x, y);
}

struct plg_dwarf_entry *plg_index_find(const struct plg_job *job, const Dwarf_Die *die)
{
    const struct plg_dwarf_entry probe = {.die = *die};
    const struct plg_dwarf_entry *key = &probe;
    struct plg_dwarf_entry *const *match =
        bsearch(&key, job->by_address.items, job->by_address.count, sizeof key, compare_addresses);
    return match ? *match : NULL;
}

/* What an attribute refers to. A broken reference is an error only if the walk comes to need it. */
static struct plg_dwarf_entry *referent(const struct plg_job *job, Dwarf_Die die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr(&die, name, &attribute), &die) ? plg_index_find(job, &die)
                                                                       : NULL;
}

void plg_index_finish(struct plg_job *job)
{
    for (size_t i = 0; i < job->entries.count; i++) {
        *PLG_APPEND(&job->by_address) = job->entries.items[i];
    }
    qsort(job->by_address.items, job->by_address.count, sizeof(void *), compare_addresses);
    for (size_t i = 0; i < job->entries.count; i++) {
        struct plg_dwarf_entry *entry = job->entries.items[i];
        /* Scopes come earlier in the file than their contents, so they cannot form a loop. */
        const struct plg_dwarf_entry *declared = referent(job, entry->die, DW_AT_specification);
        if (declared && declared->die.cu == entry->die.cu && declared->die.addr < entry->die.addr) {
            entry->scope = declared->scope;
            entry->hidden = declared->hidden;
        }
        struct plg_dwarf_entry *type =
            dwarf_tag(&entry->die) == DW_TAG_typedef ? referent(job, entry->die, DW_AT_type) : NULL;
        if (type && !type->alias && type->scope == entry->scope && !entry->hidden) {
            type->alias = entry;
        }
    }
}

static int tag_of(const struct plg_dwarf_entry *entry)
{
    Dwarf_Die die = entry->die;
    return dwarf_tag(&die);
}

/* Rejects what is not source code, such as a template's argument "(anonymous namespace)::T". */
static bool is_spellable(const char *name)
{
    if (!*name || strstr(name, "<lambda") || strstr(name, "<unnamed")) {
        return false;
    }
    bool in_arguments = false;
    for (const char *c = name; *c; c++) {
        in_arguments |= *c == '<';
        const bool letter = (*c | 0x20) >= 'a' && (*c | 0x20) <= 'z';
        if (!letter && !(*c & 0x80) && !strchr("0123456789_$", *c) &&
            !(in_arguments && strchr("<>:, *&-[]", *c))) {
            return false;
        }
    }
    return true;
}

const char *plg_entry_prefix(const struct plg_dwarf_entry *entry)
{
    const struct plg_dwarf_entry *scope = entry->scope;
    if (entry->hidden || !scope) {
        return entry->hidden ? NULL : "";
    }
    if (!scope->name && tag_of(scope) == DW_TAG_namespace) {
        return plg_entry_prefix(scope);
    }
    const char *name = plg_entry_name(scope);
    return name ? PLG_TEMPORARY_TEXT("%s::", name) : NULL;
}

const char *plg_entry_name(const struct plg_dwarf_entry *entry)
{
    const char *name = entry->name || !entry->alias ? entry->name : entry->alias->name;
    const char *prefix = name && is_spellable(name) ? plg_entry_prefix(entry) : NULL;
    if (!prefix) {
        return NULL;
    }
    return *prefix ? PLG_TEMPORARY_TEXT("%s%s", prefix, name) : name;
}

const char *plg_entry_keyword(const struct plg_dwarf_entry *entry)
{
    switch (entry->name ? tag_of(entry) : 0) {
    case DW_TAG_structure_type:
        return "struct ";
    case DW_TAG_class_type:
        return "class ";
    case DW_TAG_union_type:
        return "union ";
    case DW_TAG_enumeration_type:
        return "enum ";
    default:
        return "";
    }
}

bool plg_entry_in_std(const struct plg_dwarf_entry *entry)
{
    const struct plg_dwarf_entry *outer = entry;
    while (outer->scope) {
        outer = outer->scope;
    }
    return outer != entry && outer->name &&
           (strcmp(outer->name, "std") == 0 || strcmp(outer->name, "__gnu_cxx") == 0);
}

const struct plg_dwarf_entry *plg_index_definition(const struct plg_job *job,
                                                   const struct plg_dwarf_entry *declaration)
{
    const char *name = declaration->name ? plg_entry_name(declaration) : NULL;
    for (size_t i = 0; name && i < job->entries.count; i++) {
        struct plg_dwarf_entry *entry = job->entries.items[i];
        if (entry->name && strcmp(entry->name, declaration->name) == 0 &&
            plg_tag_is_describable(tag_of(entry)) && dwarf_hasattr(&entry->die, DW_AT_byte_size) &&
            !dwarf_hasattr(&entry->die, DW_AT_declaration)) {
            const char *other = plg_entry_name(entry);
            if (other && strcmp(other, name) == 0) {
                return entry;
            }
        }
    }
    return NULL;
}

static bool is_standard(const struct plg_job *job, const Dwarf_Die *die, const char *templates)
{
    const struct plg_dwarf_entry *entry = plg_index_find(job, die);
    if (!entry || !entry->name || !plg_entry_in_std(entry)) {
        return false;
    }
    struct plg_slice name = plg_slice_of(entry->name);
    return plg_is_among(plg_take_until(&name, '<'), templates);
}

static void add_type_parameters(struct plg_dies *parts, Dwarf_Die *parent, bool in_pack)
{
    Dwarf_Die child;
    for (bool more = plg_die_child(parent, &child); more; more = plg_die_next(&child)) {
        if (dwarf_tag(&child) == DW_TAG_template_type_parameter) {
            *PLG_APPEND(parts) = child;
        } else if (dwarf_tag(&child) == DW_TAG_GNU_template_parameter_pack && !in_pack) {
            add_type_parameters(parts, &child, true);
        }
    }
}

struct plg_dies plg_die_parts(const struct plg_job *job, Dwarf_Die *die)
{
    struct plg_dies parts = {0};
    const bool is_map = is_standard(job, die, "map multimap unordered_map unordered_multimap");
    if (is_map || is_standard(job, die, "pair tuple variant")) {
        add_type_parameters(&parts, die, false);
    }
    parts.count = is_map && parts.count > 2 ? 2 : parts.count;
    return parts;
}

bool plg_die_to_elements(const struct plg_job *job, Dwarf_Die *die)
{
    if (!is_standard(job, die,
                     "vector array optional deque list forward_list set multiset unordered_set "
                     "unordered_multiset")) {
        return false;
    }
    Dwarf_Die child;
    for (bool more = plg_die_child(die, &child); more; more = plg_die_next(&child)) {
        if (dwarf_tag(&child) == DW_TAG_template_type_parameter) {
            *die = child;
            return true;
        }
    }
    return false;
}
