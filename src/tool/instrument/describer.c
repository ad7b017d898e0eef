#include "tool/instrument/describer.h"

#include "os/programs.h"
#include "os/sources.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/parse.h"
#include "tool/describe/die.h"
#include "tool/describe/index.h"
#include "tool/describe/types.h"
#include "tool/instrument/request.h"
#include "tool/instrument/source.h"
#include "tool/instrument/types.h"
#include "tool/instrument/units.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *scratch; /* a folder */

static void remove_scratch(void)
{
    plg_remove_folder(scratch);
}

static bool make_file(const char *name, const char *text)
{
    FILE *file = fopen(PLG_TEMPORARY_TEXT("%s/%s", scratch, name), "w");
    const bool written = file && fputs(text, file) >= 0;
    return file && fclose(file) == 0 && written;
}

/* The empty headers stand in for paramlog's, if the unit's flags do not find those.
 *
 * gcc leaves out the classes that it expects another file to define, unless it gets a flag that
 * clang rejects. So each compiler preprocesses flags.c into its own list of flags. */
static void make_scratch(void)
{
    char *made = plg_make_temporary_folder(NULL);
    scratch = made ? plg_tool_real_path(made) : NULL;
    free(made);
    if (!scratch || atexit(remove_scratch) != 0 ||
        !plg_tool_make_folder(PLG_TEMPORARY_TEXT("%s/paramlog", scratch)) ||
        !make_file("paramlog.h", "") || !make_file("paramlog/describe.h", "") ||
        !make_file("flags.c", "#ifndef __clang__\n-femit-class-debug-always\n#endif\n")) {
        plg_cli_die("cannot make a temporary folder: %s", strerror(errno));
    }
}

/* Runs the compiler with the words of `command`, and then `more`, which ends with NULL. */
static bool run_compiler(const struct plg_unit *unit, struct plg_words command,
                         const char *const *more)
{
    for (; *more; more++) {
        *PLG_APPEND(&command) = PLG_TEMPORARY_TEXT("%s", *more);
    }
    *PLG_APPEND(&command) = NULL;
    const int status = plg_run_program((char *const *)command.items, NULL);
    plg_defer_free((void *)command.items);
    if (status != 0) {
        plg_cli_warn("%s: its types are not described: %s: %s", plg_short_path(unit->path),
                     unit->compiler, status < 0 ? strerror(errno) : "it does not compile");
    }
    return status == 0;
}

static bool compile(const struct plg_unit *unit, const char *object)
{
    struct plg_words command = {0};
    *PLG_APPEND(&command) = unit->compiler;
    if (unit->cxx) {
        const char *flags = PLG_TEMPORARY_TEXT("%s/flags", scratch);
        const char *const probe[] = {
            unit->compiler, "-E",  "-P", "-xc++", PLG_TEMPORARY_TEXT("%s.c", flags),
            "-o",           flags, NULL};
        if (!run_compiler(unit, (struct plg_words){0}, probe)) {
            free((void *)command.items);
            return false;
        }
        *PLG_APPEND(&command) = PLG_TEMPORARY_TEXT("@%s", flags);
    }
    for (size_t i = 0; i < unit->flags.count;) {
        char *flag = unit->flags.items[i];
        const bool debug = strncmp(flag, "-g", 2) == 0 && strncmp(flag, "-gcc", 4) != 0;
        const size_t skipped = debug ? 1 : plg_words_of_output_flag(flag);
        if (!skipped) {
            *PLG_APPEND(&command) = flag;
        }
        i += skipped ? skipped : 1;
    }
    const char *const own[] = {"-w",
                               "-O0",
                               "-g",
                               "-fno-lto",
                               "-fno-debug-types-section",
                               "-fno-eliminate-unused-debug-types",
                               "-idirafter",
                               scratch,
                               "-c",
                               unit->path,
                               "-o",
                               object,
                               NULL};
    return run_compiler(unit, command, own);
}

/* Compilers space a template's arguments differently. */
static bool is_same_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

/* `names` has one for each entry that is a definition of a type, and otherwise NULL. */
static void describe_type(struct plg_job *job, const char *const *names,
                          const struct plg_wanted_type *type)
{
    const size_t known = job->ready.count;
    for (size_t i = 0; i < job->entries.count; i++) {
        const struct plg_dwarf_entry *entry = job->entries.items[i];
        if (names[i] && is_same_name(names[i], type->name)) {
            plg_reach(job, entry->die, (struct plg_route){.address = true});
        }
    }
    struct plg_source *source = type->source;
    for (size_t i = known; i < job->ready.count; i++) {
        if (!source->blocks.count ||
            source->blocks.items[source->blocks.count - 1].after != type->after) {
            *PLG_APPEND(&source->blocks) = (struct plg_description_block){.after = type->after};
        }
        plg_write_description(job->ready.items[i],
                              &source->blocks.items[source->blocks.count - 1].text);
    }
}

static void describe_files(struct plg_job *job, const struct plg_wanted_types *wanted)
{
    const char **names = PLG_TEMPORARY(job->entries.count * sizeof *names);
    for (size_t i = 0; i < job->entries.count; i++) {
        struct plg_dwarf_entry *entry = job->entries.items[i];
        if (plg_tag_is_describable(dwarf_tag(&entry->die)) &&
            !dwarf_hasattr(&entry->die, DW_AT_declaration) && !plg_entry_in_std(entry)) {
            names[i] = plg_entry_name(entry);
        }
    }
    for (size_t i = 0; i < wanted->count; i++) {
        const struct plg_source *source = wanted->items[i].source;
        size_t first = 0;
        while (wanted->items[first].source != source) {
            first++;
        }
        /* Each file gets all that it needs, whatever the others have. */
        job->seen.count = job->ready.count = 0;
        for (size_t j = i; first == i && j < wanted->count; j++) {
            if (wanted->items[j].source == source) {
                describe_type(job, names, &wanted->items[j]);
            }
        }
    }
}

bool plg_describe_wanted(const struct plg_instrument_request *request, const struct plg_unit *unit,
                         const struct plg_wanted_types *wanted)
{
    if (!scratch) {
        make_scratch();
    }
    struct plg_job job = {.path = PLG_TEMPORARY_TEXT("%s/types.o", scratch),
                          .omit_zero = request->omit_zero,
                          .only_logged = true};
    struct plg_patterns patterns = {0}; /* one for each option */
    for (size_t i = 0; i < request->type_options.count; i++) {
        const struct plg_type_option *option = &request->type_options.items[i];
        struct plg_patterns *list = strcmp(option->name, "follow") == 0 ? &job.follow
                                    : strcmp(option->name, "call") == 0 ? &job.call
                                                                        : &job.skip;
        plg_add_pattern(list, option->value, list == &job.follow);
        *PLG_APPEND(&patterns) = list->items[list->count - 1];
    }
    const bool compiled = compile(unit, job.path);
    if (compiled) {
        plg_debug_open(&job);
        describe_files(&job, wanted);
    }
    for (size_t i = 0; i < patterns.count; i++) {
        const struct plg_pattern *pattern = patterns.items[i];
        request->type_options.items[i].used |= pattern->used;
    }
    free((void *)patterns.items);
    plg_free_job(&job);
    plg_free_deferred();
    return compiled;
}
