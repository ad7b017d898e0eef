/* Reads the headers, and finds the functions to wrap. */
#ifndef PLG_TOOL_RUN_INTERFACE_H
#define PLG_TOOL_RUN_INTERFACE_H

#include "tool/base/memory.h"
#include "tool/clang/compiler.h"
#include "tool/rules/rules.h"

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stdint.h>

/* What the command line asks for. */
struct plg_run_request {
    struct plg_words headers;  /* each an absolute path, or a name for #include <...> */
    struct plg_words patterns; /* of functions' names */
    struct plg_words macros;   /* of -D */
    struct plg_command compiler;
    struct plg_rules rules;
    const char *log;
    const char *emit;
};

struct plg_function {
    const char *name;
    const char *symbol;
    const char *obstacle; /* why it cannot be wrapped, or NULL */
    CXCursor cursor;
};

struct plg_interface {
    const char *preamble; /* C text that defines the macros and includes the headers */
    CXTranslationUnit unit;
    struct PLG_LIST(struct plg_function) functions; /* those that match, in the headers' order */
    uint64_t fingerprint;                           /* of every file that was read */
};

/* Exits with a message if the headers do not parse, or a pattern matches nothing. It also tells the
 * request's rules what the headers declare. */
struct plg_interface plg_read_interface(struct plg_run_request *request);
void plg_free_interface(struct plg_interface *interface);

/* Returns whether a value of this type is passed as a pointer. */
bool plg_is_passed_as_pointer(CXType type);

#endif
