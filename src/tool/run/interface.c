#include "tool/run/interface.h"

#include "os/preload.h"
#include "text/hash.h"
#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/declarations.h"
#include "tool/clang/parse.h"
#include "tool/rules/rules.h"

#include <clang-c/Index.h>
#include <paramlog/detail/abi.h>
#include <stdlib.h>
#include <string.h>

/* The stubs keep vector registers of this many bytes. */
enum { WIDEST_ARGUMENT = 16 };

/* What acts on its return address, and what the shim defines, or calls on its way to any stub. */
static const char needed_by_shim[] =
    "dl_iterate_phdr dlsym dlvsym dlopen dlmopen dlclose dlerror dladdr dladdr1 getauxval "
    "__errno_location pthread_setcancelstate memcpy memmove memset strlen";
static const char returning_twice[] =
    "setjmp _setjmp sigsetjmp __sigsetjmp getcontext swapcontext vfork";

struct reading {
    const struct plg_run_request *request;
    struct plg_interface interface;
    struct plg_ids symbol_ids; /* number the interface's functions */
    struct plg_ids name_ids;
    struct PLG_LIST(uint32_t) functions_by_name;
    struct PLG_LIST(CXFile) named_files; /* one for each -H */
    bool *pattern_used;
};

/* The names of the headers' functions, typedefs, tags and enumerators. */
static struct plg_ids declared_names;

static bool is_declared(struct plg_slice name)
{
    return plg_find_id(&declared_names, plg_hash_text(name)) != PLG_NO_ID;
}

/* --- What cannot be wrapped. */

static bool is_function(CXType type)
{
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

bool plg_is_passed_as_pointer(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_Pointer || is_function(type) ||
           clang_getArrayElementType(type).kind != CXType_Invalid;
}

static const char *obstacle_in_type(CXType type)
{
    const CXType plain = clang_getCanonicalType(type);
    const bool by_value = !plg_is_passed_as_pointer(plain) && plain.kind != CXType_Void;
    char *spelling = plg_clang_text(clang_getTypeSpelling(type));
    const bool is_unnamed = strstr(spelling, "(unnamed ") || strstr(spelling, "(anonymous ");
    free(spelling);
    if (is_unnamed || (by_value && clang_Type_getSizeOf(plain) < 0)) {
        return "with an incomplete or unnamed type";
    }
    return by_value && clang_Type_getAlignOf(plain) > WIDEST_ARGUMENT
               ? "with a wide vector by value"
               : NULL;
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
    if (plg_is_among(plg_slice_of(symbol), returning_twice)) {
        return "returning twice";
    }
    if (plg_is_among(plg_slice_of(symbol), needed_by_shim) ||
        strncmp(symbol, "paramlog_", strlen("paramlog_")) == 0) {
        return "needed by the shim";
    }
    const char *obstacle = obstacle_in_type(clang_getCursorResultType(cursor));
    for (int i = 0; !obstacle && i < clang_Cursor_getNumArguments(cursor); i++) {
        obstacle =
            obstacle_in_type(clang_getCursorType(clang_Cursor_getArgument(cursor, (unsigned)i)));
    }
    return obstacle;
}

/* --- The functions that the patterns select. */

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
        const bool starts_wild = *pattern == '*' || *pattern == '?' || *pattern == '[';
        if (plg_name_matches(pattern, name) &&
            !(starts_wild && came_along(reading, cursor, name))) {
            selected = reading->pattern_used[i] = true;
        }
    }
    return selected;
}

static int count_unnamed(CXCursor function)
{
    int count = 0;
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXString name = clang_getCursorSpelling(clang_Cursor_getArgument(function, (unsigned)i));
        count += !*clang_getCString(name);
        clang_disposeString(name);
    }
    return count;
}

/* Of a function's declarations, the one that names the most parameters counts. Of two functions
 * with one symbol, the first does. */
static void add_function(struct reading *reading, CXCursor cursor, const char *name)
{
    const char *symbol = plg_kept_text(clang_Cursor_getMangling(cursor));
    const struct plg_function function = {name, symbol, obstacle_of(cursor, symbol), cursor};
    bool is_new_name, is_new_symbol;
    const uint32_t id =
        plg_id_of(&reading->name_ids, plg_hash_text(plg_slice_of(name)), &is_new_name);
    plg_id_of(&reading->symbol_ids, plg_hash_text(plg_slice_of(symbol)), &is_new_symbol);
    if (is_new_name) {
        *PLG_APPEND(&reading->functions_by_name) =
            is_new_symbol ? (uint32_t)reading->interface.functions.count : PLG_NO_ID;
        if (is_new_symbol) {
            *PLG_APPEND(&reading->interface.functions) = function;
        }
    } else if (reading->functions_by_name.items[id] != PLG_NO_ID) {
        struct plg_function *known =
            reading->interface.functions.items + reading->functions_by_name.items[id];
        if (known->obstacle || count_unnamed(cursor) <= count_unnamed(known->cursor)) {
            *known = function;
        }
    }
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    if (clang_isDeclaration(cursor.kind)) {
        const char *name = plg_kept_text(clang_getCursorSpelling(cursor));
        plg_id_of(&declared_names, plg_hash_text(plg_slice_of(name)), NULL);
        if (cursor.kind == CXCursor_FunctionDecl && is_selected(data, cursor, name)) {
            add_function(data, cursor, name);
        }
    }
    return cursor.kind == CXCursor_EnumDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

/* Exits with a message if the pattern matches a struct's pointer to a function. */
static enum CXChildVisitResult refuse_table(CXCursor cursor, CXCursor parent, void *pattern)
{
    const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if (cursor.kind == CXCursor_FieldDecl && is_function(clang_getPointeeType(type))) {
        const char *name = plg_kept_text(clang_getCursorSpelling(cursor));
        if (plg_name_matches(pattern, name)) {
            plg_cli_die("'%s' matches no function: %s is a member of %s, a table of functions. "
                        "Calls through it do not pass the loader, so they cannot be logged this "
                        "way. Use PARAMLOG_CALL where the program makes them, or paramlog "
                        "instrument on the library's source",
                        (const char *)pattern, name,
                        plg_kept_text(clang_getTypeSpelling(clang_getCursorType(parent))));
        }
    }
    return cursor.kind == CXCursor_StructDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

/* --- The headers. */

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

struct plg_interface plg_read_interface(struct plg_run_request *request)
{
    struct reading reading = {.request = request,
                              .interface.preamble = preamble_of(request),
                              .pattern_used = PLG_TEMPORARY(request->patterns.count)};
    reading.interface.unit = plg_clang_parse(
        &(struct plg_parse_request){.path = "shim.c",
                                    .text = reading.interface.preamble,
                                    .command = &request->compiler,
                                    .options = CXTranslationUnit_DetailedPreprocessingRecord});
    if (!reading.interface.unit) {
        plg_cli_die("cannot read the header as C. Give the folders and macros that it needs with "
                    "-I and -D, and any header that must come before it with an earlier -H");
    }
    const CXCursor root = clang_getTranslationUnitCursor(reading.interface.unit);
    clang_visitChildren(root, visit_inclusion, &reading);
    clang_visitChildren(root, visit_declaration, &reading);
    plg_free_ids(&reading.symbol_ids);
    plg_free_ids(&reading.name_ids);
    free(reading.functions_by_name.items);
    free((void *)reading.named_files.items);
    plg_defer_free(reading.interface.functions.items);
    for (size_t i = 0; i < request->patterns.count; i++) {
        if (!reading.pattern_used[i]) {
            clang_visitChildren(root, refuse_table, request->patterns.items[i]);
            plg_cli_die("the header declares no function that matches '%s'. If that is a macro, "
                        "give the function that it calls; if a macro turns it on, add -D",
                        request->patterns.items[i]);
        }
    }
    request->rules.is_declared = is_declared;
    return reading.interface;
}

void plg_free_interface(struct plg_interface *interface)
{
    plg_free_ids(&declared_names);
    clang_disposeTranslationUnit(interface->unit);
    clang_toggleCrashRecovery(0); /* puts back the dispositions that the program is to inherit */
}
