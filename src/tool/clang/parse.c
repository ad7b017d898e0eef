#include "tool/clang/parse.h"

#include "tool/base/memory.h"
#include "tool/base/messages.h"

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

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

size_t plg_words_of_output_flag(const char *flag)
{
    static const char *const with_value[] = {"-o", "-MF", "-MT", "-MQ", "-MJ"};
    for (size_t i = 0; i < sizeof with_value / sizeof *with_value; i++) {
        if (strcmp(flag, with_value[i]) == 0) {
            return 2;
        }
    }
    return starts_with(flag, "-M") || starts_with(flag, "-Wp,-M") ||
           starts_with(flag, "-save-temps") || starts_with(flag, "--save-temps");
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
            !(request->excuses &&
              request->excuses(unit, clang_getDiagnosticLocation(diagnostic))) &&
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

CXTranslationUnit plg_clang_parse(const struct plg_parse_request *request)
{
    static CXIndex index;
    if (!index) {
        index = clang_createIndex(0, 0);
    }
    struct PLG_LIST(const char *) words = {0};
    *PLG_APPEND(&words) = request->compiler ? request->compiler : "cc";
    const char *const *flags = request->flags;
    for (size_t i = 0; i < request->flag_count; i++) {
        /* A precompiled header is for another compiler, and the header itself is included too. */
        const bool precompiled = strcmp(flags[i], "-Xclang") == 0 && i + 1 < request->flag_count &&
                                 strcmp(flags[i + 1], "-include-pch") == 0;
        const size_t skipped = precompiled ? 4 : plg_words_of_output_flag(flags[i]);
        if (skipped) {
            i += skipped - 1;
            continue;
        }
        /* The flag bypasses the compiler driver, which would use a .gch file in the header's
         * place. */
        if (strcmp(flags[i], "-include") == 0 &&
            strcmp(words.items[words.count - 1], "-Xclang") != 0) {
            *PLG_APPEND(&words) = "-Xclang";
            *PLG_APPEND(&words) = "-include";
            *PLG_APPEND(&words) = "-Xclang";
        } else {
            *PLG_APPEND(&words) = flags[i];
        }
    }
    *PLG_APPEND(&words) = "-Wno-everything";
    *PLG_APPEND(&words) = "-Wno-fatal-errors";
    *PLG_APPEND(&words) = "-ferror-limit=0";

    struct CXUnsavedFile unsaved = {request->path, request->text,
                                    request->text ? strlen(request->text) : 0};
    CXTranslationUnit unit = NULL;
    const enum CXErrorCode code = clang_parseTranslationUnit2FullArgv(
        index, request->path, words.items, (int)words.count, &unsaved, request->text != NULL,
        request->options, &unit);
    free((void *)words.items);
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
