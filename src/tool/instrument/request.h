/* What the command line asks for. */
#ifndef PLG_TOOL_INSTRUMENT_REQUEST_H
#define PLG_TOOL_INSTRUMENT_REQUEST_H

#include "tool/base/memory.h"
#include "tool/instrument/source.h"

#include <stdbool.h>

/* A --follow, --call or --skip, which goes to the code of paramlog describe. */
struct plg_type_option {
    const char *name, *value;
    bool used; /* by any unit so far */
};

struct plg_instrument_request {
    const char *build_folder;
    struct plg_words files, flags;
    struct plg_words functions, excluded; /* patterns */
    bool scope, check, remove, diff;
    bool remove_all; /* also from code that #if leaves out */
    bool describe, omit_zero;
    struct PLG_LIST(struct plg_type_option) type_options;
};

#endif
