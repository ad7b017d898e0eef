#include "tool/describe/types.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/describe/die.h"
#include "tool/describe/getters.h"
#include "tool/describe/index.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* --- The patterns of --follow, --call and --skip. */

static bool matches(const char *glob, const char *type, const char *field)
{
    return type && plg_name_matches(glob, field ? PLG_TEMPORARY_TEXT("%s.%s", type, field) : type);
}

/* Returns the last pattern that matches the type, or its field if `field` is not NULL. */
static struct plg_pattern *find_pattern(const struct plg_patterns *patterns,
                                        const struct plg_description *type, const char *field)
{
    const struct plg_dwarf_entry *alias = type->entry->alias;
    for (size_t i = patterns->count; i-- > 0;) {
        struct plg_pattern *pattern = patterns->items[i];
        if (matches(pattern->glob, type->label, field) ||
            matches(pattern->glob, type->spelling, field) ||
            (alias && matches(pattern->glob, plg_entry_name(alias), field))) {
            return pattern;
        }
    }
    return NULL;
}

/* In GLOB:COUNT, the separating colon follows the last dot. Earlier colons belong to C++ names. */
void plg_add_pattern(struct plg_patterns *patterns, const char *text, bool counted)
{
    struct plg_pattern *pattern = PLG_TEMPORARY(sizeof *pattern);
    char *glob = PLG_TEMPORARY_TEXT("%s", text);
    char *dot = strrchr(glob, '.');
    char *colon = counted && dot ? strchr(dot, ':') : NULL;
    if (colon) {
        *colon = '\0';
        pattern->count = colon + 1;
    }
    pattern->glob = glob;
    *PLG_APPEND(patterns) = pattern;
}

/* --- A description lists a type's fields or enumerators. Debug information does not tell whether
 * a pointer is valid, or how many objects it points to, so none is followed unless the user says
 * so. */

/* An array of pointers is logged as one field for each, up to the length at which lists stop. */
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

/* Collects the members, including those of anonymous members and of base classes, which code
 * accesses as if they were the struct's own. */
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
    /* plg_die_to_type has just shown that the chain of typedefs and qualifiers has an end. */
    while (plg_die_follow(&die, DW_AT_type) && plg_tag_is_transparent(dwarf_tag(&die))) {
        if (dwarf_tag(&die) == DW_TAG_const_type) {
            return true;
        }
    }
    return false;
}

/* Returns the --follow option that applies to a member, or NULL. None applies in a union, since
 * nothing tells which of its members is in use. */
static const struct plg_pattern *follow_option_for(struct plg_job *job,
                                                   const struct plg_description *type,
                                                   const struct members *members,
                                                   const struct member *member,
                                                   const struct field_type *kind)
{
    struct plg_pattern *follow = find_pattern(&job->follow, type, member->name);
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
static bool add_member(struct plg_job *job, struct plg_description *type,
                       const struct members *members, const struct member *member)
{
    const struct field_type kind = classify(job, member->die, 0);
    const struct plg_pattern *follow = follow_option_for(job, type, members, member, &kind);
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
    const bool inner = wanted && plg_die_follow(&die, DW_AT_type) && plg_reach(job, die, route);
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
        struct plg_pattern *call = find_pattern(&job->call, type, getter->name);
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

static void list_fields(struct plg_job *job, struct plg_description *type)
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
        struct plg_pattern *skip = find_pattern(&job->skip, type, member->name);
        if (skip) {
            skip->used = true;
            note(type, member->name, "--skip");
        } else if (member->obstacle) {
            note(type, member->name, member->obstacle);
        } else if (member->inherited && other_named(&members, member->name, member)) {
            note(type, member->name, "inherited, and another member has its name");
        } else {
            follows |= add_member(job, type, &members, member);
        }
    }
    free(members.items);
    type->follows = follows || type->items.count == 0;
    keep_to_limit(type, "fields");
}

/* A value prints as its first name, so later names are left out. `values` holds the values of the
 * `count` enumerators that have been kept. */
static bool is_alias(const Dwarf_Word *values, size_t count, Dwarf_Word value)
{
    for (size_t i = 0; i < count && i < PLG_MAX_ITEMS; i++) {
        if (values[i] == value) {
            return true;
        }
    }
    return false;
}

/* Guesses whether an enum is a set of flags: at least three values are single bits, these are over
 * twice as many as the other nonzero values, and they do not just count to 4. A wrong answer
 * changes only how a value with no name prints. */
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

static void list_enumerators(struct plg_description *type)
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
    Dwarf_Word values[PLG_MAX_ITEMS] = {0};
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

/* --- The walk from a type to the structs and enums that it uses decides which get a description.
 */

static bool is_in_source_file(const struct plg_dwarf_entry *entry)
{
    static const char *const endings[] = {"*.[cC]", "*.cc", "*.cpp", "*.cxx"};
    Dwarf_Die die = entry->die;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        if (plg_name_matches(endings[i], plg_die_file(&die))) {
            return true;
        }
    }
    return false;
}

/* A type that the user's code cannot see would make a header that does not compile. */
static bool is_wanted(struct plg_job *job, const struct plg_description *type,
                      const struct plg_route *route)
{
    const struct plg_dwarf_entry *entry = type->entry;
    const struct plg_dwarf_entry *named = entry->name || !entry->alias ? entry : entry->alias;
    struct plg_pattern *skip = find_pattern(&job->skip, type, NULL);
    if (skip) {
        skip->used = true;
        return false;
    }
    if (strncmp(type->label, "paramlog_", strlen("paramlog_")) == 0 || plg_entry_in_std(entry)) {
        return false;
    }
    Dwarf_Die die = entry->die;
    if (!route->named && named->name && plg_die_is_internal(&die, named->name)) {
        return false;
    }
    return !route->address || !route->owner || is_in_source_file(route->owner) ||
           !is_in_source_file(entry);
}

static const char *place_of(Dwarf_Die die)
{
    Dwarf_Die unit;
    const char *source = dwarf_diecu(&die, &unit, NULL, NULL) ? dwarf_diename(&unit) : NULL;
    return PLG_TEMPORARY_TEXT("%s:%u (source %s)", plg_die_file(&die),
                              (unsigned)plg_die_number(&die, DW_AT_decl_line, 0),
                              source ? source : "unknown");
}

/* Finds an existing description of the type, since each compilation unit repeats the types that it
 * uses. */
static const struct plg_description *earlier(const struct plg_job *job,
                                             const struct plg_description *type)
{
    for (size_t i = 0; i < job->seen.count; i++) {
        const struct plg_description *other = job->seen.items[i];
        if (other->entry == type->entry) {
            return other;
        }
        if (strcmp(other->spelling, type->spelling) == 0) {
            Dwarf_Die a = other->entry->die;
            Dwarf_Die b = type->entry->die;
            if (!plg_die_same_layout(&a, &b)) {
                plg_cli_die("%s has different definitions. Choose one with --source, or give one "
                            "object file:\n  %s\n  %s",
                            type->spelling, place_of(a), place_of(b));
            }
            return other;
        }
    }
    return NULL;
}

static void warn_undefined(struct plg_job *job, const char *name)
{
    for (size_t i = 0; name && i < job->undefined.count; i++) {
        if (strcmp(job->undefined.items[i], name) == 0) {
            return;
        }
    }
    if (name) {
        *PLG_APPEND(&job->undefined) = PLG_TEMPORARY_TEXT("%s", name);
        plg_cli_warn("%s is only declared here, so it is not described. " PLG_DEFINITION_ADVICE,
                     name);
    }
}

/* What a C unit only declares is opaque to that code, but C++ compilers also leave out definitions
 * that they expect another unit to have. */
static const struct plg_dwarf_entry *definition_of(struct plg_job *job, Dwarf_Die *die,
                                                   const struct plg_route *route)
{
    const struct plg_dwarf_entry *entry = plg_index_find(job, die);
    if (!entry || !dwarf_hasattr(die, DW_AT_declaration)) {
        return entry;
    }
    const struct plg_dwarf_entry *definition =
        entry->cxx || !route->address ? plg_index_definition(job, entry) : NULL;
    const bool expected = route->owner ? !route->address : entry->cxx && route->address;
    if (!definition && expected && !plg_entry_in_std(entry)) {
        warn_undefined(job, plg_entry_name(entry));
    }
    return definition;
}

static bool name_type(struct plg_description *type, const struct plg_route *route)
{
    const char *name = plg_entry_name(type->entry);
    if (name) {
        type->label = name;
        type->spelling = PLG_TEMPORARY_TEXT("%s%s", plg_entry_keyword(type->entry), name);
    } else if (route->lvalue) {
        type->label = route->label;
        type->spelling = route->lvalue;
    } else {
        return false;
    }
    /* The brackets also keep a template's commas from splitting the macro's arguments. */
    if (!name || strchr(name, ',')) {
        type->spelling = PLG_TEMPORARY_TEXT("__typeof__(%s)", type->spelling);
    }
    return true;
}

static bool describe_type(struct plg_job *job, Dwarf_Die *die, const struct plg_route *route)
{
    const bool is_enum = dwarf_tag(die) == DW_TAG_enumeration_type;
    /* A struct is assumed to follow pointers until its fields are known, and also if it is
     * described elsewhere. */
    struct plg_description draft = {.entry = definition_of(job, die, route), .follows = !is_enum};
    if (!draft.entry || !name_type(&draft, route) || !is_wanted(job, &draft, route)) {
        return draft.follows;
    }
    const struct plg_description *known = earlier(job, &draft);
    if (known) {
        return known->follows;
    }
    if (job->seen.count == PLG_MAX_TYPES) {
        plg_cli_die("more than %d types are reached, which is all that a source file can describe: "
                    "ask for fewer, or cut some off with --skip",
                    PLG_MAX_TYPES);
    }
    struct plg_description *type = PLG_TEMPORARY(sizeof *type);
    *type = draft;
    *PLG_APPEND(&job->seen) = type;
    if (is_enum) {
        list_enumerators(type);
    } else {
        list_fields(job, type);
    }
    plg_defer_free((void *)type->items.items);
    plg_defer_free((void *)type->notes.items);
    if (type->items.count > 0) {
        *PLG_APPEND(&job->ready) = type;
    }
    return type->follows;
}

/* Moves from `type` to the type inside it, and updates the route. Returns false if there is
 * none. */
static bool step_inside(const struct plg_job *job, Dwarf_Die *type, struct plg_route *route)
{
    const int tag = dwarf_tag(type);
    const struct plg_dwarf_entry *entry = tag == DW_TAG_typedef ? plg_index_find(job, type) : NULL;
    const char *name = entry && !plg_entry_in_std(entry) ? plg_entry_name(entry) : NULL;
    Dwarf_Word length;
    if (name) {
        route->lvalue = PLG_TEMPORARY_TEXT("((%s *)0)[0]", name);
        route->label = name;
    } else if (tag == DW_TAG_pointer_type || tag == DW_TAG_array_type) {
        unsigned rank = tag == DW_TAG_array_type ? plg_die_rank(type, &length) : 1;
        for (; route->lvalue && rank > 0; rank--) {
            route->lvalue = PLG_TEMPORARY_TEXT("%s[0]", route->lvalue);
        }
    } else if (tag == DW_TAG_atomic_type || plg_die_to_elements(job, type)) {
        route->lvalue = NULL;
    } else if (!plg_tag_is_transparent(tag) && tag != DW_TAG_reference_type &&
               tag != DW_TAG_rvalue_reference_type) {
        return false;
    }
    return plg_die_follow(type, DW_AT_type);
}

static bool reach_from_step(struct plg_job *job, Dwarf_Die type, struct plg_route route, int step)
{
    bool in_container = false;
    for (; step < PLG_MAX_NESTING; step++) {
        plg_die_follow(&type, DW_AT_signature);
        const bool describable = plg_tag_is_describable(dwarf_tag(&type));
        if (!step_inside(job, &type, &route)) {
            const struct plg_dies parts =
                describable ? plg_die_parts(job, &type) : (struct plg_dies){0};
            for (size_t i = 0; i < parts.count; i++) {
                Dwarf_Die part = parts.items[i];
                route.lvalue = NULL;
                if (plg_die_follow(&part, DW_AT_type)) {
                    reach_from_step(job, part, route, step + 1);
                }
            }
            free(parts.items);
            return (describable && describe_type(job, &type, &route)) || in_container;
        }
        in_container |= describable;
    }
    plg_die_damaged();
}

bool plg_reach(struct plg_job *job, Dwarf_Die type, struct plg_route route)
{
    return reach_from_step(job, type, route, 0);
}

static void reach_type_of(struct plg_job *job, Dwarf_Die die)
{
    if (!dwarf_hasattr(&die, DW_AT_artificial) && plg_die_follow(&die, DW_AT_type)) {
        plg_reach(job, die, (struct plg_route){.address = true});
    }
}

void plg_reach_function(struct plg_job *job, Dwarf_Die function)
{
    reach_type_of(job, function);
    Dwarf_Die die;
    for (bool more = plg_die_child(&function, &die); more; more = plg_die_next(&die)) {
        if (dwarf_tag(&die) == DW_TAG_formal_parameter) {
            reach_type_of(job, die);
        }
    }
}

/* --- The header holds no path or date, so that builds are reproducible. */

enum { COLUMNS = 100 };

/* Replaces the characters of a file's or a template's name that could end the comment. */
static void write_comment_text(const char *text, struct plg_buffer *out)
{
    for (const char *c = text; *c; c++) {
        plg_append(out, (struct plg_slice){(unsigned char)*c < ' ' || *c == '/' ? "?" : c, 1});
    }
}

void plg_write_description(const struct plg_description *type, struct plg_buffer *out)
{
    Dwarf_Die die = type->entry->die;
    const char *file = plg_die_file(&die);
    const char *slash = strrchr(file, '/');
    plg_append_text(out, "\n/* ");
    write_comment_text(type->label, out);
    plg_append_text(out, *file ? ", from " : "");
    write_comment_text(slash ? slash + 1 : file, out);
    plg_append_text(out, type->notes.count ? ". Left out:" : "");
    for (size_t i = 0; i < type->notes.count; i++) {
        plg_append_text(out, "\n *   ");
        write_comment_text(type->notes.items[i], out);
    }
    plg_append_text(out, " */\n");

    const char *form = type->of_bits                                ? "FLAGS"
                       : dwarf_tag(&die) == DW_TAG_enumeration_type ? "ENUM"
                                                                    : "STRUCT";
    const char *head = PLG_TEMPORARY_TEXT("#define PARAMLOG_%s %s", form, type->spelling);
    size_t column = strlen(head);
    plg_append_text(out, head);
    for (size_t i = 0; i < type->items.count; i++) {
        const char *item = type->items.items[i];
        const bool fits = column + strlen(", ") + strlen(item) + strlen(", \\") <= COLUMNS;
        plg_append_text(out, fits ? ", " : ", \\\n    ");
        plg_append_text(out, item);
        column = (fits ? column + strlen(", ") : strlen("    ")) + strlen(item);
    }
    plg_append_text(out, "\n#include <paramlog/describe.h>\n");
}

void plg_write_header(const struct plg_job *job, FILE *out)
{
    fputs("/* Generated by paramlog describe. Include it after the headers that define these types."
          " */\n#pragma once\n#include <paramlog.h>\n",
          out);
    struct plg_buffer text = {0};
    for (size_t i = 0; i < job->ready.count; i++) {
        plg_write_description(job->ready.items[i], &text);
    }
    fwrite(plg_contents(&text).text, 1, text.length, out);
    free(text.text);
}
