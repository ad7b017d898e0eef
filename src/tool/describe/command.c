/* paramlog describe: the command line, and the types that it selects. A file's debug information
 * becomes an index (index.c), and the selected types become a header of descriptions (types.c). */
#include "tool/commands.h"

#include "os/tool.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/describe/die.h"
#include "tool/describe/index.h"
#include "tool/describe/members.h"
#include "tool/describe/types.h"
#include "tool/rules/rules.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: paramlog describe [OPTION]... FILE [TYPE]...\n"
    "Writes a header that describes each TYPE, and all the types that it reaches, from the debug\n"
    "information of FILE: an object file, archive, shared library or program compiled with -g.\n"
    "\n"
    "  -f, --functions=NAME       describe the parameters and results of these functions\n"
    "  -o, --output=HEADER        write to HEADER instead of standard output\n"
    "      --source=NAME          look for types and functions only in this source file\n"
    "\n" PLG_RULES_HELP "\n"
    "Names may hold the wildcards * ? [...]. Pointers print as addresses unless a rule says\n"
    "otherwise. An enum whose values are mostly single bits prints as READ|WRITE.\n"
    "The exit status is 0, or 2 for trouble.\n"
    "\n"
    "Examples:\n"
    "  paramlog describe conv.o conv_params -o conv_log.h\n"
    "  paramlog describe libnet.so --functions 'net_*' --follow '*.name'\n"
    "  paramlog describe conv.o tensor --follow tensor.dims:rank\n";

static bool is_named(const struct plg_dwarf_entry *entry, const char *glob)
{
    const char *name = entry->selected && entry->name ? plg_entry_name(entry) : NULL;
    const char *keyword = plg_entry_keyword(entry);
    if (strncmp(glob, keyword, strlen(keyword)) == 0) {
        glob += strlen(keyword);
    }
    return name && (strcmp(glob, name) == 0 || plg_name_matches(glob, name));
}

/* Suggests a name that the user may have meant: one that has a namespace, or differs in case. */
static const char *suggestion(const struct plg_job *job, const char *glob)
{
    for (size_t i = 0; i < job->entries.count; i++) {
        const struct plg_dwarf_entry *entry = job->entries.items[i];
        const char *name = entry->name && plg_tool_matches_glob(glob, entry->name, true)
                               ? plg_entry_name(entry)
                               : NULL;
        if (name && entry->selected && !is_named(entry, glob)) {
            return PLG_TEMPORARY_TEXT(" (did you mean '%s'?)", name);
        }
    }
    return job->source ? PLG_TEMPORARY_TEXT(" in a source '%s'", job->source) : "";
}

enum outcome { NOTHING, DECLARED, DESCRIBED };

/* Tells whether the type that a name stands for, or points to, got a description. */
static enum outcome outcome_of(const struct plg_job *job, Dwarf_Die die)
{
    int tag = dwarf_tag(&die);
    for (int step = 0; step < PLG_MAX_NESTING && tag && !plg_tag_is_describable(tag); step++) {
        tag = plg_die_to_type(&die);
    }
    const struct plg_dwarf_entry *entry = tag ? plg_index_find(job, &die) : NULL;
    const char *name = entry ? plg_entry_name(entry) : NULL;
    for (size_t i = 0; i < job->ready.count; i++) {
        const struct plg_description *type = job->ready.items[i];
        if (type->entry == entry || (name && strcmp(type->label, name) == 0)) {
            return DESCRIBED;
        }
    }
    return entry && dwarf_hasattr(&die, DW_AT_declaration) && !plg_index_definition(job, entry)
               ? DECLARED
               : NOTHING;
}

static void select_types(struct plg_job *job, const char *glob)
{
    struct plg_descriptions reached = {0};
    const struct plg_route route = {.named = !strpbrk(glob, "*?["), .found = &reached};
    bool found = false;
    enum outcome best = NOTHING;
    for (size_t i = 0; i < job->entries.count; i++) {
        struct plg_dwarf_entry *entry = job->entries.items[i];
        const int tag = dwarf_tag(&entry->die);
        if ((tag == DW_TAG_typedef || plg_tag_is_describable(tag)) && is_named(entry, glob)) {
            plg_reach(job, entry->die, route);
            found = true;
            const enum outcome outcome = best == DESCRIBED ? best : outcome_of(job, entry->die);
            best = outcome > best ? outcome : best;
        }
    }
    plg_defer_free((void *)reached.items);
    if (!found) {
        plg_cli_die("%s has no type '%s'%s. Compilers leave out the types that a file does not "
                    "use: compile it with -g -fno-eliminate-unused-debug-types",
                    job->path, glob, suggestion(job, glob));
    }
    if (best == DECLARED) {
        plg_cli_die("'%s' is only declared here. " PLG_DEFINITION_ADVICE, glob);
    }
    if (best != DESCRIBED && !(reached.count && reached.items[0]->is_better_left)) {
        const char *rule = reached.count && reached.items[0]->gaps.count
                               ? reached.items[0]->gaps.items[0].suggestion
                               : NULL;
        plg_cli_die("'%s' has nothing to describe: name a struct, union or enum that has public "
                    "members, and is not skipped, paramlog's own or in std%s%s",
                    glob, rule ? ". Or try " : "", rule ? rule : "");
    }
}

static void select_functions(struct plg_job *job, const char *glob)
{
    bool found = false;
    for (size_t i = 0; i < job->entries.count; i++) {
        struct plg_dwarf_entry *entry = job->entries.items[i];
        if (dwarf_tag(&entry->die) != DW_TAG_subprogram || !is_named(entry, glob)) {
            continue;
        }
        found = true;
        plg_reach_function(job, entry);
    }
    if (!found) {
        plg_cli_die("%s has no function '%s'%s. Give the file that defines it, compiled with -g, "
                    "or name the types instead",
                    job->path, glob, suggestion(job, glob));
    }
}

/* A run that fails leaves no half-written header for make to trust. */
static void write_file(const struct plg_job *job, const char *path)
{
    struct plg_file_status input;
    struct plg_file_status output;
    if (plg_tool_stat(job->path, &input) && plg_tool_stat(path, &output) &&
        plg_is_same_file(&input, &output)) {
        plg_cli_die("the output would overwrite %s: choose another name", job->path);
    }
    FILE *out = fopen(path, "w");
    if (!out) {
        plg_cli_die("cannot write %s: %s", path, strerror(errno));
    }
    plg_write_header(job, out);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        const char *cause = strerror(errno);
        if (!plg_tool_is_link(path) && plg_tool_stat(path, &output) && output.regular) {
            remove(path);
        }
        plg_cli_die("cannot write %s: %s", path, cause);
    }
}

struct request {
    struct plg_job job;
    struct plg_words functions;
    const char *output;
};

static struct request parse_options(struct plg_arguments *arguments, struct plg_rules *rules)
{
    enum { SOURCE = PLG_LONG_ONLY };
    static const struct plg_option options[] = {{"functions", true, 'f'},
                                                {"output", true, 'o'},
                                                {"source", true, SOURCE},
                                                PLG_RULE_OPTIONS,
                                                {0}};
    struct request request = {.job.rules = rules};
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        if (option == 'f') {
            *PLG_APPEND(&request.functions) = arguments->value;
        } else if (option == 'o') {
            request.output = arguments->value;
        } else if (option == SOURCE) {
            request.job.source = arguments->value;
        } else {
            plg_take_rule_option(rules, option, arguments->value);
        }
    }
    if (arguments->count == 0) {
        plg_cli_misuse("give a file that was compiled with -g");
    }
    request.job.path = arguments->words[0];
    if (arguments->count == 1 && request.functions.count == 0) {
        plg_cli_misuse("name a type, or give --functions");
    }
    return request;
}

int plg_describe_main(struct plg_arguments *arguments)
{
    static struct plg_rules rules;
    struct request request = parse_options(arguments, &rules);
    struct plg_job *job = &request.job;
    plg_debug_open(job);
    plg_find_own_texts(job);
    if (plg_has_rule(&rules, PLG_RULE_CONSTANTS)) {
        plg_read_debug_macros(job);
    }
    for (int i = 1; i < arguments->count; i++) {
        select_types(job, arguments->words[i]);
    }
    for (size_t i = 0; i < request.functions.count; i++) {
        select_functions(job, request.functions.items[i]);
    }
    plg_require_rules_applied(&rules, "");
    if (job->ready.count == 0) {
        plg_cli_warn("no struct or enum needs a description");
    }
    if (request.output) {
        write_file(job, request.output);
    } else {
        plg_write_header(job, stdout);
    }
    plg_free_job(job);
    plg_free_rules(&rules);
    free((void *)request.functions.items);
    plg_free_deferred();
    return EXIT_SUCCESS;
}
