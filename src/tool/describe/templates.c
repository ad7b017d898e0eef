#include "tool/describe/templates.h"

#include "tool/base/memory.h"
#include "tool/describe/die.h"
#include "tool/describe/index.h"
#include "tool/describe/job.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <inttypes.h>
#include <string.h>

static void complete(const struct plg_job *job, struct plg_dwarf_entry *entry);

/* Spells the type that `die` has. */
static const char *spell_type(const struct plg_job *job, Dwarf_Die die, int depth)
{
    if (depth > PLG_MAX_NESTING) {
        plg_die_damaged();
    }
    if (!plg_die_follow(&die, DW_AT_type)) {
        return "void";
    }
    const char *name = NULL;
    switch (dwarf_tag(&die)) {
    case DW_TAG_base_type:
        name = dwarf_diename(&die);
        break;
    case DW_TAG_pointer_type:
        return PLG_TEMPORARY_TEXT("%s *", spell_type(job, die, depth + 1));
    case DW_TAG_reference_type:
        return PLG_TEMPORARY_TEXT("%s &", spell_type(job, die, depth + 1));
    case DW_TAG_const_type:
        return PLG_TEMPORARY_TEXT("%s const", spell_type(job, die, depth + 1));
    case DW_TAG_volatile_type:
        return PLG_TEMPORARY_TEXT("%s volatile", spell_type(job, die, depth + 1));
    default: {
        const struct plg_dwarf_entry *entry = plg_index_find(job, &die);
        for (const struct plg_dwarf_entry *part = entry; part; part = part->scope) {
            complete(job, plg_index_find(job, &part->die));
        }
        name = entry ? plg_entry_name(entry) : NULL;
    }
    }
    return name ? name : "?";
}

static const char *spell_value(Dwarf_Die parameter)
{
    Dwarf_Die type = parameter;
    Dwarf_Attribute value;
    Dwarf_Sword number;
    if (plg_die_to_type(&type) != DW_TAG_base_type ||
        dwarf_formsdata(dwarf_attr(&parameter, DW_AT_const_value, &value), &number) != 0) {
        return "?";
    }
    if (plg_die_number(&type, DW_AT_encoding, 0) == DW_ATE_boolean) {
        return number ? "true" : "false";
    }
    return dwarf_whatform(&value) == DW_FORM_sdata
               ? PLG_TEMPORARY_TEXT("%" PRId64, number)
               : PLG_TEMPORARY_TEXT("%" PRIu64, plg_die_number(&parameter, DW_AT_const_value, 0));
}

/* The arguments among the children of `parent`; NULL if it is no template. */
static const char *spell_arguments(const struct plg_job *job, Dwarf_Die *parent, bool in_pack)
{
    const char *list = in_pack ? "" : NULL;
    Dwarf_Die die;
    for (bool more = plg_die_child(parent, &die); more; more = plg_die_next(&die)) {
        const int tag = dwarf_tag(&die);
        const char *argument = NULL;
        if (tag == DW_TAG_template_type_parameter) {
            argument = spell_type(job, die, 0);
        } else if (tag == DW_TAG_template_value_parameter) {
            argument = spell_value(die);
        } else if (tag == DW_TAG_GNU_template_parameter_pack && !in_pack) {
            argument = spell_arguments(job, &die, true);
        } else if (tag == DW_TAG_GNU_template_template_param) {
            argument = "?";
        }
        if (argument) {
            list = PLG_TEMPORARY_TEXT("%s%s%s", list ? list : "",
                                      list && *list && *argument ? ", " : "", argument);
        }
    }
    return list;
}

static void complete(const struct plg_job *job, struct plg_dwarf_entry *entry)
{
    const char *name = entry->name;
    if (!entry->cxx || !name || strchr(name, '<') ||
        !plg_tag_is_describable(dwarf_tag(&entry->die))) {
        return;
    }
    entry->name = "<?>"; /* for an argument that leads back here */
    const char *arguments = spell_arguments(job, &entry->die, false);
    entry->name = arguments ? PLG_TEMPORARY_TEXT("%s<%s>", name, arguments) : name;
}

void plg_complete_template_names(const struct plg_job *job)
{
    for (size_t i = 0; i < job->entries.count; i++) {
        complete(job, job->entries.items[i]);
    }
}
