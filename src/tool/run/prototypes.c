#include "tool/run/prototypes.h"

#include "os/preload.h"
#include "text/hash.h"
#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/parse.h"

#include <clang-c/Index.h>
#include <paramlog/detail/abi.h>
#include <stdlib.h>
#include <string.h>

/* The stubs keep vector registers of this many bytes. */
enum { WIDEST_ARGUMENT = 16, MOST_SPARES = 8 };

/* What the shim calls on the way to any real function, or defines itself. */
static const char needed_by_shim[] =
    "dl_iterate_phdr dlsym dlvsym dlopen dlclose dlerror dladdr dladdr1 getauxval __errno_location "
    "pthread_setcancelstate memcpy memmove memset strlen";
static const char returning_twice[] =
    "setjmp _setjmp sigsetjmp __sigsetjmp getcontext swapcontext vfork";

struct reading {
    const struct plg_run_request *request;
    struct plg_interface interface;
    struct PLG_LIST(CXFile) named_files; /* one for each -H */
    bool *pattern_used;
};

static char *kept(CXString string)
{
    char *text = PLG_TEMPORARY_TEXT("%s", clang_getCString(string));
    clang_disposeString(string);
    return text;
}

static bool is_listed(const char *name, const char *list)
{
    return strstr(PLG_TEMPORARY_TEXT(" %s ", list), PLG_TEMPORARY_TEXT(" %s ", name)) != NULL;
}

static bool is_array(CXType type)
{
    return clang_getArrayElementType(type).kind != CXType_Invalid;
}

static bool is_function(CXType type)
{
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

static bool is_va_list(CXType type)
{
    for (CXCursor name; (name = clang_getTypeDeclaration(type)).kind == CXCursor_TypedefDecl;
         type = clang_getTypedefDeclUnderlyingType(name)) {
        if (strcmp(kept(clang_getCursorSpelling(name)), "__builtin_va_list") == 0) {
            return true;
        }
    }
    return false;
}

/* Only what is const can be trusted to have been filled in. */
static bool is_followed(CXType pointee)
{
    const bool is_text = pointee.kind == CXType_Char_S || pointee.kind == CXType_Char_U;
    const bool is_struct = pointee.kind == CXType_Record && clang_Type_getSizeOf(pointee) > 0;
    return clang_isConstQualifiedType(pointee) && !clang_isVolatileQualifiedType(pointee) &&
           (is_text || is_struct);
}

/* What stands in an array parameter's brackets, as in [static 3], is allowed nowhere else. */
static const char *spell(CXType type)
{
    const char *text = kept(clang_getTypeSpelling(type));
    if (is_array(type)) {
        const CXType element = clang_getArrayElementType(type);
        return is_array(element) ? "const void *" : PLG_TEMPORARY_TEXT("%s *", spell(element));
    }
    return strpbrk(text, "([") ? PLG_TEMPORARY_TEXT("__typeof__(%s)", text) : text;
}

static struct plg_passed *classify(struct plg_prototype *prototype, const char *name, CXType type)
{
    const CXType plain = clang_getCanonicalType(type);
    const CXType pointee = clang_getPointeeType(plain);
    const bool is_pointer = plain.kind == CXType_Pointer || is_array(plain) || is_function(plain);
    struct plg_passed *passed = PLG_TEMPORARY(sizeof *passed);
    passed->name = name;
    passed->type = spell(type);
    passed->is_left_out = is_va_list(type);
    passed->as_address = is_pointer && !is_followed(pointee);
    passed->may_need_description = plain.kind == CXType_Record || plain.kind == CXType_Enum ||
                                   (pointee.kind == CXType_Record && !passed->as_address);
    if (strstr(passed->type, "(unnamed ") || strstr(passed->type, "(anonymous ") ||
        (!is_pointer && clang_Type_getSizeOf(plain) < 0)) {
        prototype->obstacle = "with an incomplete or unnamed type";
    } else if (!is_pointer && clang_Type_getAlignOf(plain) > WIDEST_ARGUMENT) {
        prototype->obstacle = "with a wide vector by value";
    }
    return passed;
}

static const char *obstacle_of(CXCursor cursor, const char *symbol)
{
    const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if (clang_Cursor_isFunctionInlined(cursor) ||
        clang_getCursorLinkage(cursor) != CXLinkage_External) {
        return "inline";
    }
    if (type.kind != CXType_FunctionProto) {
        return "without a prototype";
    }
    if (clang_isFunctionTypeVariadic(type)) {
        return "variadic";
    }
    if (clang_getFunctionTypeCallingConv(type) != CXCallingConv_C) {
        return "with another calling convention";
    }
    if (clang_getNumArgTypes(type) > PARAMLOG_MAX_ARGUMENTS_) {
        return "with over 64 parameters";
    }
    return is_listed(symbol, returning_twice) ? "returning twice"
           : is_listed(symbol, needed_by_shim) || strncmp(symbol, "paramlog_", 9) == 0
               ? "needed by the shim"
               : NULL;
}

static bool has_parameter(CXCursor function, const char *name)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        const CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        if (strcmp(kept(clang_getCursorSpelling(parameter)), name) == 0) {
            return true;
        }
    }
    return false;
}

/* No processor has over 8 argument registers of a kind. A struct may take several. */
static void count_spares(struct plg_prototype *prototype, CXCursor function)
{
    int words = MOST_SPARES, reals = MOST_SPARES, strings = 0;
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        const CXType type = clang_getCanonicalType(
            clang_getCursorType(clang_Cursor_getArgument(function, (unsigned)i)));
        const enum CXTypeKind pointee = clang_getPointeeType(type).kind;
        const bool is_real = type.kind == CXType_Float || type.kind == CXType_Double;
        const bool is_word = (type.kind >= CXType_Bool && type.kind <= CXType_LongLong) ||
                             type.kind == CXType_Enum || pointee != CXType_Invalid ||
                             is_array(type) || is_function(type);
        words -= is_word ? 1 : is_real ? 0 : 2;
        reals -= is_real ? 1 : is_word ? 0 : 4;
        strings += pointee == CXType_Char_S || pointee == CXType_Char_U;
    }
    words = strings > words ? strings : words;
    prototype->words = words < 1 ? 1 : words < MOST_SPARES ? words : MOST_SPARES;
    prototype->reals = reals < 0 ? 0 : reals;
}

static struct plg_prototype read_prototype(CXCursor cursor, const char *name)
{
    struct plg_prototype prototype = {.name = name,
                                      .symbol = kept(clang_Cursor_getMangling(cursor))};
    prototype.obstacle = obstacle_of(cursor, prototype.symbol);
    if (prototype.obstacle) {
        return prototype;
    }
    count_spares(&prototype, cursor);
    const CXType result = clang_getCursorResultType(cursor);
    if (clang_getCanonicalType(result).kind != CXType_Void) {
        prototype.result = classify(&prototype, "paramlog_result_", result);
    }
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++) {
        const CXCursor parameter = clang_Cursor_getArgument(cursor, (unsigned)i);
        const char *label = kept(clang_getCursorSpelling(parameter));
        if (!*label) {
            prototype.unnamed++;
            for (label = PLG_TEMPORARY_TEXT("arg%d", i + 1); has_parameter(cursor, label);) {
                label = PLG_TEMPORARY_TEXT("%s_", label);
            }
        }
        *PLG_APPEND(&prototype.parameters) =
            classify(&prototype, label, clang_getCursorType(parameter));
    }
    return prototype;
}

/* A library's header includes those of the C library and of the compiler. */
static bool came_along(const struct reading *reading, CXCursor cursor, const char *name)
{
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    for (size_t i = 0; i < reading->named_files.count; i++) {
        if (clang_File_isEqual(file, reading->named_files.items[i])) {
            return false;
        }
    }
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) &&
           (*name == '_' || strcmp(name, "alloca") == 0 || strstr(name, "atexit") ||
            strcmp(name, "at_quick_exit") == 0 || plg_c_library_defines(name));
}

static bool is_selected(struct reading *reading, CXCursor cursor, const char *name)
{
    bool selected = false;
    for (size_t i = 0; i < reading->request->patterns.count; i++) {
        const char *pattern = reading->request->patterns.items[i];
        const bool starts_wild = *pattern == '*' || *pattern == '?';
        if (plg_matches_pattern(plg_slice_of(pattern), plg_slice_of(name)) &&
            !(starts_wild && came_along(reading, cursor, name))) {
            selected = reading->pattern_used[i] = true;
        }
    }
    return selected;
}

/* Of a function's declarations, the one that names the most parameters counts. */
static void add_prototype(struct plg_prototypes *prototypes, struct plg_prototype prototype)
{
    plg_defer_free((void *)prototype.parameters.items);
    for (size_t i = 0; i < prototypes->count; i++) {
        struct plg_prototype *known = prototypes->items[i];
        if (strcmp(known->name, prototype.name) == 0 ||
            strcmp(known->symbol, prototype.symbol) == 0) {
            const bool same_name = strcmp(known->name, prototype.name) == 0;
            if (same_name && (known->obstacle || prototype.unnamed <= known->unnamed)) {
                *known = prototype;
            }
            return;
        }
    }
    *PLG_APPEND(prototypes) = memcpy(PLG_TEMPORARY(sizeof prototype), &prototype, sizeof prototype);
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct reading *reading = data;
    if (cursor.kind == CXCursor_FunctionDecl) {
        const char *name = kept(clang_getCursorSpelling(cursor));
        if (is_selected(reading, cursor, name)) {
            add_prototype(&reading->interface.prototypes, read_prototype(cursor, name));
        }
    }
    return CXChildVisit_Continue;
}

/* The C library's headers include each other, so a named one may have been read before its turn. */
static enum CXChildVisitResult visit_inclusion(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct reading *reading = data;
    CXFile file = cursor.kind == CXCursor_InclusionDirective ? clang_getIncludedFile(cursor) : NULL;
    if (file) {
        size_t size = 0;
        const char *text =
            clang_getFileContents(clang_Cursor_getTranslationUnit(cursor), file, &size);
        const uint64_t both[] = {reading->interface.fingerprint, plg_hash(text, size)};
        reading->interface.fingerprint = plg_hash(both, sizeof both);
        if (clang_Location_isFromMainFile(clang_getCursorLocation(cursor))) {
            *PLG_APPEND(&reading->named_files) = file;
        }
    }
    return CXChildVisit_Continue;
}

static const char *preamble_of(const struct plg_run_request *request)
{
    const char *text = "";
    for (size_t i = 0; i < request->macros.count; i++) {
        const char *macro = request->macros.items[i];
        const int length = (int)strcspn(macro, "=");
        text = PLG_TEMPORARY_TEXT("%s#define %.*s %s\n", text, length, macro,
                                  macro[length] ? macro + length + 1 : "1");
    }
    for (size_t i = 0; i < request->headers.count; i++) {
        const char *header = request->headers.items[i];
        text = *header == '/' ? PLG_TEMPORARY_TEXT("%s#include \"%s\"\n", text, header)
                              : PLG_TEMPORARY_TEXT("%s#include <%s>\n", text, header);
    }
    return text;
}

struct plg_interface plg_read_interface(const struct plg_run_request *request)
{
    struct reading reading = {.request = request,
                              .interface.preamble = preamble_of(request),
                              .pattern_used = PLG_TEMPORARY(request->patterns.count)};
    struct plg_command command = plg_default_command();
    for (size_t i = 0; i < request->folders.count; i++) {
        plg_add_flag(&command, request->folders.items[i]);
    }
    CXTranslationUnit unit = plg_clang_parse(
        &(struct plg_parse_request){.path = "shim.c",
                                    .text = reading.interface.preamble,
                                    .command = &command,
                                    .options = CXTranslationUnit_DetailedPreprocessingRecord});
    plg_free_command(&command);
    if (!unit) {
        plg_cli_die("cannot read the header as C. Give the folders and macros that it needs with "
                    "-I and -D, and any header that must come before it with an earlier -H");
    }
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit_inclusion, &reading);
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit_declaration, &reading);
    plg_defer_free((void *)reading.named_files.items);
    clang_disposeTranslationUnit(unit);
    clang_toggleCrashRecovery(0); /* puts back the dispositions that the program is to inherit */
    for (size_t i = 0; i < request->patterns.count; i++) {
        if (!reading.pattern_used[i]) {
            plg_cli_die("the header declares no function that matches '%s'. If that is a macro, "
                        "give the function that it calls; if a macro turns it on, add -D",
                        (const char *)request->patterns.items[i]);
        }
    }
    return reading.interface;
}
