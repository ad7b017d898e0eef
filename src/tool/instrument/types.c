#include "tool/instrument/types.h"

#include "os/sources.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/compiler.h"
#include "tool/clang/declarations.h"
#include "tool/clang/parse.h"
#include "tool/instrument/gaps.h"
#include "tool/instrument/generated.h"
#include "tool/instrument/source.h"
#include "tool/instrument/units.h"
#include "tool/rules/rules.h"

#include <clang-c/Index.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBDW
#include "tool/describe/die.h"
#include "tool/describe/index.h"
#include "tool/describe/types.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#endif

/* --- Which types a file needs, and where. */

struct files PLG_LIST(CXFile);

/* Where descriptions would go. */
struct place {
    struct plg_wanted_types *wanted;
    struct plg_source *source;
    CXFile file;
    size_t after;
    size_t offset;         /* of the place in the file */
    struct files included; /* by the file, above the place */
};

/* In C a description applies to the calls below it. In C++ it applies to the whole file, so it can
 * follow the namespace that defines the type. */
static size_t place_below(const struct plg_source *source, size_t last)
{
    const size_t next = plg_next_code(source, last);
    last = plg_token_is(source, next, ";") ? next : last;
    const size_t end = plg_last_on_line(source, last);
    return plg_next_code(source, last) > end ? end : PLG_NOWHERE;
}

static bool has_file(const struct files *files, CXFile file)
{
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i] == file) {
            return true;
        }
    }
    return false;
}

/* Adds what `from` includes before the offset `limit`, and all that those include but `except`. */
static void follow_includes(const struct plg_wanted_types *wanted, struct files *found, CXFile from,
                            size_t limit, CXFile except)
{
    for (size_t i = 0; i < wanted->includes.count; i++) {
        const struct plg_inclusion *include = &wanted->includes.items[i];
        if (include->from == from && include->offset < limit && include->to &&
            include->to != except && !has_file(found, include->to)) {
            *PLG_APPEND(found) = include->to;
            follow_includes(wanted, found, include->to, SIZE_MAX, except);
        }
    }
}

void plg_hide_later_macros(const struct plg_wanted_types *wanted, struct plg_position position)
{
    const struct plg_rules *rules = wanted->facts->rules;
    struct files included = {0};
    if (rules->macros.count) {
        follow_includes(wanted, &included, NULL, SIZE_MAX, position.file);
        follow_includes(wanted, &included, position.file, position.offset, position.file);
    }
    for (size_t i = 0; i < rules->macros.count; i++) {
        struct plg_macro *macro = &rules->macros.items[i];
        macro->is_hidden = macro->file == position.file
                               ? macro->offset > position.offset
                               : macro->file && !has_file(&included, macro->file);
    }
    free((void *)included.items);
}

/* That the unit has the type is not enough: a header may be used without it elsewhere. */
static bool can_name(const struct place *place, CXCursor definition)
{
    for (CXCursor part = definition; clang_isDeclaration(part.kind);
         part = clang_getCursorSemanticParent(part)) {
        const enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(part);
        if (access == CX_CXXPrivate || access == CX_CXXProtected) {
            return false;
        }
    }
    const struct plg_position position = plg_start_of(definition);
    return position.file == place->file ? position.offset < place->offset
                                        : has_file(&place->included, position.file);
}

/* Lists the structs and enums that logging a value of this type shows first. */
static void find_named_types(struct plg_cursors *found, CXType type)
{
    type = clang_getCanonicalType(type);
    if (clang_getPointeeType(type).kind != CXType_Invalid) {
        find_named_types(found, clang_getPointeeType(type));
    } else if (clang_getArrayElementType(type).kind != CXType_Invalid) {
        find_named_types(found, clang_getArrayElementType(type));
    } else if (type.kind != CXType_Record && type.kind != CXType_Enum) {
        return;
    } else if (strncmp(plg_name_of_type(type), "std::", strlen("std::")) != 0) {
        *PLG_APPEND(found) = clang_getTypeDeclaration(type);
    } else {
        for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++) {
            find_named_types(found, clang_Type_getTemplateArgumentAsType(type, (unsigned)i));
        }
    }
}

/* Each is listed once. The list lasts until plg_free_deferred. */
static struct plg_cursors types_of(const struct plg_cursors *parameters)
{
    struct plg_cursors found = {0};
    for (size_t i = 0; i < parameters->count; i++) {
        find_named_types(&found, clang_getCursorType(parameters->items[i]));
    }
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        size_t first = 0;
        while (first < kept && !clang_equalCursors(found.items[first], found.items[i])) {
            first++;
        }
        found.items[first] = found.items[i];
        kept += first == kept;
    }
    found.count = kept;
    plg_defer_free(found.items);
    return found;
}

static bool shows_by_itself(const struct plg_wanted_types *wanted, CXCursor type, const char *name)
{
    return type.kind == CXCursor_EnumDecl || strncmp(name, "paramlog_", strlen("paramlog_")) == 0 ||
           plg_is_among_types(&wanted->facts->printable, name) ||
           plg_is_among_types(&wanted->facts->rules->described, name);
}

static bool points_to(CXCursor parameter, CXCursor definition)
{
    const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    const CXCursor target = clang_getTypeDeclaration(clang_getPointeeType(type));
    return type.kind == CXType_Pointer &&
           clang_equalCursors(clang_getCursorDefinition(target), definition);
}

/* The macros follow a pointer only to a described type. As a list of one, a class gives its text.
 */
static void list_pointer_to_text(const struct plg_wanted_types *wanted, CXCursor parameter)
{
    const char *function = plg_qualified_name(clang_getCursorSemanticParent(parameter), false);
    const char *name = plg_kept_text(clang_getCursorSpelling(parameter));
    struct plg_rules *rules = wanted->facts->rules;
    for (size_t i = 0; i < rules->count; i++) {
        if (plg_rule_matches(&rules->items[i], function, name)) {
            return;
        }
    }
    plg_add_gap(wanted->gaps, function, name,
                PLG_TEMPORARY_TEXT("--follow '%s.%s:1'", function, name), 1);
}

void plg_list_undescribed(const struct plg_wanted_types *wanted, const struct plg_words *described,
                          const struct plg_cursors *parameters)
{
    const struct plg_cursors types = types_of(parameters);
    bool needs_description = false;
    for (size_t i = 0; i < types.count; i++) {
        const char *name = plg_name_of_type(clang_getCursorType(types.items[i]));
        if (plg_is_among_types(described, name) ||
            plg_is_among_types(&wanted->facts->rules->described, name)) {
            continue;
        }
        needs_description |= !shows_by_itself(wanted, types.items[i], name);
        for (size_t k = 0; k < parameters->count; k++) {
            if (plg_is_among_types(&wanted->facts->printable, name) &&
                points_to(parameters->items[k], clang_getCursorDefinition(types.items[i]))) {
                list_pointer_to_text(wanted, parameters->items[k]);
            }
        }
    }
    if (needs_description) {
        plg_add_gap(wanted->gaps, NULL, "the fields of structs", "--describe", 1);
    }
}

static void want_type(const struct place *place, const char *name, CXCursor definition,
                      const struct plg_cursors *parameters)
{
    struct plg_wanted_types *wanted = place->wanted;
    size_t at = 0;
    while (at < wanted->count && (wanted->items[at].source != place->source ||
                                  strcmp(wanted->items[at].name, name) != 0)) {
        at++;
    }
    if (at == wanted->count) {
        *PLG_APPEND(wanted) = (struct plg_wanted_type){
            .source = place->source,
            .after = place->after,
            .name = name,
            .definition = definition,
            .place = {.file = place->file, .offset = (unsigned)place->offset}};
    }
    wanted->items[at].calls++;
    for (size_t i = 0; i < parameters->count; i++) {
        if (points_to(parameters->items[i], definition)) {
            *PLG_APPEND(&wanted->items[at].pointers) = parameters->items[i];
        }
    }
}

void plg_free_wanted_types(struct plg_wanted_types *wanted)
{
    for (size_t i = 0; i < wanted->count; i++) {
        free(wanted->items[i].pointers.items);
    }
    free(wanted->items);
    free(wanted->includes.items);
}

void plg_want_types(struct plg_wanted_types *wanted, struct plg_source *source, CXCursor outermost,
                    const struct plg_cursors *parameters)
{
    const struct plg_cursors types = types_of(parameters);
    if (!types.count) {
        return;
    }
    const struct plg_token_range tokens = plg_tokens_of(source, outermost);
    struct place place = {.wanted = wanted, .source = source, .file = plg_start_of(outermost).file};
    place.after = wanted->facts->unit->cxx ? place_below(source, tokens.last) : PLG_NOWHERE;
    place.after = place.after == PLG_NOWHERE ? plg_place_above(source, tokens.first) : place.after;
    place.offset = place.after == PLG_NOWHERE ? 0 : source->tokens[place.after].end;
    follow_includes(wanted, &place.included, NULL, SIZE_MAX, place.file);
    follow_includes(wanted, &place.included, place.file, place.offset, place.file);
    for (size_t i = 0; i < types.count; i++) {
        const CXCursor definition = clang_getCursorDefinition(types.items[i]);
        const char *name = plg_name_of_type(clang_getCursorType(types.items[i]));
        if (!clang_Cursor_isNull(definition) && can_name(&place, definition)) {
            want_type(&place, name, definition, parameters);
        } else if (!shows_by_itself(wanted, types.items[i], name)) {
            const struct plg_position start = plg_start_of(definition);
            const bool shares_line = start.file == place.file && !wanted->facts->unit->cxx &&
                                     start.offset < source->tokens[tokens.first].start;
            plg_add_gap(wanted->gaps, NULL,
                        PLG_TEMPORARY_TEXT("%s, which %s", name,
                                           shares_line ? "needs a line end after its definition"
                                                       : "a description cannot name there"),
                        NULL, 1);
        }
    }
    free((void *)place.included.items);
}

#ifdef HAVE_LIBDW
/* --- Most of a unit has nothing to do with the wanted types, and their own headers compile many
 * times faster. Those serve if they mean the same without the rest. */

struct needs {
    const struct plg_wanted_types *wanted;
    struct plg_cursors types; /* definitions */
    struct files headers;     /* that have those */
    struct files all;         /* those, and all that they include */
    bool is_whole_unit;
};

static void need_types_in(struct needs *needs, CXType type)
{
    struct plg_cursors found = {0};
    find_named_types(&found, type);
    for (size_t i = 0; i < found.count; i++) {
        const CXCursor definition = clang_getCursorDefinition(found.items[i]);
        bool is_new = !clang_Cursor_isNull(definition);
        for (size_t k = 0; k < needs->types.count && is_new; k++) {
            is_new = !clang_equalCursors(needs->types.items[k], definition);
        }
        if (is_new) {
            *PLG_APPEND(&needs->types) = definition;
        }
    }
    free(found.items);
}

/* What a pointer leads to is needed only if a rule may follow it. */
static enum CXChildVisitResult visit_member(CXCursor member, CXCursor parent, void *data)
{
    (void)parent;
    struct needs *needs = data;
    const struct plg_rules *rules = needs->wanted->facts->rules;
    const bool is_method = member.kind == CXCursor_CXXMethod;
    const CXType type = is_method ? clang_getCursorResultType(member) : clang_getCursorType(member);
    bool is_shown = clang_getCanonicalType(type).kind != CXType_Pointer;
    for (size_t i = 0; i < rules->count && !is_shown; i++) {
        const char *dot = strrchr(rules->items[i].target, '.');
        is_shown =
            rules->items[i].kind == PLG_RULE_FOLLOW &&
            plg_name_matches(dot ? dot + 1 : "*", plg_kept_text(clang_getCursorSpelling(member)));
    }
    if (is_shown &&
        (is_method
             ? clang_CXXMethod_isConst(member) && !clang_Cursor_getNumArguments(member)
             : member.kind == CXCursor_FieldDecl || member.kind == CXCursor_CXXBaseSpecifier ||
                   clang_Cursor_isAnonymousRecordDecl(member))) {
        need_types_in(needs, type);
    }
    return CXChildVisit_Continue;
}

/* The unit's record of macros also has those that #ifdef and defined() find. */
static enum CXChildVisitResult visit_macro_use(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct needs *needs = data;
    if (cursor.kind == CXCursor_MacroExpansion &&
        !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) &&
        has_file(&needs->all, plg_position_of(clang_getCursorLocation(cursor)).file)) {
        CXFile file =
            plg_position_of(clang_getCursorLocation(clang_getCursorReferenced(cursor))).file;
        needs->is_whole_unit = file && !has_file(&needs->all, file);
    }
    return needs->is_whole_unit ? CXChildVisit_Break : CXChildVisit_Continue;
}

/* Returns a source that includes only the headers of the wanted types, or NULL if that won't do. */
static const char *source_of_headers(const struct plg_wanted_types *wanted)
{
    struct needs needs = {.wanted = wanted};
    for (size_t i = 0; i < wanted->count; i++) {
        need_types_in(&needs, clang_getCursorType(wanted->items[i].definition));
    }
    for (size_t i = 0; i < needs.types.count && !needs.is_whole_unit; i++) {
        const CXCursor type = needs.types.items[i];
        CXCursor outer = type;
        /* Only the code that uses a template makes its instance. */
        for (; clang_isDeclaration(outer.kind); outer = clang_getCursorSemanticParent(outer)) {
            needs.is_whole_unit |= !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(outer));
        }
        needs.is_whole_unit |= clang_Location_isFromMainFile(clang_getCursorLocation(type)) != 0;
        *PLG_APPEND(&needs.headers) = plg_start_of(type).file;
        clang_visitChildren(type, visit_member, &needs);
    }
    const char *text = "";
    follow_includes(wanted, &needs.all, NULL, SIZE_MAX, NULL);
    for (size_t i = 0; i < wanted->includes.count && !needs.is_whole_unit; i++) {
        CXFile file = wanted->includes.items[i].to;
        const char *path =
            file && has_file(&needs.headers, file) && !has_file(&needs.all, file)
                ? plg_defer_free(plg_tool_real_path(plg_kept_text(clang_getFileName(file))))
                : NULL;
        if (path) {
            text = PLG_TEMPORARY_TEXT("%s#include \"%s\"\n", text, path);
            *PLG_APPEND(&needs.all) = file;
            follow_includes(wanted, &needs.all, file, SIZE_MAX, NULL);
        }
    }
    for (size_t i = 0; i < needs.headers.count; i++) {
        needs.is_whole_unit |= !has_file(&needs.all, needs.headers.items[i]);
    }
    if (!needs.is_whole_unit) {
        CXTranslationUnit tree = clang_Cursor_getTranslationUnit(wanted->items->definition);
        clang_visitChildren(clang_getTranslationUnitCursor(tree), visit_macro_use, &needs);
    }
    free(needs.types.items);
    free((void *)needs.headers.items);
    free((void *)needs.all.items);
    return needs.is_whole_unit ? NULL : text;
}

/* --- Describing them. */

static bool compile(const struct plg_wanted_types *wanted, const char *object)
{
    const struct plg_unit *unit = wanted->facts->unit;
    /* These stand in for paramlog's headers, if the unit's flags do not find those. */
    static const char *const headers[] = {"paramlog.h", "paramlog/describe.h", "paramlog/tensor.h"};
    plg_tool_make_folder(plg_temporary_path("paramlog"));
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        plg_write_temporary_file(headers[i], plg_slice_of(""));
    }
    struct plg_command command = {.compiler = plg_cli_format("%s", unit->command.compiler)};
    for (size_t i = 0; i < unit->command.flags.count; i++) {
        plg_add_flag(&command, unit->command.flags.items[i]);
    }
    plg_add_flag(&command, "-idirafter");
    plg_add_flag(&command, plg_temporary_path(""));
    const char *text = source_of_headers(wanted);
    int status = 1;
    if (text) {
        command.is_trial = true;
        status = plg_compile_types(&command, unit->cxx,
                                   plg_write_temporary_file("types", plg_slice_of(text)), object);
    }
    if (status != 0) {
        command.is_trial = false;
        status = plg_compile_types(&command, unit->cxx, unit->name, object);
    }
    if (status != 0) {
        plg_cli_warn("%s: its types are not described: %s: %s", plg_short_path(unit->path),
                     command.compiler, status < 0 ? strerror(errno) : "it does not compile");
    }
    plg_free_command(&command);
    return status == 0;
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

/* Counts the gaps of the types, and of all those that their fields show. */
static void count_gaps(struct plg_descriptions *types, struct plg_gaps *gaps, size_t calls)
{
    for (size_t i = 0; i < types->count; i++) {
        const struct plg_description *type = types->items[i];
        for (size_t k = 0; k < type->gaps.count; k++) {
            plg_add_gap(gaps, NULL, type->gaps.items[k].name, type->gaps.items[k].suggestion,
                        calls);
        }
        for (size_t k = 0; k < type->inner.count; k++) {
            size_t first = 0;
            while (first < types->count && types->items[first] != type->inner.items[k]) {
                first++;
            }
            if (first == types->count) {
                *PLG_APPEND(types) = type->inner.items[k];
            }
        }
    }
}

/* `names` has one for each entry that is a definition of a type, and otherwise NULL. */
static void describe_type(struct plg_job *job, const char *const *names,
                          const struct plg_wanted_types *wanted, const struct plg_wanted_type *type)
{
    const size_t known = job->ready.count;
    struct plg_descriptions found = {0};
    for (size_t i = 0; i < job->entries.count; i++) {
        const struct plg_dwarf_entry *entry = job->entries.items[i];
        if (names[i] && is_same_name(names[i], type->name)) {
            plg_reach(job, entry->die, (struct plg_route){.address = true, .found = &found});
        }
    }
    const bool has_only_text = found.count && found.items[0]->is_better_left &&
                               plg_is_among_types(&job->printable, type->name);
    for (size_t i = 0; i < type->pointers.count && has_only_text; i++) {
        list_pointer_to_text(wanted, type->pointers.items[i]);
    }
    count_gaps(&found, wanted->gaps, type->calls);
    free((void *)found.items);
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
                plg_hide_later_macros(wanted, wanted->items[j].place);
                describe_type(job, names, wanted, &wanted->items[j]);
            }
        }
    }
}

bool plg_describe_wanted(const struct plg_wanted_types *wanted)
{
    const struct plg_unit_facts *facts = wanted->facts;
    plg_open_temporary_folder(NULL);
    struct plg_job job = {
        .path = plg_temporary_path("types.o"), .rules = facts->rules, .only_logged = true};
    for (size_t i = 0; i < facts->printable.count; i++) {
        *PLG_APPEND(&job.printable) = facts->printable.items[i];
    }
    const bool compiled = compile(wanted, job.path);
    if (compiled) {
        plg_debug_open(&job);
        describe_files(&job, wanted);
    }
    plg_free_job(&job);
    plg_close_temporary_folder();
    return compiled;
}
#endif
