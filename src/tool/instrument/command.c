/* paramlog instrument: the command line, and what becomes of each file's edits. */
#include "tool/instrument/command.h"

#include "os/sources.h"
#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/base/options.h"
#include "tool/instrument/edits.h"
#include "tool/instrument/gaps.h"
#include "tool/instrument/request.h"
#include "tool/instrument/rewrite.h"
#include "tool/instrument/source.h"
#include "tool/instrument/survey.h"
#include "tool/instrument/units.h"
#include "tool/rules/rules.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: paramlog instrument -f PATTERN [OPTION]... [FILE]... [-- COMPILER FLAGS]\n"
    "Puts PARAMLOG(every, parameter) at the top of each C or C++ function that matches, and adds\n"
    "the include. With -p, a FILE may be a folder, and the default is every source of the build\n"
    "with its headers under the current folder.\n"
    "\n"
    "  -f, --functions=PATTERN  such as 'conv_*' or '*::configure'; may repeat\n"
    "  -x, --exclude=PATTERN    but not these\n"
    "  -p, --build=FOLDER       take each file's flags from FOLDER/compile_commands.json\n"
    "  -I DIR                   look for headers here too\n"
    "  -D, --define=NAME[=X]    define a macro; other flags of the compiler go after --\n"
    "      --scope              log entry, exit and duration\n"
    "      --describe           also describe the parameters' types, so that lines show fields\n"
    "      --diff               print the patch, and change nothing\n"
    "      --remove             take out what it put in; without -f, all of it\n"
    "      --check              list the functions with no call, or whose call lacks a parameter\n"
    "\n" PLG_RULES_HELP "\n"
    "Rules on types need --describe. The command ends by suggesting rules for what stays hidden.\n"
    "A comment with 'paramlog: skip' above a function exempts it. The exit status is 0, 1 if\n"
    "--check lists a function, or 2 for trouble, such as a file that does not parse.\n"
    "\n"
    "Examples:\n"
    "  paramlog instrument -p build -f '*::configure' --describe\n"
    "  paramlog instrument -f 'conv_*' --scope --diff -Iinclude conv.c -- -std=c17\n"
    "  paramlog instrument -f matmul --tensor matmul.y:d --out matmul.y run.c\n"
    "  paramlog instrument -p build --remove\n";

static void refuse_conflicts(const struct plg_instrument_request *request)
{
    if (!request->functions.count) {
        plg_cli_misuse("say which functions with -f, such as -f 'conv_*' or -f '*'");
    }
    if (!request->files.count && !request->build_folder) {
        plg_cli_misuse("name the files, or give -p with the folder of compile_commands.json");
    }
    if (request->check && (request->remove || request->diff)) {
        plg_cli_misuse("--check changes nothing, so it does not go with --remove or --diff");
    }
#ifndef HAVE_LIBDW
    if (request->describe) {
        plg_cli_die("--describe is not in this build: install elfutils' libdw (Debian: libdw-dev), "
                    "then configure and build paramlog again");
    }
#endif
    if (!request->describe && !request->check && !request->remove &&
        (request->rules->omit_zero || plg_has_rule(request->rules, PLG_RULE_CALL))) {
        plg_cli_misuse("--call and --omit-zero need --describe");
    }
}

static struct plg_instrument_request parse_options(struct plg_arguments *arguments,
                                                   struct plg_rules *rules)
{
    enum { SCOPE = PLG_LONG_ONLY, CHECK, REMOVE, DIFF, DESCRIBE };
    static const struct plg_option options[] = {
        {"functions", true, 'f'}, {"exclude", true, 'x'},        {"build", true, 'p'},
        {"scope", false, SCOPE},  {"check", false, CHECK},       {"remove", false, REMOVE},
        {"diff", false, DIFF},    {"describe", false, DESCRIBE}, {"define", true, 'D'},
        PLG_RULE_OPTIONS,         {"include", true, 'I'},        {0}};
    struct plg_instrument_request request = {.rules = rules};
    const int count = arguments->count;
    for (int i = 0; i < count; i++) {
        if (i > arguments->count) {
            plg_add_copy(&request.flags, arguments->words[i]);
        } else if (strcmp(arguments->words[i], "--") == 0) {
            arguments->count = i;
        }
    }
    for (int option; (option = plg_next_option(arguments, options, help)) != PLG_OPTIONS_END;) {
        request.scope |= option == SCOPE;
        request.check |= option == CHECK;
        request.remove |= option == REMOVE;
        request.diff |= option == DIFF;
        request.describe |= option == DESCRIBE;
        if (option == 'p') {
            request.build_folder = arguments->value;
        } else if (option == 'I' || option == 'D') {
            plg_add_copy(&request.flags, PLG_TEMPORARY_TEXT("-%c%s", option, arguments->value));
        } else if (option == 'f' || option == 'x') {
            plg_add_copy(option == 'f' ? &request.functions : &request.excluded, arguments->value);
        } else {
            plg_take_rule_option(rules, option, arguments->value);
        }
    }
    for (int i = 0; i < arguments->count; i++) {
        plg_add_copy(&request.files, arguments->words[i]);
    }
    if (request.remove && !request.functions.count) {
        plg_add_copy(&request.functions, "*");
        request.remove_all = !request.excluded.count;
    }
    refuse_conflicts(&request);
    /* So that --check and --remove can be added to the command that was used before. */
    if (request.check || request.remove) {
        request.describe = false;
    }
    return request;
}

/* Parsing a code base takes long enough for someone to save a file meanwhile. */
static bool is_as_parsed(const struct plg_source *source)
{
    struct plg_buffer text = {0};
    const bool same = plg_append_file(&text, source->path) &&
                      plg_equal(plg_contents(&text), plg_contents(&source->text));
    free(text.text);
    return same;
}

enum outcome { UNCHANGED, CHANGED, FAILED };

static enum outcome change(const struct plg_instrument_request *request,
                           const struct plg_source *source, const struct plg_edits *edits)
{
    const char *path = plg_short_path(source->path), *failure = NULL;
    struct plg_buffer text = plg_apply_edits(plg_contents(&source->text), edits);
    const bool changed = !plg_equal(plg_contents(&text), plg_contents(&source->text));
    if (changed && request->diff) {
        plg_print_patch(path, plg_contents(&source->text), edits);
    } else if (changed && !is_as_parsed(source)) {
        failure = "it has changed since it was parsed";
    } else if (changed && !plg_tool_replace_file(source->path, text.text, text.length)) {
        failure = strerror(errno);
    }
    free(text.text);
    if (failure) {
        plg_cli_warn("%s: left alone: cannot write it: %s", path, failure);
        return FAILED;
    }
    return changed ? CHANGED : UNCHANGED;
}

static void print_summary(const struct plg_instrument_request *request,
                          const size_t fates[PLG_FATES], size_t files)
{
    static const char *const names[PLG_FATES] = {
        [PLG_ADDED] = "added",          [PLG_UPDATED] = "updated",       [PLG_REMOVED] = "removed",
        [PLG_LOGGED] = "already there", [PLG_INCOMPLETE] = "incomplete", [PLG_UNLOGGED] = "missing",
        [PLG_EXEMPT] = "exempt",        [PLG_UNSAFE] = "not possible"};
    char text[PLG_FATES * 40] = ": none", *end = text;
    for (int fate = 0; fate < PLG_FATES; fate++) {
        if (fates[fate]) {
            end += sprintf(end, "%s %zu %s", end == text ? ":" : ",", fates[fate], names[fate]);
        }
    }
    if (request->check) {
        plg_cli_warn("calls%s", text);
    } else {
        plg_cli_warn("calls%s; %zu file%s %s", text, files, files == 1 ? "" : "s",
                     request->diff ? "to change" : "changed");
    }
}

int plg_instrument_main(struct plg_arguments *arguments)
{
    static struct plg_instrument_request request;
    static struct plg_rules rules;
    static struct plg_survey survey;
    request = parse_options(arguments, &rules);
    survey = plg_survey(&request);
    if (!survey.sources.count && !survey.trouble) {
        plg_cli_die("these files define no function that matches -f%s",
                    request.excluded.count ? " and not -x" : "");
    }
    const bool adds_calls = !request.check && !request.remove;
    if (adds_calls) {
        plg_require_rules_applied(
            &rules, request.describe
                        ? ""
                        : ". A function must match -f, and rules on types need --describe");
    }
    size_t fates[PLG_FATES] = {0}, files = 0;
    for (size_t i = 0; i < survey.sources.count; i++) {
        if (request.check) {
            plg_check_source(survey.sources.items[i], fates);
        } else {
            size_t own[PLG_FATES] = {0};
            struct plg_edits edits = plg_rewrite(&request, survey.sources.items[i], own);
            const enum outcome outcome = change(&request, survey.sources.items[i], &edits);
            for (int fate = 0; fate < PLG_FATES && outcome != FAILED; fate++) {
                fates[fate] += own[fate];
            }
            files += outcome == CHANGED;
            survey.trouble |= outcome == FAILED;
            plg_free_edits(&edits);
        }
        plg_free_source(survey.sources.items[i]);
    }
    PLG_CLEAR(&survey.sources);
    fflush(stdout);
    print_summary(&request, fates, files);
    if (adds_calls) {
        plg_print_gaps(&survey.gaps);
    }
    plg_free_gaps(&survey.gaps);
    if (survey.trouble) {
        return PLG_TROUBLE;
    }
    return request.check && (fates[PLG_UNLOGGED] || fates[PLG_INCOMPLETE]) ? EXIT_FAILURE
                                                                           : EXIT_SUCCESS;
}
