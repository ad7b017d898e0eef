/* What the command line asks for. */
#ifndef PLG_TOOL_RUN_REQUEST_H
#define PLG_TOOL_RUN_REQUEST_H

#include "tool/describe/pool.h"

/* The lists hold text. */
struct plg_run_request {
    struct plg_list headers;  /* each an absolute path, or a name for #include <...> */
    struct plg_list patterns; /* of functions' names */
    struct plg_list folders;  /* each as a flag: -I/a/b */
    struct plg_list macros;   /* of -D */
    const char *log;
    const char *emit;
};

#endif
