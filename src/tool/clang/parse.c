#include "tool/clang/parse.h"

#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/clang/compiler.h"

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGES_SHOWN = 5 };

char *plg_clang_text(CXString string)
{
    const char *text = clang_getCString(string);
    char *copy = plg_cli_format("%s", text ? text : "");
    clang_disposeString(string);
    return copy;
}

char *plg_kept_text(CXString string)
{
    return plg_defer_free(plg_clang_text(string));
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static CXIndex shared_index(void)
{
    static CXIndex index;
    index = index ? index : clang_createIndex(0, 0);
    return index;
}

/* Flags are often meant for gcc. One that clang lacks seldom changes what the code means. */
static bool is_about_an_unknown_flag(CXDiagnostic diagnostic)
{
    char *text = plg_clang_text(clang_getDiagnosticSpelling(diagnostic));
    const bool foreign = starts_with(text, "unknown argument") ||
                         starts_with(text, "unsupported option") ||
                         starts_with(text, "unsupported argument");
    free(text);
    return foreign;
}

static unsigned report_errors(CXTranslationUnit unit, const struct plg_parse_request *request)
{
    unsigned errors = 0;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            !is_about_an_unknown_flag(diagnostic) &&
            !(request->excuses && request->excuses(unit, diagnostic)) &&
            errors++ < MESSAGES_SHOWN) {
            char *text = plg_clang_text(clang_formatDiagnostic(
                diagnostic, CXDiagnostic_DisplaySourceLocation | CXDiagnostic_DisplayColumn));
            plg_cli_warn("%s", text);
            free(text);
        }
        clang_disposeDiagnostic(diagnostic);
    }
    if (errors > MESSAGES_SHOWN) {
        plg_cli_warn("and %u more errors", errors - MESSAGES_SHOWN);
    }
    return errors;
}

/* --- The words for libclang, from a command that may be meant for another compiler. */

struct arguments PLG_LIST(const char *);

static CXTranslationUnit parse_text(const char *target, bool cxx, const char *flag,
                                    const char *text)
{
    const char *const words[] = {cxx ? "-xc++" : "-xc", "-w", target, flag};
    /* libclang leaks an unsaved file if it refuses a flag, so an empty text is a real file. */
    struct CXUnsavedFile file = {*text ? "trial" : "/dev/null", text, strlen(text)};
    return clang_parseTranslationUnit(shared_index(), file.Filename, words,
                                      sizeof words / sizeof *words, &file, *text != '\0', 0);
}

static bool parses(const char *target, bool cxx, const char *flag, const char *text)
{
    static struct plg_words accepted, refused;
    const char *key = PLG_TEMPORARY_TEXT("%s %d %s %s", target, cxx, flag, text);
    if (!plg_has_word(&accepted, key) && !plg_has_word(&refused, key)) {
        CXTranslationUnit unit = parse_text(target, cxx, flag, text);
        plg_add_copy(unit && !clang_getNumDiagnostics(unit) ? &accepted : &refused, key);
        clang_disposeTranslationUnit(unit);
    }
    return plg_has_word(&accepted, key);
}

/* libclang refuses a whole file for one value that it doesn't know, and does not say which. So a
 * flag with a value is first tried on an empty file. */
static bool is_accepted(const char *target, bool cxx, const char *flag)
{
    return parses(target, cxx, flag, "");
}

static void take_folder(CXFile file, CXSourceLocation *stack, unsigned depth, void *data)
{
    (void)stack;
    const char *path = plg_kept_text(clang_getFileName(file)), *slash = strrchr(path, '/');
    if (depth == 1 && slash) {
        *(char **)data = plg_cli_format("%.*s", (int)(slash - path), path);
    }
}

/* Returns the folder of clang's own headers, or NULL. libclang may find it only for the host. */
static const char *folder_of_clang(void)
{
    static char *folder;
    if (!folder) {
        CXTranslationUnit unit = parse_text("-w", false, "-w", "#include <stdbool.h>\n");
        if (unit) {
            clang_getInclusions(unit, take_folder, (void *)&folder);
        }
        clang_disposeTranslationUnit(unit);
    }
    return folder;
}

static void warn_once_of_flag(const char *flag)
{
    static struct plg_words reported;
    if (!plg_has_word(&reported, flag)) {
        plg_add_copy(&reported, flag);
        plg_cli_warn("libclang does not know %s, so it may take other branches of #if than the "
                     "compiler does",
                     flag);
    }
}

/* Returns the flag, one that libclang takes in its place, or NULL. A standard that is too new for
 * libclang becomes the latest draft that it knows. */
static const char *flag_for_libclang(const char *target, bool cxx, const char *flag)
{
    static const char *const drafts[] = {"++2c", "++2b", "++2a", "2y", "2x"};
    const bool is_standard = starts_with(flag, "-std=");
    if (!(is_standard || starts_with(flag, "-m") || starts_with(flag, "-f")) ||
        !strchr(flag, '=') || is_accepted(target, cxx, flag)) {
        return flag;
    }
    for (size_t i = 0; is_standard && strchr(flag, '2') && i < sizeof drafts / sizeof *drafts;
         i++) {
        const char *draft =
            PLG_TEMPORARY_TEXT("-std=%s%s", strstr(flag, "gnu") ? "gnu" : "c", drafts[i]);
        if (is_accepted(target, cxx, draft)) {
            return draft;
        }
    }
    struct plg_slice name = plg_slice_of(flag);
    if (plg_is_among(plg_take_until(&name, '='), "-std -march -mcpu -mfpu -mabi -mfloat-abi")) {
        warn_once_of_flag(flag);
    }
    return NULL;
}

/* gcc's own headers, such as arm_neon.h, use its built-in functions, and clang has its own in their
 * place. Those of the C++ library come before these, and those of the C library after them. */
static void add_system_folders(struct arguments *words, const struct plg_toolchain *toolchain,
                               bool has_openmp)
{
    const char *own = NULL;
    *PLG_APPEND(words) = "-nostdlibinc";
    for (size_t i = 0; i < toolchain->folders.count; i++) {
        const struct plg_slice folder = plg_slice_of(toolchain->folders.items[i]);
        const struct plg_slice end = plg_from_first(folder, "/lib/gcc");
        if (end.length && !plg_contains(end, "/../") && !plg_contains(end, "/c++")) {
            own = own ? own : folder.text;
        } else {
            *PLG_APPEND(words) = own ? "-idirafter" : "-isystem";
            *PLG_APPEND(words) = folder.text;
        }
    }
    /* Only gcc's folder has omp.h. */
    if (own && has_openmp) {
        *PLG_APPEND(words) = "-idirafter";
        *PLG_APPEND(words) = own;
    }
}

struct unsaved_files PLG_LIST(struct CXUnsavedFile);

/* CMake marks the header that it precompiles as the system's, and so all that it includes. */
static void unmark_header(struct unsaved_files *files, const char *path)
{
    static const char *const marks[] = {"#pragma GCC system_header", "#pragma clang system_header"};
    struct plg_buffer text = {0};
    plg_append_file(&text, path);
    plg_defer_free(text.text);
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        const struct plg_slice found = plg_from_first(plg_contents(&text), marks[i]);
        if (found.length && text.text) {
            memset(text.text + text.length - found.length, ' ', strlen(marks[i]));
            *PLG_APPEND(files) = (struct CXUnsavedFile){path, text.text, text.length};
        }
    }
}

static struct arguments arguments_for(const struct plg_parse_request *request,
                                      struct unsaved_files *files)
{
    const struct plg_words *flags = &request->command->flags;
    const struct plg_toolchain *toolchain = plg_toolchain_of(request->command, request->cxx);
    const char *target = "-w";
    if (toolchain->target) {
        const char *flag = PLG_TEMPORARY_TEXT("--target=%s", toolchain->target);
        if (is_accepted(target, request->cxx, flag)) {
            target = flag;
        } else {
            warn_once_of_flag(flag);
        }
    }
    struct arguments words = {0};
    *PLG_APPEND(&words) = request->command->compiler;
    *PLG_APPEND(&words) = target;
    bool is_own_target = true;
    for (size_t i = 0; i < flags->count; i++) {
        if (starts_with(flags->items[i], "--target=")) {
            is_own_target = strcmp(flags->items[i], target) == 0;
            target = flags->items[i];
        }
    }
    for (size_t i = 0; i < flags->count; i++) {
        const bool is_passed_on = i > 0 && starts_with(flags->items[i - 1], "-X");
        const char *flag = is_passed_on ? flags->items[i]
                                        : flag_for_libclang(target, request->cxx, flags->items[i]);
        /* This bypasses the driver, which would use a .gch file in the header's place. */
        if (flag && strcmp(flag, "-include") == 0 && i + 1 < flags->count) {
            unmark_header(files, flags->items[++i]);
            *PLG_APPEND(&words) = "-Xclang";
            *PLG_APPEND(&words) = "-include";
            *PLG_APPEND(&words) = "-Xclang";
            flag = flags->items[i];
        }
        if (flag) {
            *PLG_APPEND(&words) = flag;
        }
    }
    if (folder_of_clang() && !plg_has_word(flags, "-nostdinc")) {
        *PLG_APPEND(&words) = "-idirafter";
        *PLG_APPEND(&words) = folder_of_clang();
    }
    if (!toolchain->is_clang && is_own_target && toolchain->folders.count) {
        add_system_folders(&words, toolchain, plg_has_word(flags, "-fopenmp"));
    }
    /* gcc has had this type on x86 for longer than clang, whose own type of that size serves. */
    if (!toolchain->is_clang && !parses(target, request->cxx, "-w", "_Float16 half;")) {
        *PLG_APPEND(&words) = "-D_Float16=__fp16";
        *PLG_APPEND(&words) = "-Xclang";
        *PLG_APPEND(&words) = "-fnative-half-arguments-and-returns";
    }
    *PLG_APPEND(&words) = "-Wno-everything";
    *PLG_APPEND(&words) = "-Wno-fatal-errors";
    *PLG_APPEND(&words) = "-ferror-limit=0";
    *PLG_APPEND(&words) = request->cxx ? "-xc++" : "-xc";
    return words;
}

CXTranslationUnit plg_clang_parse(const struct plg_parse_request *request)
{
    struct unsaved_files files = {0};
    if (request->text) {
        *PLG_APPEND(&files) =
            (struct CXUnsavedFile){request->path, request->text, strlen(request->text)};
    }
    const struct arguments words = arguments_for(request, &files);
    CXTranslationUnit unit = NULL;
    const enum CXErrorCode code = clang_parseTranslationUnit2FullArgv(
        shared_index(), request->path, words.items, (int)words.count, files.items,
        (unsigned)files.count, request->options, &unit);
    free((void *)words.items);
    free(files.items);
    if (code != CXError_Success) {
        plg_cli_warn("%s: %s", request->path,
                     code == CXError_Crashed
                         ? "libclang crashed"
                         : "libclang does not take this as a C or C++ file with these flags");
        return NULL;
    }
    if (report_errors(unit, request)) {
        clang_disposeTranslationUnit(unit);
        return NULL;
    }
    return unit;
}
