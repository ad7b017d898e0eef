/* Lists a type's fields or enumerators. Debug information does not tell whether a pointer is valid,
 * or how many objects it points to, so none is followed unless the user says so. */
#include "tool/describe/fields.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/describe/die.h"
#include "tool/describe/getters.h"
#include "tool/describe/index.h"
#include "tool/describe/job.h"
#include "tool/describe/match.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

/* An array of pointers takes a field for each, and lists stop at this length too. */
enum { MAX_ADDRESSES = 64 };

struct member {
    Dwarf_Die die;
    const char *name;
    const char *obstacle; /* why it cannot be logged, or NULL */
    bool inherited;
    bool in_union;
    bool is_getter;
};

struct members PLG_LIST(struct member);

struct field_type {
    bool pointer;  /* it, or each of its elements */
    bool readable; /* such a pointer would be followed: to text, a struct or an enum */
    bool reference;
    bool container;
    unsigned rank;
    Dwarf_Word length;
};

static void note(struct plg_description *type, const char *name, const char *why)
{
    *PLG_APPEND(&type->notes) = PLG_TEMPORARY_TEXT("%s: %s", name, why);
}

static void keep_to_limit(struct plg_description *type, const char *items)
{
    if (type->items.count > PLG_MAX_ITEMS) {
        const char *rest =
            PLG_TEMPORARY_TEXT("the last %zu %s", type->items.count - PLG_MAX_ITEMS, items);
        const char *why = PLG_TEMPORARY_TEXT("a description holds %d", PLG_MAX_ITEMS);
        plg_cli_warn("%s: %s are left out, because %s", type->label, rest, why);
        note(type, rest, why);
        type->items.count = PLG_MAX_ITEMS;
    }
}

/* Code reaches the members of anonymous members and of base classes as the struct's own. */
static void gather(const struct plg_job *job, struct members *members, Dwarf_Die *parent,
                   struct member outer, int depth)
{
    if (depth > PLG_MAX_NESTING) {
        plg_die_damaged();
    }
    outer.in_union |= dwarf_tag(parent) == DW_TAG_union_type;
    struct member member;
    Dwarf_Die die;
    for (bool more = plg_die_child(parent, &die); more; more = plg_die_next(&die)) {
        const bool is_base = dwarf_tag(&die) == DW_TAG_inheritance;
        if (!is_base && !plg_die_is_field(&die)) {
            continue;
        }
        member = outer;
        member.die = die;
        member.name = plg_die_identifier(&die);
        member.inherited |= is_base;
        if (!plg_die_is_public(&die, parent)) {
            member.obstacle = "not public";
        } else if (plg_die_number(&die, DW_AT_virtuality, 0)) {
            member.obstacle = "in a virtual base";
        }
        Dwarf_Die type = die;
        if (!member.name && plg_tag_is_describable(plg_die_to_type(&type))) {
            const struct plg_dwarf_entry *entry = plg_index_find(job, &type);
            if (entry && entry->name && dwarf_hasattr(&type, DW_AT_declaration)) {
                const struct plg_dwarf_entry *definition = plg_index_definition(job, entry);
                member.name = definition ? NULL : entry->name;
                member.obstacle =
                    definition ? member.obstacle : "a base that is only declared here";
                type = definition ? definition->die : type;
            }
            gather(job, members, &type, member, depth + 1);
        }
        if (member.name && !plg_die_is_internal(&die, member.name)) {
            *PLG_APPEND(members) = member;
        }
    }
}

static struct member *other_named(const struct members *members, const char *name,
                                  const struct member *except)
{
    for (size_t i = 0; i < members->count; i++) {
        struct member *member = &members->items[i];
        if (member != except && strcmp(member->name, name) == 0) {
            return member;
        }
    }
    return NULL;
}

static bool is_character(Dwarf_Die *base_type)
{
    const char *name = dwarf_diename(base_type);
    return name && plg_is_among(plg_slice_of(name), "char wchar_t char8_t char16_t char32_t");
}

static struct field_type classify(const struct plg_job *job, Dwarf_Die die, int depth)
{
    struct field_type type = {0};
    int tag = plg_die_to_type(&die);
    for (int step = 0;; step++, tag = plg_die_to_type(&die)) {
        Dwarf_Word length;
        if (step + depth > PLG_MAX_NESTING) {
            plg_die_damaged();
        } else if (tag == DW_TAG_array_type) {
            type.rank += plg_die_rank(&die, &length);
            type.length = step == 0 ? length : type.length;
        } else if (plg_die_to_elements(job, &die)) {
            type.container = true;
        } else {
            break;
        }
    }
    type.reference = tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type;
    type.pointer = tag == DW_TAG_pointer_type;
    if (type.pointer) {
        tag = plg_die_to_type(&die);
        type.readable =
            plg_tag_is_describable(tag) || (tag == DW_TAG_base_type && is_character(&die));
    } else if (plg_tag_is_describable(tag)) {
        const struct plg_dies parts = plg_die_parts(job, &die);
        for (size_t i = 0; i < parts.count; i++) {
            type.container = true;
            type.readable |= classify(job, parts.items[i], depth + 1).readable;
        }
        free(parts.items);
    }
    return type;
}

static bool can_count(const struct member *count)
{
    if (!count || count->obstacle || count->in_union || count->is_getter) {
        return false;
    }
    Dwarf_Die die = count->die;
    if (dwarf_hasattr(&die, DW_AT_bit_size) || plg_die_to_type(&die) != DW_TAG_base_type) {
        return false;
    }
    const Dwarf_Word encoding = plg_die_number(&die, DW_AT_encoding, 0);
    return encoding == DW_ATE_signed || encoding == DW_ATE_unsigned ||
           encoding == DW_ATE_signed_char || encoding == DW_ATE_unsigned_char;
}

static bool points_to_const_object(Dwarf_Die die, const struct field_type *kind)
{
    if (!kind->readable || plg_die_to_type(&die) != DW_TAG_pointer_type) {
        return false;
    }
    Dwarf_Die target = die;
    if (plg_die_to_type(&target) == DW_TAG_enumeration_type) {
        return false;
    }
    /* That has shown the chain of typedefs and qualifiers to have an end. */
    while (plg_die_follow(&die, DW_AT_type) && plg_tag_is_transparent(dwarf_tag(&die))) {
        if (dwarf_tag(&die) == DW_TAG_const_type) {
            return true;
        }
    }
    return false;
}

/* The --follow that applies to a member. Nothing tells which member of a union is the live one. */
static const struct plg_pattern *permission(struct plg_job *job, const struct plg_description *type,
                                            const struct members *members,
                                            const struct member *member,
                                            const struct field_type *kind)
{
    struct plg_pattern *follow = plg_match(&job->follow, type, member->name);
    if (!follow && job->follow_const && points_to_const_object(member->die, kind)) {
        follow = PLG_TEMPORARY(sizeof *follow);
    }
    if (!follow || member->in_union) {
        return NULL;
    }
    Dwarf_Die die = member->die;
    const int tag = plg_die_to_type(&die);
    const int inner =
        tag == DW_TAG_pointer_type || tag == DW_TAG_array_type ? plg_die_to_type(&die) : 0;
    if (follow->count ? !inner || inner == DW_TAG_subroutine_type : !kind->readable) {
        return NULL;
    }
    if (follow->count && !can_count(other_named(members, follow->count, member))) {
        plg_cli_die("--follow: %s has no field %s that can be a count: a public integer that is "
                    "not a bit-field or in a union",
                    type->label, follow->count);
    }
    follow->used = true;
    return follow;
}

static const char *obstacle_of(const struct field_type *kind, const struct plg_pattern *follow)
{
    if (kind->reference) {
        return "a reference";
    }
    if (kind->rank > 0 && !kind->container && kind->length == 0 && !(follow && follow->count)) {
        return "an array of unknown length (see --follow)";
    }
    if (kind->readable && !follow &&
        (kind->container || kind->rank > 1 || kind->length > MAX_ADDRESSES)) {
        return "holds pointers that may not be safe to read (see --follow)";
    }
    return NULL;
}

/* PARAMLOG_OPTIONAL reads a field's bytes, so it needs a field with an address and a size. */
static bool can_be_optional(const struct member *member, const struct field_type *kind)
{
    Dwarf_Die die = member->die;
    return !member->is_getter && !dwarf_hasattr(&die, DW_AT_bit_size) && !kind->container &&
           (kind->rank == 0 || kind->length > 0);
}

static void add_item(struct plg_words *items, bool optional, char *item)
{
    *PLG_APPEND(items) = optional ? PLG_TEMPORARY_TEXT("PARAMLOG_OPTIONAL(%s)", item) : item;
}

static void add_items(struct plg_words *items, const char *name, const struct field_type *kind,
                      const struct plg_pattern *follow, bool optional)
{
    if (follow && follow->count) {
        add_item(items, optional,
                 PLG_TEMPORARY_TEXT("PARAMLOG_ARRAY(%s, %s)", name, follow->count));
    } else if (follow || !kind->readable) {
        add_item(items, optional, PLG_TEMPORARY_TEXT("%s", name));
    } else if (kind->rank == 0) {
        add_item(items, optional, PLG_TEMPORARY_TEXT("PARAMLOG_ADDRESS(%s)", name));
    } else {
        for (unsigned i = 0; i < kind->length; i++) {
            add_item(items, optional,
                     PLG_TEMPORARY_TEXT("PARAMLOG_NAMED(\"%s.%u\", PARAMLOG_ADDRESS(%s[%u]))", name,
                                        i, name, i));
        }
    }
}

/* Returns whether logging the member may read through a pointer. */
static bool add_member(struct plg_job *job, plg_reacher *reach, struct plg_description *type,
                       const struct members *members, const struct member *member)
{
    const struct field_type kind = classify(job, member->die, 0);
    const struct plg_pattern *follow = permission(job, type, members, member, &kind);
    const char *obstacle = obstacle_of(&kind, follow);
    const char *field = PLG_TEMPORARY_TEXT(member->is_getter ? "%s()" : "%s", member->name);
    const struct plg_route route = {
        .lvalue =
            member->is_getter ? NULL : PLG_TEMPORARY_TEXT("((%s *)0)->%s", type->spelling, field),
        .label = PLG_TEMPORARY_TEXT("%s.%s", type->label, member->name),
        .owner = type->entry,
        .address = (kind.pointer && !follow) || kind.reference,
    };
    Dwarf_Die die = member->die;
    const bool wanted = !job->only_logged || !route.address;
    const bool inner = wanted && plg_die_follow(&die, DW_AT_type) && reach(job, die, route);
    const bool follows = follow || (inner && !kind.pointer);
    if (!obstacle && follows && member->in_union) {
        obstacle = "in a union, and its own description may follow a pointer";
    }
    if (obstacle) {
        note(type, field, obstacle);
        return false;
    }
    add_items(&type->items, field, &kind, follow, job->omit_zero && can_be_optional(member, &kind));
    return follows || member->is_getter;
}

/* A function that is not plainly a getter may be slow, or fail, so the user has to ask for it. */
static void add_getters(struct plg_job *job, const struct plg_description *type,
                        struct members *members)
{
    const struct plg_getters getters = plg_list_getters(job, type->entry->die);
    for (size_t i = 0; i < getters.count; i++) {
        const struct plg_getter *getter = &getters.items[i];
        struct plg_pattern *call = plg_match(&job->call, type, getter->name);
        if (call) {
            call->used = true;
        }
        *PLG_APPEND(members) = (struct member){
            .die = getter->result,
            .name = getter->name,
            .is_getter = true,
            .obstacle = getter->plain || call
                            ? NULL
                            : "a function that may do more than get a field (see --call)"};
    }
    free(getters.items);
}

void plg_list_fields(struct plg_job *job, struct plg_description *type, plg_reacher *reach)
{
    struct members members = {0};
    Dwarf_Die die = type->entry->die;
    gather(job, &members, &die, (struct member){0}, 0);
    if (type->entry->cxx && dwarf_tag(&die) != DW_TAG_union_type) {
        add_getters(job, type, &members);
    }
    bool follows = false;
    for (size_t i = 0; i < members.count; i++) {
        const struct member *member = &members.items[i];
        struct plg_pattern *skip = plg_match(&job->skip, type, member->name);
        if (skip) {
            skip->used = true;
            note(type, member->name, "--skip");
        } else if (member->obstacle) {
            note(type, member->name, member->obstacle);
        } else if (member->inherited && other_named(&members, member->name, member)) {
            note(type, member->name, "inherited, and another member has its name");
        } else {
            follows |= add_member(job, reach, type, &members, member);
        }
    }
    free(members.items);
    type->follows = follows || type->items.count == 0;
    keep_to_limit(type, "fields");
}

/* A value prints as its first name. `values` has those of the `count` enumerators that are kept. */
static bool is_alias(const Dwarf_Word *values, size_t count, Dwarf_Word value)
{
    for (size_t i = 0; i < count && i < PLG_MAX_ITEMS; i++) {
        if (values[i] == value) {
            return true;
        }
    }
    return false;
}

/* Whether at least three values are single bits, over twice as many as the others but 0, and they
 * do not just count to 4. A wrong answer changes only how a value with no name prints. */
static bool are_bits(const Dwarf_Word *values, size_t count, int bytes)
{
    const Dwarf_Word mask =
        bytes > 0 && bytes < 8 ? ((Dwarf_Word)1 << 8 * bytes) - 1 : ~(Dwarf_Word)0;
    size_t bits = 0, others = 0;
    Dwarf_Word highest = 0;
    for (size_t i = 0; i < count && i < PLG_MAX_ITEMS; i++) {
        const Dwarf_Word value = values[i] & mask;
        if (value & (value - 1)) {
            others++;
        } else if (value) {
            bits++;
            highest = value > highest ? value : highest;
        }
    }
    return bits >= 3 && bits > 2 * others && highest > bits + others;
}

void plg_list_enumerators(struct plg_description *type)
{
    Dwarf_Die die = type->entry->die;
    const char *prefix = plg_entry_prefix(type->entry);
    if (dwarf_hasattr(&die, DW_AT_enum_class)) {
        const char *name = plg_entry_name(type->entry);
        prefix = name ? PLG_TEMPORARY_TEXT("%s::", name) : NULL;
    }
    if (!prefix) {
        return;
    }
    Dwarf_Word values[PLG_MAX_ITEMS];
    Dwarf_Die child;
    for (bool more = plg_die_child(&die, &child); more; more = plg_die_next(&child)) {
        const char *name = plg_die_identifier(&child);
        if (!name) {
            plg_die_damaged();
        }
        const size_t count = type->items.count;
        const Dwarf_Word number = plg_die_number(&child, DW_AT_const_value, count);
        if (is_alias(values, count, number)) {
            continue;
        }
        if (count < PLG_MAX_ITEMS) {
            values[count] = number;
        }
        const char *value = strchr(prefix, ',') ? PLG_TEMPORARY_TEXT("(%s%s)", prefix, name)
                                                : PLG_TEMPORARY_TEXT("%s%s", prefix, name);
        *PLG_APPEND(&type->items) =
            *prefix ? PLG_TEMPORARY_TEXT("PARAMLOG_NAMED(\"%s\", %s)", name, value)
                    : PLG_TEMPORARY_TEXT("%s", name);
    }
    type->of_bits = are_bits(values, type->items.count, dwarf_bytesize(&die));
    keep_to_limit(type, "enumerators");
}
