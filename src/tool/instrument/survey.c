#include "tool/instrument/survey.h"

#include "os/sources.h"
#include "os/tool.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/declarations.h"
#include "tool/clang/parse.h"
#include "tool/instrument/functions.h"
#include "tool/instrument/generated.h"
#include "tool/instrument/request.h"
#include "tool/instrument/source.h"
#include "tool/instrument/types.h"
#include "tool/instrument/units.h"
#include "tool/rules/rules.h"

#include <clang-c/Index.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A file of the unit at hand. */
struct file {
    CXFile handle;
    char *path;
    bool own; /* neither the system's nor paramlog's */
    bool changeable;
    struct plg_source *source; /* once there is something to do in it */
};

struct definition {
    CXCursor cursor, outermost;
    struct file *file;
    bool matches;
};

struct walk {
    const struct plg_instrument_request *request;
    struct plg_units units;
    struct plg_survey survey;
    bool *reached;                    /* by named root */
    struct plg_words broken, outside; /* paths */
    struct plg_words scanned;         /* paths of the files whose descriptions are known */
    struct plg_words described;       /* the types of those descriptions */
    struct plg_words headers;         /* paths: those of --include, or "" where none is known */
    struct plg_words under_headers;   /* paths of the files that those include */

    const struct plg_unit *unit;
    CXTranslationUnit tree;
    struct PLG_LIST(struct file) files;
    struct plg_cursors outermost;
    struct PLG_LIST(struct definition) definitions;
    struct plg_unit_facts facts;
    struct plg_wanted_types wanted;
};

/* A pattern may leave out the outer parts of a name. */
static bool matches_any(const struct plg_words *patterns, const char *name)
{
    for (const char *rest = name; rest; rest = (rest = strstr(rest, "::")) ? rest + 2 : NULL) {
        for (size_t i = 0; i < patterns->count; i++) {
            if (plg_name_matches(patterns->items[i], rest)) {
                return true;
            }
        }
    }
    return false;
}

static void add_path(struct plg_words *paths, const char *path)
{
    if (!plg_has_word(paths, path)) {
        plg_add_copy(paths, path);
    }
}

static struct file *file_of(const struct walk *w, CXFile handle)
{
    for (size_t i = w->files.count; i-- > 0;) {
        if (w->files.items[i].handle == handle) {
            return &w->files.items[i];
        }
    }
    return NULL;
}

/* paramlog.h, or what it brings in. */
static bool is_part_of_paramlog(const char *path)
{
    return plg_ends_with(plg_slice_of(path), "/paramlog.h") || strstr(path, "include/paramlog/");
}

static struct plg_slice text_of(CXTranslationUnit tree, CXFile file)
{
    size_t size = 0;
    const char *text = file ? clang_getFileContents(tree, file, &size) : NULL;
    return text ? (struct plg_slice){text, size} : plg_slice_of("");
}

static void add_file(CXFile handle, CXSourceLocation *stack, unsigned depth, void *walk)
{
    (void)stack, (void)depth;
    struct walk *w = walk;
    char *name = plg_clang_text(clang_getFileName(handle));
    struct file file = {.handle = handle,
                        .path = file_of(w, handle) ? NULL : plg_tool_real_path(name)};
    free(name);
    if (!file.path) {
        return;
    }
    file.own = !is_part_of_paramlog(file.path) && !plg_has_word(&w->headers, file.path) &&
               !clang_Location_isInSystemHeader(clang_getLocationForOffset(w->tree, handle, 0));
    for (size_t i = 0; i < w->units.roots.count && file.own; i++) {
        if (plg_is_under(w->units.roots.items[i], file.path)) {
            file.changeable = true;
            /* A folder of headers is never done with: any unit may bring in another. */
            w->reached[i] |= strcmp(w->units.roots.items[i], file.path) == 0 || depth == 0;
        }
    }
    if (file.own && !w->request->describe && !plg_has_word(&w->scanned, file.path)) {
        plg_add_copy(&w->scanned, file.path);
        plg_find_described_types(&w->described, text_of(w->tree, handle));
    }
    *PLG_APPEND(&w->files) = file;
}

/* A file that one of the user's headers includes cannot include that header in turn. */
static void add_headers(const struct walk *w, struct plg_source *source)
{
    if (plg_has_word(&w->under_headers, source->path)) {
        plg_cli_warn("%s cannot have the headers of --include, since one of them includes it",
                     plg_short_path(source->path));
        return;
    }
    for (size_t i = 0; i < w->headers.count; i++) {
        const struct plg_header *header = &w->request->rules->headers.items[i];
        const char *name =
            header->path ? plg_path_between(source->path, w->headers.items[i]) : header->name;
        plg_add_copy(&source->headers, PLG_TEMPORARY_TEXT("#include \"%s\"\n", name));
    }
}

static void load(struct walk *w, struct file *file)
{
    struct plg_survey *survey = &w->survey;
    for (size_t i = 0; i < survey->sources.count && !file->source; i++) {
        file->source = strcmp(survey->sources.items[i]->path, file->path) == 0
                           ? survey->sources.items[i]
                           : NULL;
    }
    if (!file->source) {
        file->source = plg_filled(1, sizeof *file->source, 0);
        file->source->path = plg_cli_format("%s", file->path);
        plg_read_source(file->source, w->tree, file->handle);
        add_headers(w, file->source);
        *PLG_APPEND(&survey->sources) = file->source;
    }
}

static void add_definition(struct walk *w, CXCursor cursor, CXCursor outermost)
{
    const CXCursor body = plg_body_of(cursor);
    struct file *file = clang_Cursor_isNull(body) ? NULL : file_of(w, plg_start_of(body).file);
    if (!file || !file->own) {
        return;
    }
    const char *name = plg_qualified_name(cursor, false);
    const bool matches = matches_any(&w->request->functions, name) &&
                         !matches_any(&w->request->excluded, name) &&
                         strncmp(name, "paramlog_", strlen("paramlog_")) != 0;
    if (file->changeable) {
        *PLG_APPEND(&w->definitions) = (struct definition){cursor, outermost, file, matches};
    }
    if (matches && file->changeable) {
        load(w, file);
    } else if (matches && !clang_Location_isFromMainFile(clang_getCursorLocation(cursor))) {
        add_path(&w->outside, file->path);
    }
}

/* extern "C" { } is no scope. */
static bool is_linkage_block(CXCursor cursor)
{
    return cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl;
}

/* `outermost` is the null cursor at file scope. */
static void find_definitions(struct walk *w, CXCursor parent, CXCursor outermost)
{
    const struct plg_cursors children = plg_children_of(parent);
    for (size_t i = 0; i < children.count; i++) {
        const CXCursor cursor = children.items[i];
        const enum CXCursorKind kind = cursor.kind;
        if (kind == CXCursor_InclusionDirective) {
            const struct plg_position start = plg_start_of(cursor);
            *PLG_APPEND(&w->wanted.includes) =
                (struct plg_inclusion){start.file, clang_getIncludedFile(cursor), start.offset};
        }
        if (!clang_isDeclaration(kind) ||
            clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
            continue;
        }
        CXCursor holder = outermost;
        if (clang_Cursor_isNull(outermost) && !is_linkage_block(cursor)) {
            holder = *PLG_APPEND(&w->outermost) = cursor;
        }
        if (is_linkage_block(cursor) || kind == CXCursor_Namespace || kind == CXCursor_StructDecl ||
            kind == CXCursor_UnionDecl || kind == CXCursor_ClassDecl ||
            kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization ||
            kind == CXCursor_FriendDecl) {
            find_definitions(w, cursor, holder);
        } else {
            add_definition(w, cursor, holder);
        }
    }
    free(children.items);
}

/* Returns whether one call suits both. A struct that either only declares stays an address. */
static bool merge_arguments(struct plg_call_arguments *known,
                            const struct plg_call_arguments *other)
{
    bool suits = known->texts.count == other->texts.count;
    for (size_t i = 0; i < known->texts.count && suits; i++) {
        const bool is_opaque = (known->opaque | other->opaque) >> i & 1;
        const struct plg_words *compared = is_opaque ? &known->names : &known->texts;
        suits = strcmp(compared->items[i], (is_opaque ? other->names : other->texts).items[i]) == 0;
        if (other->opaque >> i & 1) {
            free(known->texts.items[i]);
            known->texts.items[i] = plg_cli_format("%s", other->texts.items[i]);
        }
    }
    known->opaque |= other->opaque;
    return suits;
}

/* A header is seen many times, and one call must suit them all. */
static void merge_function(struct plg_source *source, struct plg_function *function)
{
    for (size_t i = 0; i < source->functions.count; i++) {
        struct plg_function *known = &source->functions.items[i];
        if (known->brace != function->brace || (!plg_token_is(source, known->brace, "{") &&
                                                strcmp(known->name, function->name) != 0)) {
            continue;
        }
        known->declarations_first |= function->declarations_first;
        if (!known->obstacle_to_scope) {
            known->obstacle_to_scope = function->obstacle_to_scope;
        }
        known->obstacle = known->obstacle ? known->obstacle : function->obstacle;
        if (!known->obstacle && !merge_arguments(&known->arguments, &function->arguments)) {
            known->obstacle = "its parameters differ from one compilation to another";
        }
        free(function->name);
        plg_free_call_arguments(&function->arguments);
        return;
    }
    *PLG_APPEND(&source->functions) = *function;
}

static bool is_known(const struct plg_source *source, CXCursor cursor)
{
    const size_t brace = plg_tokens_of(source, plg_body_of(cursor)).first;
    for (size_t i = 0; i < source->functions.count; i++) {
        if (source->functions.items[i].brace == brace) {
            return true;
        }
    }
    return false;
}

static void examine(struct walk *w, const struct definition *definition)
{
    struct plg_source *source = definition->file->source;
    const size_t brace = plg_tokens_of(source, plg_body_of(definition->cursor)).first;
    const struct plg_function outline = {.first = plg_tokens_of(source, definition->cursor).first,
                                         .brace = brace};
    const struct plg_present_calls present = plg_token_is(source, brace, "{")
                                                 ? plg_find_calls(source, &outline)
                                                 : (struct plg_present_calls){0};
    /* Descriptions are written anew for the whole file, so for earlier runs' calls too. */
    if (!definition->matches && !present.generated.kind) {
        return;
    }
    const bool is_exempt = plg_is_exempt(source, &outline);
    const bool is_listed = definition->matches && !is_exempt &&
                           !is_known(source, definition->cursor) &&
                           (present.generated.kind || !present.by_hand);
    plg_hide_later_macros(&w->wanted, plg_start_of(definition->outermost));
    struct plg_cursors read = {0};
    struct plg_function function =
        plg_examine_function(&w->facts, source, definition->cursor, definition->outermost, &read,
                             is_listed ? &w->survey.gaps : NULL);
    if (w->request->describe && !source->described && !is_exempt) {
        plg_want_types(&w->wanted, source, definition->outermost, &read);
    } else if (!w->request->describe && is_listed) {
        plg_list_undescribed(&w->wanted, &w->described, &read);
    }
    free(read.items);
    if (definition->matches) {
        merge_function(source, &function);
    } else {
        free(function.name);
        plg_free_call_arguments(&function.arguments);
    }
}

static void add_declaration(struct plg_source *source, CXCursor cursor)
{
    const struct plg_token_range tokens = plg_tokens_of(source, cursor);
    for (size_t i = 0; i < source->declarations.count; i++) {
        if (source->declarations.items[i].first == tokens.first &&
            source->declarations.items[i].last == tokens.last) {
            return;
        }
    }
    *PLG_APPEND(&source->declarations) = tokens;
}

static void describe(struct walk *w)
{
#ifdef HAVE_LIBDW
    if (w->wanted.count && !plg_describe_wanted(&w->wanted)) {
        w->survey.trouble = true;
        return;
    }
#endif
    for (size_t i = 0; i < w->files.count; i++) {
        if (w->files.items[i].source) {
            w->files.items[i].source->described = true;
        }
    }
}

static void survey_tree(struct walk *w)
{
    w->facts = plg_learn_unit(w->unit, w->request->rules, w->tree);
    w->wanted = (struct plg_wanted_types){.facts = &w->facts, .gaps = &w->survey.gaps};
    clang_getInclusions(w->tree, add_file, w);
    if (!w->request->remove_all) {
        find_definitions(w, clang_getTranslationUnitCursor(w->tree), clang_getNullCursor());
    }
    for (size_t i = 0; i < w->files.count && w->request->remove_all; i++) {
        if (w->files.items[i].changeable) {
            load(w, &w->files.items[i]);
        }
    }
    for (size_t i = 0; i < w->outermost.count; i++) {
        const struct file *file = file_of(w, plg_start_of(w->outermost.items[i]).file);
        if (file && file->source) {
            add_declaration(file->source, w->outermost.items[i]);
        }
    }
    for (size_t i = 0; i < w->definitions.count; i++) {
        if (w->definitions.items[i].file->source &&
            (w->definitions.items[i].matches || w->request->describe)) {
            examine(w, &w->definitions.items[i]);
        }
    }
    if (w->request->describe) {
        describe(w);
    }
    plg_free_wanted_types(&w->wanted);
    plg_free_unit_facts(&w->facts);
    while (w->files.count) {
        free(w->files.items[--w->files.count].path);
    }
    PLG_CLEAR(&w->files);
    PLG_CLEAR(&w->outermost);
    PLG_CLEAR(&w->definitions);
}

/* Generated text may be out of date, or name a header that the flags do not find yet. And the
 * system's headers may be written for another compiler, as gcc's omp.h is. */
static bool is_excused(CXTranslationUnit tree, CXDiagnostic error)
{
    const CXSourceLocation location = clang_getDiagnosticLocation(error);
    const struct plg_position position = plg_position_of(location);
    return plg_seems_generated(text_of(tree, position.file), position.offset) ||
           (clang_Location_isInSystemHeader(location) &&
            strcmp(plg_kept_text(clang_getDiagnosticCategoryText(error)),
                   "Lexical or Preprocessor Issue") != 0);
}

/* --- The headers of --include. */

static bool excuses_all(CXTranslationUnit tree, CXDiagnostic error)
{
    (void)tree, (void)error;
    return true;
}

static void add_file_of_header(CXFile handle, CXSourceLocation *stack, unsigned depth, void *walk)
{
    struct walk *w = walk;
    char *path = plg_defer_free(plg_tool_real_path(plg_kept_text(clang_getFileName(handle))));
    if (!path || !depth) {
        return;
    }
    plg_find_described_types(&w->request->rules->described, text_of(w->tree, handle));
    add_path(&w->under_headers, path);
    if (depth == 1 && clang_Location_isFromMainFile(stack[0])) {
        char **header = &w->headers.items[w->headers.count - 1];
        free(*header);
        *header = plg_cli_format("%s", path);
    }
}

/* Learns which types the headers describe, and which files they include. They need not compile by
 * themselves. The unit's flags may not find paramlog's own headers yet. */
static void read_headers(struct walk *w, const struct plg_unit *unit)
{
    const struct plg_rules *rules = w->request->rules;
    const char **names = PLG_TEMPORARY(rules->headers.count * sizeof *names);
    for (size_t i = 0; i < rules->headers.count; i++) {
        const struct plg_header *header = &rules->headers.items[i];
        const char *path = header->path ? plg_defer_free(plg_tool_real_path(header->path)) : NULL;
        names[i] = path ? path : header->name;
    }
    plg_tool_enter_folder(unit->folder);
    for (size_t i = 0; i < rules->headers.count; i++) {
        plg_add_copy(&w->headers, "");
        w->tree = plg_clang_parse(&(struct plg_parse_request){
            .path = "paramlog-include",
            .text = PLG_TEMPORARY_TEXT("#include \"%s\"\n", names[i]),
            .command = &unit->command,
            .cxx = unit->cxx,
            .options = CXTranslationUnit_KeepGoing | CXTranslationUnit_SkipFunctionBodies,
            .excuses = excuses_all});
        if (w->tree) {
            clang_getInclusions(w->tree, add_file_of_header, w);
            clang_disposeTranslationUnit(w->tree);
        }
        if (!*w->headers.items[i] && strncmp(names[i], "paramlog/", strlen("paramlog/")) != 0) {
            plg_cli_die("cannot find the header %s of --include, as a file or with the flags of %s",
                        rules->headers.items[i].name, plg_short_path(unit->path));
        }
    }
}

/* --- All the units. */

/* A terminal gets a line that changes, and anything else a line now and then. Returns whether that
 * line is to be cleared. */
static bool show_progress(size_t done, size_t count, const char *path)
{
    enum { FIRST_MS = 1000, EVERY_MS = 5000 };
    static int64_t start, last;
    const int64_t now = plg_tool_milliseconds();
    if (!done) {
        start = last = now;
    } else if (plg_tool_owns_terminal() && now - start >= FIRST_MS) {
        fprintf(stderr, "\r\033[Kreading file %zu of %zu\r", done + 1, count);
        return true;
    } else if (now - last >= EVERY_MS) {
        last = now;
        plg_cli_warn("reading file %zu of %zu: %s", done + 1, count, plg_short_path(path));
    }
    return false;
}

static void survey_unit(struct walk *w, const struct plg_unit *unit)
{
    const bool needs_directives =
        w->request->describe || plg_has_rule(w->request->rules, PLG_RULE_CONSTANTS);
    /* Removing everything takes only tokens. A build must still parse, to show all its headers. */
    const bool needs_only_tokens = w->request->remove_all && !w->request->build_folder;
    w->unit = unit;
    w->tree = NULL;
    if (plg_tool_enter_folder(unit->folder)) {
        /* An "incomplete" unit has no instances of function templates, which take long to make. */
        w->tree = plg_clang_parse(&(struct plg_parse_request){
            .path = unit->name,
            .command = &unit->command,
            .cxx = unit->cxx,
            .options = CXTranslationUnit_KeepGoing | CXTranslationUnit_Incomplete |
                       (needs_directives ? CXTranslationUnit_DetailedPreprocessingRecord : 0),
            .excuses = needs_only_tokens ? excuses_all : is_excused});
    } else {
        plg_cli_warn("cannot enter %s: %s", unit->folder, strerror(errno));
    }
    if (w->tree) {
        survey_tree(w);
        clang_disposeTranslationUnit(w->tree);
    } else {
        plg_cli_warn("%s: left alone: it does not parse", plg_short_path(unit->path));
        add_path(&w->broken, unit->path);
        w->survey.trouble = true;
        for (size_t i = 0; i < w->units.named_roots; i++) {
            w->reached[i] |= plg_is_under(w->units.roots.items[i], unit->path);
        }
    }
}

static bool all_reached(const struct walk *w)
{
    return !memchr(w->reached, false, w->units.named_roots);
}

static void report_unreached(struct walk *w)
{
    for (size_t i = 0; i < w->units.named_roots; i++) {
        bool found = w->reached[i];
        for (size_t j = 0; j < w->survey.sources.count; j++) {
            found |= plg_is_under(w->units.roots.items[i], w->survey.sources.items[j]->path);
        }
        if (!found) {
            plg_cli_warn(
                "%s: left alone: the build compiles no C or C++ function that matches there",
                w->request->files.items[i]);
            w->survey.trouble = true;
        }
    }
    if (w->outside.count && !w->request->remove) {
        plg_cli_warn(
            "headers with matching functions that are left alone, as they are not %s: %zu, "
            "such as %s",
            w->units.named_roots ? "named" : "under the current folder", w->outside.count,
            plg_short_path(w->outside.items[0]));
    }
}

struct plg_survey plg_survey(const struct plg_instrument_request *request)
{
    struct walk w = {.request = request, .units = plg_list_units(request)};
    w.reached = plg_filled(w.units.roots.count, sizeof *w.reached, 0);
    if (!request->remove) {
        read_headers(&w, &w.units.items[0]);
    }
    size_t named = 0;
    while (named < w.units.count && w.units.items[named].named) {
        named++;
    }
    for (size_t i = 0; i < w.units.count && (i < named || !all_reached(&w)); i++) {
        const bool shown =
            show_progress(i, i < named ? named : w.units.count, w.units.items[i].path);
        survey_unit(&w, &w.units.items[i]);
        plg_free_deferred();
        fputs(shown ? "\033[K" : "", stderr);
    }
    report_unreached(&w);
    /* A source may parse under one of its commands, and not under another. */
    size_t kept = 0;
    for (size_t i = 0; i < w.survey.sources.count; i++) {
        if (plg_has_word(&w.broken, w.survey.sources.items[i]->path)) {
            plg_free_source(w.survey.sources.items[i]);
        } else {
            w.survey.sources.items[kept++] = w.survey.sources.items[i];
        }
    }
    w.survey.sources.count = kept;
    plg_free_words(&w.broken);
    plg_free_words(&w.outside);
    plg_free_words(&w.scanned);
    plg_free_words(&w.described);
    plg_free_words(&w.headers);
    plg_free_words(&w.under_headers);
    plg_free_units(&w.units);
    free(w.reached);
    return w.survey;
}
