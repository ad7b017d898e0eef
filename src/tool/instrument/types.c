#include "tool/instrument/types.h"

#include "tool/base/memory.h"
#include "tool/clang/parse.h"
#include "tool/instrument/cursors.h"
#include "tool/instrument/layout.h"
#include "tool/instrument/marks.h"
#include "tool/instrument/source.h"
#include "tool/instrument/units.h"

#include <clang-c/Index.h>
#include <stdlib.h>
#include <string.h>

/* Where descriptions would go. */
struct place {
    struct plg_wanted_types *wanted;
    struct plg_source *source;
    CXFile file;
    size_t after;
    struct PLG_LIST(CXFile) included; /* by the file, above the place */
};

/* In C a description applies to the calls below it, so it follows whatever precedes the function.
 */
static size_t place_above(const struct plg_source *source, size_t function)
{
    size_t last = PLG_NOWHERE;
    for (size_t at = 0; at < function; at++) {
        const struct plg_generated generated = plg_generated_at(source, at);
        if (generated.kind == PLG_BLOCK) {
            at = generated.tokens.last;
        } else if (plg_is_directive(source, at, "include")) {
            last = at;
        }
    }
    for (size_t i = 0; i < source->declarations.count; i++) {
        const size_t end = source->declarations.items[i].last;
        last = end < function && (last == PLG_NOWHERE || end > last) ? end : last;
    }
    if (last == PLG_NOWHERE) {
        return last;
    }
    const size_t next = plg_next_code(source, last);
    last = plg_token_is(source, next, ";") ? next : last;
    return plg_place_between(source, last, (struct plg_token_range){function, function});
}

/* In C++ it applies to the whole file, so it can follow the namespace that defines the type. */
static size_t place_below(const struct plg_source *source, size_t last)
{
    const size_t next = plg_next_code(source, last);
    last = plg_token_is(source, next, ";") ? next : last;
    const size_t end = plg_last_on_line(source, last);
    return plg_next_code(source, last) > end ? end : PLG_NOWHERE;
}

static bool is_included(const struct place *place, CXFile file)
{
    for (size_t i = 0; i < place->included.count; i++) {
        if (place->included.items[i] == file) {
            return true;
        }
    }
    return false;
}

static void follow_includes(struct place *place, CXFile from, size_t limit)
{
    const struct plg_cursors *includes = &place->wanted->includes;
    for (size_t i = 0; i < includes->count; i++) {
        CXFile file = clang_getIncludedFile(includes->items[i]);
        if (file && file != place->file && !is_included(place, file)) {
            const struct plg_position position = plg_start_of(includes->items[i]);
            if (position.file == from && position.offset < limit) {
                *PLG_APPEND(&place->included) = file;
                follow_includes(place, file, SIZE_MAX);
            }
        }
    }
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
    return position.file == place->file ? position.offset < place->source->tokens[place->after].end
                                        : is_included(place, position.file);
}

static void want_name(const struct place *place, char *name)
{
    struct plg_wanted_types *wanted = place->wanted;
    for (size_t i = 0; i < wanted->count; i++) {
        if (wanted->items[i].source == place->source && strcmp(wanted->items[i].name, name) == 0) {
            free(name);
            return;
        }
    }
    *PLG_APPEND(wanted) = (struct plg_wanted_type){place->source, place->after, name};
}

static void want_type(const struct place *place, CXType type)
{
    if (type.kind == CXType_LValueReference || type.kind == CXType_RValueReference) {
        type = clang_getPointeeType(type);
    }
    if (type.kind == CXType_Pointer && clang_getPointeeType(type).kind == CXType_Record) {
        type = clang_getPointeeType(type);
    }
    if (type.kind != CXType_Record && type.kind != CXType_Enum) {
        return;
    }
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const CXCursor definition = clang_getCursorDefinition(declaration);
    char *own_name = plg_clang_text(clang_getCursorSpelling(declaration));
    /* A type without a tag is spelled as its typedef. */
    char *name = *own_name
                     ? plg_qualified_name(declaration, true)
                     : plg_clang_text(clang_getTypeSpelling(clang_getCursorType(declaration)));
    free(own_name);
    if (strncmp(name, "std::", strlen("std::")) == 0) {
        for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++) {
            want_type(place, clang_getCanonicalType(
                                 clang_Type_getTemplateArgumentAsType(type, (unsigned)i)));
        }
    } else if (!clang_Cursor_isNull(definition) && can_name(place, definition)) {
        want_name(place, name);
        return;
    }
    free(name);
}

void plg_want_types(struct plg_wanted_types *wanted, const struct plg_unit *unit,
                    struct plg_source *source, CXCursor outermost,
                    const struct plg_cursors *parameters)
{
    const struct plg_token_range tokens = plg_tokens_of(source, outermost);
    struct place place = {.wanted = wanted, .source = source, .file = plg_start_of(outermost).file};
    place.after = unit->cxx ? place_below(source, tokens.last) : place_above(source, tokens.first);
    if (place.after >= source->token_count || !parameters->count) {
        return;
    }
    follow_includes(&place, place.file, source->tokens[place.after].end);
    for (size_t i = 0; i < parameters->count; i++) {
        want_type(&place, clang_getCanonicalType(clang_getCursorType(parameters->items[i])));
    }
    free((void *)place.included.items);
}

void plg_free_wanted_types(struct plg_wanted_types *wanted)
{
    for (size_t i = 0; i < wanted->count; i++) {
        free(wanted->items[i].name);
    }
    free(wanted->items);
    free(wanted->includes.items);
}
