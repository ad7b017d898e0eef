#include "tool/describe/index.h"

#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/describe/die.h"
#include "tool/rules/rules.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* --- The index records each entry's scope, which a DIE alone does not tell. */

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

static void index_unit(struct plg_job *job, Dwarf_Die *unit)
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

/* Returns the entry that an attribute refers to, or NULL. A broken reference is reported only if
 * the walk over the types needs it later. */
static struct plg_dwarf_entry *referenced_entry(const struct plg_job *job, Dwarf_Die die,
                                                unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr(&die, name, &attribute), &die) ? plg_index_find(job, &die)
                                                                       : NULL;
}

static void index_finish(struct plg_job *job)
{
    for (size_t i = 0; i < job->entries.count; i++) {
        *PLG_APPEND(&job->by_address) = job->entries.items[i];
    }
    qsort(job->by_address.items, job->by_address.count, sizeof(void *), compare_addresses);
    for (size_t i = 0; i < job->entries.count; i++) {
        struct plg_dwarf_entry *entry = job->entries.items[i];
        /* Scopes come earlier in the file than their contents, so they cannot form a loop. */
        const struct plg_dwarf_entry *declared =
            referenced_entry(job, entry->die, DW_AT_specification);
        if (declared && declared->die.cu == entry->die.cu && declared->die.addr < entry->die.addr) {
            entry->scope = declared->scope;
            entry->hidden = declared->hidden;
        }
        struct plg_dwarf_entry *type = dwarf_tag(&entry->die) == DW_TAG_typedef
                                           ? referenced_entry(job, entry->die, DW_AT_type)
                                           : NULL;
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

/* --- With -gsimple-template-names, clang calls box<int, 2> just box. This part puts the arguments
 * back. */

static void complete_name(const struct plg_job *job, struct plg_dwarf_entry *entry);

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
            complete_name(job, plg_index_find(job, &part->die));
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

/* Spells the template arguments among the children of `parent`. Returns NULL if it is not a
 * template. */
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

static void complete_name(const struct plg_job *job, struct plg_dwarf_entry *entry)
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

/* This needs the finished index. An argument that cannot be spelled becomes `?`, and the type is
 * then treated as unnamed. */
static void complete_template_names(const struct plg_job *job)
{
    for (size_t i = 0; i < job->entries.count; i++) {
        complete_name(job, job->entries.items[i]);
    }
}

/* --- libdwfl opens the file. It applies an object file's relocations, opens each member of an
 * archive, and finds separate debug files. */

static Dwfl *session;

static bool is_cut_short(Elf *elf)
{
    GElf_Ehdr header;
    size_t sections;
    return !gelf_getehdr(elf, &header) || elf_getshdrnum(elf, &sections) != 0 ||
           (header.e_shoff != 0 && sections == 0);
}

/* libdwfl's own errors do not tell these cases apart. */
static void check_file(const char *path)
{
    struct plg_file_status facts = {0};
    /* Opening a pipe would wait for its writer. */
    const bool found = plg_tool_stat(path, &facts);
    const int file = found && facts.regular ? plg_tool_open_input(path) : -1;
    if (!found || (facts.regular && file < 0)) {
        plg_cli_die("cannot open %s: %s", path, strerror(errno));
    }
    if (!facts.regular) {
        plg_cli_die("%s is not a regular file: give an object file, a library or a program", path);
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    const Elf_Kind kind = elf_kind(elf);
    const bool damaged = !elf || (kind == ELF_K_ELF && is_cut_short(elf));
    elf_end(elf);
    plg_tool_close_input(file);
    if (damaged) {
        plg_cli_die("%s is cut short or damaged: build or copy it again", path);
    }
    if (kind == ELF_K_NONE) {
        plg_cli_die("%s is not an ELF object file, archive, library or program. To describe a "
                    "source file or a header, compile it first, without -flto:\n"
                    "  cc -g -fno-eliminate-unused-debug-types -c -x c FILE -o types.o",
                    path);
    }
}

static void index_units(struct plg_job *job, Dwarf *dwarf)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die top;
    Dwarf_Die split;
    uint8_t kind;
    int result;
    while ((result = dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &top, &split)) == 0) {
        if (kind == DW_UT_skeleton && !split.addr) {
            plg_cli_die("cannot read a .dwo file that %s refers to: compile without -gsplit-dwarf",
                        job->path);
        }
        if (!top.addr) {
            plg_die_damaged();
        }
        index_unit(job, kind == DW_UT_skeleton ? &split : &top);
    }
    if (result < 0) {
        plg_die_damaged();
    }
}

static Elf_Scn *debug_section(Dwfl_Module *module)
{
    Dwarf_Addr bias;
    size_t names;
    Elf *elf = dwfl_module_getelf(module, &bias);
    if (!elf || elf_getshdrstrndx(elf, &names) != 0) {
        return NULL;
    }
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, ".debug_info") == 0) {
            return section;
        }
    }
    return NULL;
}

/* libdw reads sections compressed with zstd from release 0.189 on, if it was built with that. */
static bool is_zstd(Elf_Scn *section)
{
    enum { COMPRESSED_BY_ZSTD = 2 };
    GElf_Chdr header;
    return gelf_getchdr(section, &header) && header.ch_type == COMPRESSED_BY_ZSTD;
}

static int index_module(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr start,
                        void *job)
{
    (void)user, (void)start;
    Dwarf_Addr bias;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    if (!dwarf) {
        const char *cause = dwfl_errmsg(-1);
        Elf_Scn *section = debug_section(module);
        if (section && is_zstd(section)) {
            plg_cli_die(
                "the debug information of %s is compressed with zstd, which this libdw (%s) "
                "cannot read. Compile with -gz=zlib, or unpack a copy:\n"
                "  objcopy --decompress-debug-sections FILE COPY",
                name, dwfl_version(session));
        }
        if (section) {
            plg_cli_die("the debug information of %s is damaged (%s): build it again", name, cause);
        }
        return DWARF_CB_OK;
    }
    index_units(job, dwarf);
    /* The dwz tool moves debug information that several files share into a separate file. */
    if (dwarf_getalt(dwarf)) {
        index_units(job, dwarf_getalt(dwarf));
    }
    return DWARF_CB_OK;
}

void plg_debug_open(struct plg_job *job)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    check_file(job->path);
    session = dwfl_begin(&callbacks);
    if (!session || !dwfl_report_offline(session, job->path, job->path, -1) ||
        dwfl_report_end(session, NULL, NULL) != 0 ||
        dwfl_getmodules(session, index_module, job, 0) != 0) {
        plg_cli_die("cannot read %s (%s): build it again, or give one of its object files",
                    job->path, dwfl_errmsg(-1));
    }
    if (job->entries.count == 0) {
        plg_cli_die("%s has no debug information for C or C++ types. Compile it with -g (not -g1 "
                    "or -fdebug-types-section) and do not "
                    "strip it, or compile the header that has the types:\n"
                    "  cc -g -fno-eliminate-unused-debug-types -c -x c HEADER -o types.o",
                    job->path);
    }
    index_finish(job);
    complete_template_names(job);
}

/* Each definition is a string "NAME text" or "NAME(parameters) text". They are read as strings
 * because libdw cannot reach the tables of a header's macros before the file is linked. */
static int read_macros(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr start,
                       void *rules)
{
    (void)user, (void)name, (void)start;
    Dwarf_Addr bias;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    const char *text;
    size_t length;
    for (Dwarf_Off at = 0; dwarf && (text = dwarf_getstring(dwarf, at, &length));
         at += length + 1) {
        int end = 0;
        while (plg_is_word(text[end])) {
            end++;
        }
        const char *macro = PLG_TEMPORARY_TEXT("%.*s", end, text);
        if (end && (text[end] == ' ' || text[end] == '(') &&
            !plg_is_among(plg_slice_of(macro),
                          "GNU Debian Ubuntu clang signed unsigned short long complex")) {
            plg_add_macro(rules, macro, text[end] == ' ' ? text + end + 1 : NULL);
        }
    }
    return DWARF_CB_OK;
}

void plg_read_debug_macros(const struct plg_job *job)
{
    dwfl_getmodules(session, read_macros, job->rules, 0);
}

void plg_free_job(struct plg_job *job)
{
    dwfl_end(session);
    session = NULL;
    free((void *)job->printable.items);
    free((void *)job->entries.items);
    free((void *)job->by_address.items);
    free((void *)job->seen.items);
    free((void *)job->ready.items);
    free((void *)job->undefined.items);
}
