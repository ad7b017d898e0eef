/* What the command line asks for. */
#ifndef PLG_TOOL_RUN_REQUEST_H
#define PLG_TOOL_RUN_REQUEST_H

#include "tool/base/memory.h"

/* The lists hold text. */
struct plg_run_request {
    struct plg_words headers;  /* each an absolute path, or a name for #include <...> */
    struct plg_words patterns; /* of functions' names */
    struct plg_words folders;  /* each as a flag: -I/a/b */
    struct plg_words macros;   /* of -D */
    const char *log;
    const char *emit;
};

#endif
