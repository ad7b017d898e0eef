/* Finds the units of debug information in a file. libdwfl applies an object file's relocations,
 * opens each member of an archive, and finds separate debug files. */
#include "tool/describe/open.h"

#include "os/tool.h"
#include "tool/base/messages.h"
#include "tool/describe/die.h"
#include "tool/describe/index.h"
#include "tool/describe/job.h"
#include "tool/describe/templates.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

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
    struct plg_file_facts facts = {0};
    /* Opening a pipe would wait for its writer. */
    const bool found = plg_tool_look_up(path, &facts);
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
        plg_index_unit(job, kind == DW_UT_skeleton ? &split : &top);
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

/* libdw reads these from release 0.189 on, if it was built with zstd. */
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
    /* dwz moves what several files share to another. */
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
    plg_index_finish(job);
    plg_complete_template_names(job);
}

void plg_free_job(struct plg_job *job)
{
    dwfl_end(session);
    session = NULL;
    free((void *)job->follow.items);
    free((void *)job->skip.items);
    free((void *)job->call.items);
    free((void *)job->entries.items);
    free((void *)job->by_address.items);
    free((void *)job->seen.items);
    free((void *)job->ready.items);
    free((void *)job->undefined.items);
}
