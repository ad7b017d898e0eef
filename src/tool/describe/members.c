#include "tool/describe/members.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/describe/die.h"
#include "tool/describe/index.h"
#include "tool/rules/member.h"
#include "tool/rules/rules.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

/* --- Getters. */

struct getter {
    const char *name;
    Dwarf_Die result; /* its DW_AT_type is what the getter returns, without a reference */
    bool plain; /* it is named after a field that is not public, as stride() is after _stride */
};

/* Every member's name counts, since it hides those of the bases. */
struct name_in_class {
    struct getter getter;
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
static bool read_getter(struct getter *getter, Dwarf_Die function, Dwarf_Die *parent)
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

/* --- Members in the terms of the rules. */

struct declaration {
    const struct plg_job *job;
    Dwarf_Die die;  /* its DW_AT_type is the member's type */
    Dwarf_Die item; /* the type that is left without pointers and arrays */
};

/* Moves to the DIE's type as plg_die_to_type does, and notes what it passes on the way. */
static int to_type(Dwarf_Die *die, struct plg_member *member, bool *is_const)
{
    Dwarf_Die passed = *die;
    const int tag = plg_die_to_type(die);
    /* That has shown that the chain of typedefs and qualifiers has an end. */
    while (plg_die_follow(&passed, DW_AT_type) && plg_tag_is_transparent(dwarf_tag(&passed))) {
        const char *name = dwarf_diename(&passed);
        *is_const |= dwarf_tag(&passed) == DW_TAG_const_type;
        member->is_size |= name && plg_is_among(plg_slice_of(name), "size_t ssize_t");
    }
    return tag;
}

static enum plg_item item_of(int tag, Dwarf_Die *type)
{
    if (tag != DW_TAG_base_type) {
        return !tag                             ? PLG_ITEM_VOID
               : tag == DW_TAG_subroutine_type  ? PLG_ITEM_FUNCTION
               : tag == DW_TAG_enumeration_type ? PLG_ITEM_ENUM
               : plg_tag_is_describable(tag)    ? PLG_ITEM_STRUCT
                                                : PLG_ITEM_NUMBER;
    }
    const char *name = dwarf_diename(type);
    if (name && plg_is_among(plg_slice_of(name), "char wchar_t char8_t char16_t char32_t")) {
        return PLG_ITEM_CHARACTER;
    }
    const Dwarf_Word encoding = plg_die_number(type, DW_AT_encoding, 0);
    return encoding == DW_ATE_signed || encoding == DW_ATE_unsigned ||
                   encoding == DW_ATE_signed_char || encoding == DW_ATE_unsigned_char
               ? PLG_ITEM_INTEGER
               : PLG_ITEM_NUMBER;
}

/* The name of a base type goes into source code. */
static const char *name_of_item(const struct plg_job *job, int tag, Dwarf_Die *type)
{
    const struct plg_dwarf_entry *entry =
        plg_tag_is_describable(tag) ? plg_index_find(job, type) : NULL;
    const char *name = tag == DW_TAG_base_type ? dwarf_diename(type) : NULL;
    for (const char *c = name; c && *c; c++) {
        if (!plg_is_word(*c) && *c != ' ') {
            plg_die_damaged();
        }
    }
    return entry ? plg_entry_name(entry) : name;
}

static struct plg_member member_of(const struct plg_job *job, Dwarf_Die die, int depth)
{
    struct declaration *declaration = PLG_TEMPORARY(sizeof *declaration);
    struct plg_member member = {.declaration = declaration,
                                .is_bit_field = dwarf_hasattr(&die, DW_AT_bit_size)};
    *declaration = (struct declaration){.job = job, .die = die};
    int tag = to_type(&die, &member, &member.is_const);
    if (!tag || dwarf_aggregate_size(&die, &member.size) != 0) {
        member.size = 0;
    }
    for (int step = 0;; step++, tag = to_type(&die, &member, &member.is_const)) {
        if (step + depth > PLG_MAX_NESTING) {
            plg_die_damaged();
        } else if (tag == DW_TAG_array_type && !member.pointers) {
            Dwarf_Word length;
            member.rank += plg_die_rank(&die, &length);
            member.length = step == 0 ? length : member.length;
        } else if (tag == DW_TAG_pointer_type) {
            member.pointers++;
            member.is_const = false;
        } else if (tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type) {
            member.is_reference = true;
        } else if (tag && !member.pointers && plg_die_to_elements(job, &die)) {
            member.is_container = true;
        } else {
            break;
        }
    }
    declaration->item = die;
    member.item = tag == DW_TAG_array_type ? PLG_ITEM_OPAQUE : item_of(tag, &die);
    member.item_type = name_of_item(job, tag, &die);
    member.item_size = tag ? plg_die_number(&die, DW_AT_byte_size, 0) : 0;
    /* A pair, a tuple, a variant or a map counts as a container of any pointer that it holds. */
    const struct plg_dies parts = member.item == PLG_ITEM_STRUCT && !member.pointers
                                      ? plg_die_parts(job, &die)
                                      : (struct plg_dies){0};
    for (size_t i = 0; i < parts.count; i++) {
        const struct plg_member part = member_of(job, parts.items[i], depth + 1);
        member.is_container = true;
        if (part.pointers == 1 && (part.item == PLG_ITEM_CHARACTER || part.item >= PLG_ITEM_ENUM)) {
            member.pointers = 1;
            member.item = part.item;
        }
    }
    free(parts.items);
    return member;
}

bool plg_type_of_member(const struct plg_member *member, Dwarf_Die *type)
{
    *type = ((const struct declaration *)member->declaration)->die;
    return plg_die_follow(type, DW_AT_type);
}

/* What holds for all the fields of an anonymous member or a base class. */
struct enclosure {
    const char *obstacle;
    unsigned union_number;
    bool inherited;
    int depth;
};

/* Moves from a class that is only declared to its definition. Returns false if there is none. */
static bool to_definition(const struct plg_job *job, Dwarf_Die *type)
{
    const struct plg_dwarf_entry *entry = plg_index_find(job, type);
    if (entry && entry->name && dwarf_hasattr(type, DW_AT_declaration)) {
        entry = plg_index_definition(job, entry);
        *type = entry ? entry->die : *type;
        return entry != NULL;
    }
    return true;
}

/* The fields of anonymous members and of base classes count, since code accesses them as if they
 * were the struct's own. */
static void add_fields(const struct plg_job *job, struct plg_owner *owner, Dwarf_Die *parent,
                       struct enclosure outer)
{
    if (outer.depth++ > PLG_MAX_NESTING) {
        plg_die_damaged();
    }
    if (dwarf_tag(parent) == DW_TAG_union_type && !outer.union_number) {
        outer.union_number = (unsigned)owner->count + 1;
    }
    Dwarf_Die die;
    for (bool more = plg_die_child(parent, &die); more; more = plg_die_next(&die)) {
        const bool is_base = dwarf_tag(&die) == DW_TAG_inheritance;
        if (!is_base && !plg_die_is_field(&die)) {
            continue;
        }
        struct enclosure inner = outer;
        const char *name = plg_die_identifier(&die);
        inner.inherited |= is_base;
        if (!plg_die_is_public(&die, parent)) {
            inner.obstacle = "not public";
        } else if (plg_die_number(&die, DW_AT_virtuality, 0)) {
            inner.obstacle = "in a virtual base";
        }
        Dwarf_Die type = die;
        if (!name && plg_tag_is_describable(plg_die_to_type(&type))) {
            if (!to_definition(job, &type)) {
                name = dwarf_diename(&type);
                inner.obstacle = "a base that is only declared here";
            }
            add_fields(job, owner, &type, inner);
        }
        if (name && !plg_die_is_internal(&die, name)) {
            struct plg_member member = member_of(job, die, 0);
            member.name = name;
            member.obstacle =
                inner.obstacle || !member.is_reference ? inner.obstacle : "a reference";
            member.union_number = inner.union_number;
            member.is_inherited = inner.inherited;
            *PLG_APPEND(owner) = member;
        }
    }
}

static void add_getters(const struct plg_job *job, struct plg_owner *owner, Dwarf_Die type)
{
    const struct class_names names = names_in(job, type, 0);
    for (size_t i = 0; i < names.count; i++) {
        const struct getter *getter = &names.items[i].getter;
        if (names.items[i].is_getter) {
            struct plg_member member = member_of(job, getter->result, 0);
            member.name = getter->name;
            member.expression = PLG_TEMPORARY_TEXT("%s()", getter->name);
            member.is_getter = true;
            member.is_unvouched_getter = !getter->plain;
            member.obstacle = member.is_reference ? "a reference" : NULL;
            *PLG_APPEND(owner) = member;
        }
    }
    free(names.items);
}

static void mark_hidden_fields(struct plg_owner *owner)
{
    for (size_t i = 0; i < owner->count; i++) {
        struct plg_member *member = &owner->items[i];
        for (size_t k = 0; k < owner->count && member->is_inherited && !member->obstacle; k++) {
            if (k != i && strcmp(owner->items[k].name, member->name) == 0) {
                member->obstacle = "inherited, and another member has its name";
            }
        }
    }
}

static void add_parameters(const struct plg_job *job, struct plg_owner *owner, Dwarf_Die function)
{
    Dwarf_Die die;
    for (bool more = plg_die_child(&function, &die); more; more = plg_die_next(&die)) {
        if (dwarf_tag(&die) == DW_TAG_formal_parameter && !dwarf_hasattr(&die, DW_AT_artificial)) {
            const char *name = plg_die_identifier(&die);
            struct plg_member member = member_of(job, die, 0);
            member.name = name ? name : "";
            *PLG_APPEND(owner) = member;
        }
    }
    if (dwarf_hasattr(&function, DW_AT_type)) {
        struct plg_member result = member_of(job, function, 0);
        result.name = "result";
        result.is_result = true;
        *PLG_APPEND(owner) = result;
    }
}

static bool find_inside(const struct plg_member *outer, const char *name, struct plg_member *found)
{
    const struct declaration *declaration = outer->declaration;
    struct plg_owner inner = {0};
    Dwarf_Die type = declaration->item;
    if (outer->item == PLG_ITEM_STRUCT && !outer->is_container &&
        to_definition(declaration->job, &type)) {
        plg_add_members(declaration->job, type, &inner);
    }
    for (size_t i = 0; i < inner.count; i++) {
        if (strcmp(inner.items[i].name, name) == 0) {
            *found = inner.items[i];
            return true;
        }
    }
    return false;
}

void plg_add_members(const struct plg_job *job, Dwarf_Die die, struct plg_owner *owner)
{
    owner->find_inside = find_inside;
    owner->is_function = dwarf_tag(&die) == DW_TAG_subprogram;
    if (owner->is_function) {
        add_parameters(job, owner, die);
    } else {
        add_fields(job, owner, &die, (struct enclosure){0});
        if (dwarf_tag(&die) != DW_TAG_union_type) {
            add_getters(job, owner, die);
        }
        mark_hidden_fields(owner);
    }
    plg_defer_free(owner->items);
}

/* --- A class's own text. */

void plg_find_own_texts(struct plg_job *job)
{
    for (size_t i = 0; i < job->entries.count; i++) {
        struct plg_dwarf_entry *entry = job->entries.items[i];
        if (dwarf_tag(&entry->die) != DW_TAG_subprogram || !entry->name ||
            !plg_is_among(plg_slice_of(entry->name), "to_string operator<<")) {
            continue;
        }
        struct plg_owner function = {0};
        plg_add_members(job, entry->die, &function);
        const size_t count = function.count - (dwarf_hasattr(&entry->die, DW_AT_type) ? 1 : 0);
        const char *name = NULL;
        if (*entry->name == 't' && count == 0) {
            name = entry->scope ? plg_entry_name(entry->scope) : NULL;
        } else if (count == (*entry->name == 't' ? 1U : 2U)) {
            name = function.items[count - 1].item_type;
        }
        if (name) {
            *PLG_APPEND(&job->printable) =
                PLG_TEMPORARY_TEXT("%.*s", (int)strcspn(name, "<"), name);
        }
    }
}

static bool has_own_text(const struct plg_job *job, Dwarf_Die type, int depth)
{
    const struct plg_dwarf_entry *entry = plg_index_find(job, &type);
    bool found = entry && entry->cxx && plg_is_among_types(&job->printable, plg_entry_name(entry));
    Dwarf_Die die;
    for (bool more = depth < PLG_MAX_NESTING && plg_die_child(&type, &die); more && !found;
         more = plg_die_next(&die)) {
        Dwarf_Die base = die;
        found = dwarf_tag(&die) == DW_TAG_inheritance && plg_die_is_public(&die, &type) &&
                plg_die_to_type(&base) && has_own_text(job, base, depth + 1);
    }
    return found;
}

bool plg_has_own_text(const struct plg_job *job, Dwarf_Die type)
{
    return has_own_text(job, type, 0);
}
