/* Walks from a type to the structs and enums behind it, and decides which get a description. */
#include "tool/describe/reach.h"

#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/describe/die.h"
#include "tool/describe/fields.h"
#include "tool/describe/index.h"
#include "tool/describe/job.h"
#include "tool/describe/match.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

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
    struct plg_pattern *skip = plg_match(&job->skip, type, NULL);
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

/* Each unit repeats the types that it uses. */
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
    /* Until its fields are known, and if it is described elsewhere, a struct may follow any. */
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
        plg_list_enumerators(type);
    } else {
        plg_list_fields(job, type, plg_reach);
    }
    plg_defer_free((void *)type->items.items);
    plg_defer_free((void *)type->notes.items);
    if (type->items.count > 0) {
        *PLG_APPEND(&job->ready) = type;
    }
    return type->follows;
}

/* Updates the route for a step from `type` to the type inside it. False if there is no such step.
 */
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
