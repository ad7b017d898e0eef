/* Parses a C or C++ file with libclang. Only the program paramlog-clang holds this. */
#ifndef PLG_TOOL_CLANG_PARSE_H
#define PLG_TOOL_CLANG_PARSE_H

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stddef.h>

struct plg_parse_request {
    const char *path;
    const char *text;     /* to parse in place of the file, which need not exist; or NULL */
    const char *compiler; /* a name such as c++ or aarch64-linux-gnu-gcc sets defaults; or NULL */
    const char *const *flags;
    size_t flag_count;
    unsigned options;                                                /* CXTranslationUnit_Flags */
    bool (*excuses)(CXTranslationUnit unit, CXSourceLocation error); /* or NULL */
};

/* Warnings are off, flags that clang doesn't know are ignored, and no file is written. On an error
 * it prints the compiler's first messages and returns NULL. Free the result with
 * clang_disposeTranslationUnit. */
CXTranslationUnit plg_clang_parse(const struct plg_parse_request *request);

/* If this flag makes a compiler write a file, returns how many words it takes up, and otherwise
 * 0. */
size_t plg_words_of_output_flag(const char *flag);

/* Disposes of `string`, and returns a copy for the caller to free. */
char *plg_clang_text(CXString string) __attribute__((__returns_nonnull__));

#endif
