/* Parses a C or C++ file with libclang. Only the program paramlog-clang holds this. */
#ifndef PLG_TOOL_CLANG_PARSE_H
#define PLG_TOOL_CLANG_PARSE_H

#include "tool/clang/compiler.h"

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stddef.h>

struct plg_parse_request {
    const char *path;
    const char *text; /* to parse in place of the file, which need not exist; or NULL */
    const struct plg_command *command;
    bool cxx;
    unsigned options;                                            /* CXTranslationUnit_Flags */
    bool (*excuses)(CXTranslationUnit unit, CXDiagnostic error); /* or NULL */
};

/* Parses for the target of the command's compiler, with that compiler's system headers. Warnings
 * are off, flags that clang doesn't know are ignored, and no file is written. On an error it prints
 * the compiler's first messages and returns NULL. Free the result with
 * clang_disposeTranslationUnit. */
CXTranslationUnit plg_clang_parse(const struct plg_parse_request *request);

/* Disposes of `string`, and returns a copy for the caller to free. */
char *plg_clang_text(CXString string) __attribute__((__returns_nonnull__));
/* The same, with a copy that lasts until plg_free_deferred. */
char *plg_kept_text(CXString string) __attribute__((__returns_nonnull__));

#endif
