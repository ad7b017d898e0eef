#include "tool/instrument/parameters.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/clang/parse.h"
#include "tool/instrument/cursors.h"
#include "tool/instrument/source.h"
#include "tool/instrument/uses.h"

#include <clang-c/Index.h>
#include <paramlog/detail/abi.h>
#include <stdlib.h>
#include <string.h>

/* What the last word of a name tells. */
#define LENGTHS "n l len length size sz count bytes nbytes"
#define ENDS "end limit last"
#define BYTES "buf buffer data bytes p ptr begin start first src " ENDS

struct parameter {
    CXCursor cursor;
    CXType type; /* canonical */
    char *name;
};

struct function {
    const struct plg_source *source;
    CXCursor cursor;
    struct plg_token_range body;
};

struct plg_cursors plg_parameters_of(CXCursor function)
{
    struct plg_cursors found = {0};
    const int count = clang_Cursor_getNumArguments(function);
    for (int i = 0; i < count; i++) {
        *PLG_APPEND(&found) = clang_Cursor_getArgument(function, (unsigned)i);
    }
    /* A template has no such list. Its children may include the parameters of its result's type. */
    const struct plg_cursors children =
        count < 0 ? plg_children_of(function) : (struct plg_cursors){0};
    for (size_t i = 0; i < children.count; i++) {
        const CXCursor child = children.items[i];
        if (child.kind == CXCursor_ParmDecl &&
            clang_getCursorSemanticParent(child).kind != CXCursor_TranslationUnit) {
            *PLG_APPEND(&found) = child;
        }
    }
    free(children.items);
    return found;
}

/* Whether the last word of a name such as out_buf, outBuf or buf2 is among `words`. */
static bool ends_in(const char *name, const char *words)
{
    char word[16];
    size_t end = strlen(name);
    while (end > 0 && (plg_is_digit(name[end - 1]) || name[end - 1] == '_')) {
        end--;
    }
    size_t start = end;
    while (start > 0 && name[start - 1] != '_' &&
           (start == end || plg_lower(name[start]) == name[start])) {
        start--;
    }
    size_t length = 0;
    for (; start + length < end && length < sizeof word; length++) {
        word[length] = plg_lower(name[start + length]);
    }
    return plg_is_among((struct plg_slice){word, length}, words);
}

static bool is_named_as_output(const char *name)
{
    return ends_in(name, "out") || strncmp(name, "out_", strlen("out_")) == 0;
}

static bool has_typedef(CXType type, const char *names)
{
    bool found = false;
    while (!found && (type.kind == CXType_Typedef || type.kind == CXType_Elaborated)) {
        if (type.kind == CXType_Elaborated) {
            type = clang_Type_getNamedType(type);
        } else {
            char *name = plg_clang_text(clang_getTypedefName(type));
            found = plg_is_among(plg_slice_of(name), names);
            free(name);
            type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
        }
    }
    return found;
}

static bool spelling_ends_with(CXType type, const char *end)
{
    char *spelling = plg_clang_text(clang_getTypeSpelling(type));
    const bool found = plg_ends_with(plg_slice_of(spelling), end);
    free(spelling);
    return found;
}

/* On some systems it is a char *. libclang cannot look through the using-declaration of
 * std::va_list. */
static bool is_va_list(const struct parameter *p)
{
    const CXType type = clang_getCursorType(p->cursor);
    return has_typedef(type, "__builtin_va_list") || spelling_ends_with(type, "std::va_list");
}

/* T or `typename T::U`, which may turn out to be char, or a pointer to it. */
static bool is_template_parameter(CXType type)
{
    char *spelling = plg_clang_text(clang_getTypeSpelling(type));
    const char *bare = spelling + (strncmp(spelling, "const ", 6) == 0 ? 6 : 0);
    const bool found = type.kind == CXType_Unexposed && (strstr(bare, "type-parameter-") == bare ||
                                                         strstr(bare, "typename ") == bare);
    free(spelling);
    return found;
}

static CXType target_of(CXType type)
{
    const CXType element = clang_getArrayElementType(type);
    return element.kind != CXType_Invalid ? element : clang_getPointeeType(type);
}

static bool is_character(const struct parameter *p, CXType target)
{
    return target.kind == CXType_Char_S || target.kind == CXType_Char_U ||
           target.kind == CXType_WChar || target.kind == CXType_Char16 ||
           target.kind == CXType_Char32 || spelling_ends_with(target, "char8_t") ||
           has_typedef(target_of(clang_getCursorType(p->cursor)), "wchar_t char16_t char32_t");
}

/* Whether `next` gives the length or the end of the text before it, which then needs no NUL. */
static bool bounds_text(const struct parameter *next)
{
    if (next->type.kind == CXType_Pointer) {
        return ends_in(next->name, ENDS);
    }
    return next->type.kind > CXType_Char32 && next->type.kind <= CXType_Int128 &&
           (ends_in(next->name, LENGTHS) || plg_ends_with(plg_slice_of(next->name), "len") ||
            has_typedef(clang_getCursorType(next->cursor), "size_t ssize_t"));
}

static bool must_not_be_read(const struct function *f, const struct parameter *p)
{
    const CXType target = target_of(p->type);
    const bool array = p->type.kind != CXType_Pointer;
    const bool constant = clang_isConstQualifiedType(array ? p->type : target);
    if (is_character(p, target)) {
        return !constant || p->type.kind == CXType_ConstantArray || ends_in(p->name, BYTES) ||
               bounds_text(p + 1);
    }
    if (target.kind != CXType_Record && target.kind != CXType_Unexposed) {
        return false; /* the macro shows any other pointer as an address */
    }
    const struct plg_uses uses = plg_uses_of(f->source, f->body, p->name, false);
    return is_template_parameter(target) || array || uses.stepped || ends_in(p->name, ENDS) ||
           (!constant && clang_isPODType(target) && (uses.filled || is_named_as_output(p->name)));
}

/* An object with a constructor has a value even if the function only writes to it. */
static bool refers_to_output(const struct function *f, const struct parameter *p)
{
    const CXType target = clang_getPointeeType(p->type);
    if (clang_isConstQualifiedType(target)) {
        return false;
    }
    if (is_character(p, target_of(target))) {
        return true;
    }
    return (clang_isPODType(target) || is_template_parameter(target)) &&
           (is_named_as_output(p->name) || plg_uses_of(f->source, f->body, p->name, true).filled);
}

/* Nothing can show a T without reading it as text when it is a char *. */
static bool may_be_iterator(const struct function *f, const struct parameter *p)
{
    const CXType type = p->type.kind == CXType_RValueReference ? target_of(p->type) : p->type;
    if (!is_template_parameter(type)) {
        return false;
    }
    const struct plg_uses uses = plg_uses_of(f->source, f->body, p->name, false);
    return uses.dereferenced || uses.indexed || is_named_as_output(p->name) ||
           ends_in(p->name, BYTES " dst dest");
}

/* The field of the same type that the initialiser `field(std::move(p))` fills, or NULL. */
static char *field_that_takes(const struct function *f, const struct parameter *p, size_t move)
{
    const size_t field = move - 6; /* field ( std :: move ( */
    if (!plg_token_is(f->source, move - 2, "move") || !plg_token_is(f->source, move - 4, "std") ||
        !plg_token_is(f->source, move + 1, ")") || !plg_token_is(f->source, move + 2, ") }")) {
        return NULL;
    }
    const CXType type = p->type.kind == CXType_RValueReference ? target_of(p->type) : p->type;
    const struct plg_cursors children = plg_children_of(f->cursor);
    char *name = NULL;
    for (size_t i = 0; i < children.count && !name; i++) {
        const CXCursor child = children.items[i];
        const CXType taken = clang_getCanonicalType(clang_getCursorType(child));
        if (child.kind == CXCursor_MemberRef && plg_tokens_of(f->source, child).first == field &&
            (clang_equalTypes(taken, type) ||
             (taken.kind == CXType_Record && clang_equalCursors(clang_getTypeDeclaration(taken),
                                                                clang_getTypeDeclaration(type))))) {
            name = plg_clang_text(clang_getCursorSpelling(child));
        }
    }
    free(children.items);
    return name;
}

/* A constructor's initialisers run before its body, and may have emptied an object. */
static size_t moved_at(const struct function *f, const struct parameter *p)
{
    const CXType type =
        p->type.kind == CXType_RValueReference || p->type.kind == CXType_LValueReference
            ? target_of(p->type)
            : p->type;
    const struct plg_token_range head = {plg_tokens_of(f->source, p->cursor).last + 1,
                                         f->body.first};
    return (type.kind == CXType_Record || type.kind == CXType_Unexposed) &&
                   !clang_isPODType(type) && !clang_isConstQualifiedType(type)
               ? plg_find_move(f->source, head, p->name)
               : PLG_NOWHERE;
}

struct choice {
    char *argument;      /* NULL to leave the parameter out */
    const char *why_not; /* if that needs saying */
    bool read;
};

static struct choice choose(const struct function *f, const struct parameter *p)
{
    const char *name = p->name;
    if (!*name || is_va_list(p)) {
        return (struct choice){0};
    }
    const size_t move = moved_at(f, p);
    if (move != PLG_NOWHERE) {
        char *field = field_that_takes(f, p, move);
        char *argument =
            field ? plg_cli_format("PARAMLOG_NAMED(\"%s\", this->%s)", name, field) : NULL;
        free(field);
        return (struct choice){argument, "an initialiser has moved it", true};
    }
    if (spelling_ends_with(p->type, "...")) {
        return (struct choice){plg_cli_format("%s...", name), NULL, false};
    }
    if (may_be_iterator(f, p)) {
        return (struct choice){NULL, "it may point into a buffer", false};
    }
    if (p->type.kind == CXType_LValueReference && refers_to_output(f, p)) {
        return (struct choice){plg_cli_format("PARAMLOG_ADDRESS(&%s)", name), NULL, false};
    }
    const bool points =
        p->type.kind == CXType_Pointer || clang_getArrayElementType(p->type).kind != CXType_Invalid;
    if (points && must_not_be_read(f, p)) {
        return (struct choice){plg_cli_format("PARAMLOG_ADDRESS(%s)", name), NULL, false};
    }
    return (struct choice){plg_cli_format("%s", name), NULL, true};
}

/* A constant reference to a pointer is as good as the pointer. */
static CXType type_of(CXCursor parameter)
{
    const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    const CXType target = clang_getPointeeType(type);
    return type.kind == CXType_LValueReference && target.kind == CXType_Pointer &&
                   clang_isConstQualifiedType(target)
               ? target
               : type;
}

struct plg_call_arguments plg_arguments_for(const struct plg_source *source, CXCursor function,
                                            struct plg_token_range body, struct plg_cursors *read)
{
    const struct plg_cursors cursors = plg_parameters_of(function);
    /* An empty one follows the last, so that each has a next. */
    struct parameter *parameters = plg_filled(cursors.count + 1, sizeof *parameters, 0);
    for (size_t i = 0; i < cursors.count; i++) {
        const CXCursor cursor = cursors.items[i];
        parameters[i] = (struct parameter){cursor, type_of(cursor),
                                           plg_clang_text(clang_getCursorSpelling(cursor))};
    }
    struct plg_call_arguments arguments = {0};
    for (struct parameter *p = parameters; p < parameters + cursors.count; p++) {
        const struct choice choice = arguments.names.count == PARAMLOG_MAX_ARGUMENTS_
                                         ? (struct choice){NULL, "a call takes 64 arguments", false}
                                         : choose(&(struct function){source, function, body}, p);
        if (choice.argument) {
            plg_append_text(&arguments.text, arguments.names.count ? ", " : "");
            plg_append_text(&arguments.text, choice.argument);
            plg_add_word(&arguments.names, plg_cli_format("%s", p->name));
        } else if (choice.why_not) {
            plg_add_word(&arguments.notes, plg_cli_format("%s: %s", p->name, choice.why_not));
        }
        if (choice.argument && choice.read) {
            *PLG_APPEND(read) = p->cursor;
        }
        free(choice.argument);
        free(p->name);
    }
    free(parameters);
    free(cursors.items);
    return arguments;
}
