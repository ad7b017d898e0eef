#include "tool/clang/declarations.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/clang/parse.h"
#include "tool/rules/member.h"
#include "tool/rules/rules.h"

#include <clang-c/Index.h>
#include <stdlib.h>
#include <string.h>

/* --- Cursors and their names. */

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, void *data)
{
    (void)parent;
    struct plg_cursors *children = data;
    *PLG_APPEND(children) = child;
    return CXChildVisit_Continue;
}

struct plg_cursors plg_children_of(CXCursor parent)
{
    struct plg_cursors children = {0};
    clang_visitChildren(parent, add_child, &children);
    return children;
}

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

static char *name_of(CXCursor cursor)
{
    return plg_kept_text(clang_getCursorSpelling(cursor));
}

char *plg_qualified_name(CXCursor cursor, bool with_template_arguments)
{
    char *name = PLG_TEMPORARY(1);
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor)) {
        char *part = with_template_arguments ? plg_kept_text(clang_getCursorDisplayName(cursor))
                                             : name_of(cursor);
        /* The constructor of a template is spelled Name<T>. */
        if (!with_template_arguments && strncmp(part, "operator", strlen("operator")) != 0) {
            part[strcspn(part, "<")] = '\0';
        }
        name = PLG_TEMPORARY_TEXT("%s%s%s", part, *part && *name ? "::" : "", name);
    }
    return name;
}

/* A type without a tag is spelled as its typedef. */
char *plg_name_of_type(CXType type)
{
    const CXCursor declaration = clang_getTypeDeclaration(type);
    return *name_of(declaration)
               ? plg_qualified_name(declaration, true)
               : plg_kept_text(clang_getTypeSpelling(clang_getCursorType(declaration)));
}

/* --- Types. */

static struct plg_slice spelling_of(CXType type)
{
    struct plg_slice text = plg_slice_of(plg_kept_text(clang_getTypeSpelling(type)));
    while (plg_starts_with(text, plg_slice_of("const ")) ||
           plg_starts_with(text, plg_slice_of("volatile "))) {
        plg_take_until(&text, ' ');
    }
    return text;
}

static bool has_typedef(CXType type, const char *names)
{
    while (type.kind == CXType_Typedef || type.kind == CXType_Elaborated) {
        if (type.kind == CXType_Elaborated) {
            type = clang_Type_getNamedType(type);
        } else if (plg_is_among(plg_slice_of(plg_kept_text(clang_getTypedefName(type))), names)) {
            return true;
        } else {
            type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
        }
    }
    return false;
}

static bool is_array(CXType type)
{
    return clang_getArrayElementType(type).kind != CXType_Invalid;
}

static CXType target_of(CXType type)
{
    return is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
}

/* Returns whether it is T or `typename T::U`, which may turn out to be any type. */
static bool is_template_parameter(CXType type)
{
    const struct plg_slice spelling = spelling_of(type);
    return type.kind == CXType_Unexposed &&
           (plg_starts_with(spelling, plg_slice_of("type-parameter-")) ||
            plg_starts_with(spelling, plg_slice_of("typename ")));
}

static bool is_standard(CXType type, const char *templates)
{
    const struct plg_slice name =
        plg_slice_of(plg_qualified_name(clang_getTypeDeclaration(type), false));
    const char *colon = plg_find_last(name, ':');
    return plg_starts_with(name, plg_slice_of("std::")) &&
           (!templates || plg_is_among(plg_slice_of(colon + 1), templates));
}

static enum CXVisitorResult add_field(CXCursor field, void *data)
{
    struct plg_cursors *fields = data;
    *PLG_APPEND(fields) = field;
    return CXVisit_Continue;
}

/* Lists a class's fields, and then its other members. libclang has only the fields of a template's
 * instance, so the rest come from the template. */
static struct plg_cursors members_of(CXType type)
{
    struct plg_cursors members = {0};
    clang_Type_visitFields(type, add_field, &members);
    const CXCursor definition = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    const CXCursor pattern = clang_getSpecializedCursorTemplate(definition);
    const struct plg_cursors children =
        plg_children_of(clang_Cursor_isNull(pattern) ? definition : pattern);
    for (size_t i = 0; i < children.count; i++) {
        if (children.items[i].kind != CXCursor_FieldDecl) {
            *PLG_APPEND(&members) = children.items[i];
        }
    }
    free(children.items);
    plg_defer_free(members.items);
    return members;
}

static bool is_hidden(CXCursor member)
{
    const enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(member);
    return access == CX_CXXPrivate || access == CX_CXXProtected;
}

/* Returns whether logging a value runs none of the program's code and walks no container. A class
 * with hidden fields would be read through its getters. */
static bool is_plain(CXType type, const struct plg_words *printable)
{
    for (type = clang_getCanonicalType(type); is_array(type);) {
        type = clang_getArrayElementType(type);
    }
    if (!printable || type.kind != CXType_Record) {
        return !printable || type.kind != CXType_Unexposed;
    }
    bool plain = !plg_is_among_types(printable, plg_name_of_type(type)) &&
                 (!is_standard(type, NULL) || is_standard(type, "array"));
    const struct plg_cursors members = members_of(type);
    for (size_t i = 0; i < members.count && plain; i++) {
        const CXCursor member = members.items[i];
        if (member.kind == CXCursor_FieldDecl || member.kind == CXCursor_CXXBaseSpecifier) {
            plain = !is_hidden(member) && is_plain(clang_getCursorType(member), printable);
        }
    }
    return plain;
}

static enum plg_item item_of(CXType type, const struct plg_words *printable)
{
    switch (type.kind) {
    case CXType_Void:
        return PLG_ITEM_VOID;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return PLG_ITEM_FUNCTION;
    case CXType_Char_S:
    case CXType_Char_U:
    case CXType_WChar:
    case CXType_Char16:
    case CXType_Char32:
        return PLG_ITEM_CHARACTER;
    case CXType_Enum:
        return PLG_ITEM_ENUM;
    case CXType_Record:
        /* A template's instance is complete only once something needs it to be. */
        if (clang_Type_getSizeOf(type) == CXTypeLayoutError_Incomplete) {
            return clang_Type_getNumTemplateArguments(type) > 0 ? PLG_ITEM_CLASS : PLG_ITEM_OPAQUE;
        }
        return is_plain(type, printable) ? PLG_ITEM_STRUCT : PLG_ITEM_CLASS;
    case CXType_Unexposed:
        return plg_is_among(spelling_of(type), "char8_t") ? PLG_ITEM_CHARACTER
               : is_template_parameter(type)              ? PLG_ITEM_ANY
               : printable                                ? PLG_ITEM_CLASS
                                                          : PLG_ITEM_NUMBER;
    default:
        return type.kind > CXType_Bool && type.kind <= CXType_Int128 ? PLG_ITEM_INTEGER
                                                                     : PLG_ITEM_NUMBER;
    }
}

/* --- Members. */

struct declaration {
    CXType item;
    const struct plg_words *printable;
};

static bool has_member_named(CXType type, const char *name)
{
    const struct plg_cursors members =
        type.kind == CXType_Record ? members_of(type) : (struct plg_cursors){0};
    for (size_t i = 0; i < members.count; i++) {
        if (strcmp(name_of(members.items[i]), name) == 0) {
            return true;
        }
    }
    return false;
}

/* An rvalue reference hands its object over, so it is as good as a value, unless it is a template's
 * and may bind to anything. A const reference to a pointer is as good as the pointer. */
static CXType without_reference(CXType type, struct plg_member *member)
{
    if (type.kind != CXType_LValueReference && type.kind != CXType_RValueReference) {
        return type;
    }
    const CXType target = clang_getPointeeType(type);
    member->is_const = clang_isConstQualifiedType(target);
    member->is_reference = type.kind == CXType_LValueReference
                               ? !member->is_const || target.kind != CXType_Pointer
                               : is_template_parameter(target);
    member->may_overload_address = !member->is_const && has_member_named(target, "operator&");
    return target;
}

/* The macros follow a smart pointer as they do a plain one. */
static void look_into_smart_pointer(struct plg_member *member, CXType type,
                                    const struct plg_words *printable)
{
    const CXType target = clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, 0));
    if (!member->pointers && !member->rank && (!member->is_reference || member->is_const) &&
        is_standard(type, "unique_ptr shared_ptr") && target.kind == CXType_Record &&
        !clang_isConstQualifiedType(target) && !is_plain(target, printable)) {
        member->is_smart_pointer = true;
        member->is_reference = false;
    }
}

static const char *item_type_of(const struct plg_member *member, CXType declared, CXType item)
{
    if (item.kind == CXType_Record) {
        return plg_name_of_type(item);
    }
    const char *text = spelling_of(member->item == PLG_ITEM_ANY ? declared : item).text;
    /* The parser may have had __fp16 in the place of the compiler's _Float16. */
    return strchr(text, '(') || strcmp(text, "__fp16") == 0 ? NULL : text;
}

static struct plg_member member_of(const char *name, CXType declared, bool is_parameter,
                                   const struct plg_words *printable)
{
    struct plg_member member = {.name = name};
    CXType type = clang_getCanonicalType(declared);
    const bool decays = is_parameter && (is_array(type) || type.kind == CXType_FunctionProto);
    type = without_reference(type, &member);
    bool is_const = clang_isConstQualifiedType(type);
    member.length = clang_getArraySize(type) > 0 ? (uint64_t)clang_getArraySize(type) : 0;
    for (member.pointers = decays; is_array(type); type = clang_getArrayElementType(type)) {
        member.rank++;
    }
    for (; type.kind == CXType_Pointer; member.pointers++) {
        type = clang_getPointeeType(type);
        is_const = clang_isConstQualifiedType(type);
    }
    member.is_const = member.is_reference ? member.is_const : is_const;
    member.item = item_of(type, printable);
    const CXType target = member.pointers ? target_of(declared) : declared;
    if (member.pointers && (is_array(type) || clang_isVolatileQualifiedType(type))) {
        member.item = PLG_ITEM_OPAQUE;
    } else if (has_typedef(target, "wchar_t char16_t char32_t")) {
        member.item = PLG_ITEM_CHARACTER;
        member.is_const &= !member.pointers || printable != NULL; /* C has these as integers */
    }
    member.item_type = item_type_of(&member, declared, type);
    member.is_size = has_typedef(target, "size_t ssize_t");
    look_into_smart_pointer(&member, type, printable);
    struct declaration *declaration = PLG_TEMPORARY(sizeof *declaration);
    *declaration = (struct declaration){type, printable};
    member.declaration = declaration;
    return member;
}

static bool find_in_type(struct declaration outer, const char *name, struct plg_member *found)
{
    const struct plg_cursors members =
        outer.item.kind == CXType_Record ? members_of(outer.item) : (struct plg_cursors){0};
    for (size_t i = 0; i < members.count; i++) {
        const CXCursor member = members.items[i];
        const CXType type = clang_getCursorType(member);
        const bool matches = strcmp(name_of(member), name) == 0;
        const int arguments = clang_Cursor_getNumArguments(member);
        if (is_hidden(member)) {
            continue;
        }
        if (member.kind == CXCursor_FieldDecl && matches) {
            *found = member_of(name, type, false, outer.printable);
            return true;
        }
        if (member.kind == CXCursor_CXXMethod && matches && clang_CXXMethod_isConst(member) &&
            arguments <= 1) {
            *found = member_of(name, clang_getCursorResultType(member), false, outer.printable);
            found->expression = PLG_TEMPORARY_TEXT("%s()", name);
            found->is_getter = true;
            found->takes_index = arguments == 1;
            return true;
        }
        if (member.kind == CXCursor_CXXBaseSpecifier &&
            find_in_type((struct declaration){clang_getCanonicalType(type), outer.printable}, name,
                         found)) {
            return true;
        }
    }
    return false;
}

static bool find_inside(const struct plg_member *outer, const char *name, struct plg_member *found)
{
    return outer->declaration &&
           find_in_type(*(const struct declaration *)outer->declaration, name, found);
}

static struct plg_member parameter_of(CXCursor parameter, const struct plg_words *printable)
{
    const CXType declared = clang_getCursorType(parameter);
    const char *text = plg_kept_text(clang_getTypeSpelling(clang_getCanonicalType(declared)));
    /* libclang shows the type of a pack only as text. */
    if (plg_ends_with(plg_slice_of(text), "...")) {
        return (struct plg_member){.name = name_of(parameter),
                                   .item = PLG_ITEM_ANY,
                                   .is_pack = true,
                                   .pointers = strchr(text, '*') != NULL,
                                   .is_reference = strchr(text, '&') != NULL,
                                   .is_const = strncmp(text, "const ", strlen("const ")) == 0};
    }
    struct plg_member member = member_of(name_of(parameter), declared, true, printable);
    /* On some systems it is a char *. libclang cannot look through the using-declaration of
     * std::va_list. */
    if (has_typedef(declared, "__builtin_va_list") ||
        plg_ends_with(spelling_of(declared), "std::va_list")) {
        member.obstacle = "it is a va_list";
    }
    return member;
}

struct plg_owner plg_owner_of_function(CXCursor function, const struct plg_words *printable)
{
    struct plg_owner owner = {.names = {plg_qualified_name(function, false)},
                              .is_function = true,
                              .cxx = printable != NULL,
                              .find_inside = find_inside};
    const struct plg_cursors parameters = plg_parameters_of(function);
    for (size_t i = 0; i < parameters.count; i++) {
        *PLG_APPEND(&owner) = parameter_of(parameters.items[i], printable);
    }
    free(parameters.items);
    const CXType result = clang_getCursorResultType(function);
    if (clang_getCanonicalType(result).kind != CXType_Void && result.kind != CXType_Invalid) {
        struct plg_member member = member_of("result", result, false, printable);
        member.is_result = true;
        *PLG_APPEND(&owner) = member;
    }
    plg_defer_free(owner.items);
    return owner;
}

/* --- What a whole unit declares. */

static enum CXChildVisitResult visit_printer(CXCursor cursor, CXCursor parent, void *data)
{
    const enum CXCursorKind kind = cursor.kind;
    if (kind == CXCursor_Namespace) {
        return strcmp(name_of(cursor), "std") == 0 ? CXChildVisit_Continue : CXChildVisit_Recurse;
    }
    if (kind != CXCursor_FunctionDecl && kind != CXCursor_FunctionTemplate &&
        kind != CXCursor_CXXMethod) {
        return clang_isDeclaration(kind) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    }
    const char *name = name_of(cursor);
    if (!plg_is_among(plg_slice_of(name), "to_string operator<<")) {
        return CXChildVisit_Continue;
    }
    const struct plg_cursors parameters = plg_parameters_of(cursor);
    CXCursor printed = parent;
    if (parameters.count) {
        CXType type =
            clang_getCanonicalType(clang_getCursorType(parameters.items[parameters.count - 1]));
        printed = clang_getTypeDeclaration(
            type.kind == CXType_LValueReference ? clang_getPointeeType(type) : type);
    }
    if (parameters.count == (*name != 't' ? 2U : kind == CXCursor_CXXMethod ? 0U : 1U)) {
        struct plg_words *names = data;
        *PLG_APPEND(names) = plg_qualified_name(printed, false);
    }
    free(parameters.items);
    return CXChildVisit_Continue;
}

struct plg_words plg_find_printable_types(CXTranslationUnit unit)
{
    struct plg_words names = {0};
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit_printer, &names);
    return names;
}

static enum CXChildVisitResult visit_macro(CXCursor cursor, CXCursor parent, void *rules)
{
    (void)parent;
    if (cursor.kind != CXCursor_MacroDefinition) {
        return CXChildVisit_Continue;
    }
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit, clang_getCursorExtent(cursor), &tokens, &count);
    struct plg_buffer text = {0};
    for (unsigned i = 1; i < count; i++) {
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment) {
            plg_append_text(&text, text.length ? " " : "");
            plg_append_text(&text, plg_kept_text(clang_getTokenSpelling(unit, tokens[i])));
        }
    }
    *plg_reserve(&text, 1) = '\0';
    struct plg_macro *macro = plg_add_macro(
        rules, name_of(cursor), clang_Cursor_isMacroFunctionLike(cursor) ? NULL : text.text);
    unsigned offset;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &macro->file, NULL, NULL, &offset);
    macro->offset = offset;
    free(text.text);
    clang_disposeTokens(unit, tokens, count);
    return CXChildVisit_Continue;
}

void plg_read_macros(struct plg_rules *rules, CXTranslationUnit unit)
{
    plg_forget_macros(rules);
    if (plg_has_rule(rules, PLG_RULE_CONSTANTS)) {
        clang_visitChildren(clang_getTranslationUnitCursor(unit), visit_macro, rules);
    }
}
