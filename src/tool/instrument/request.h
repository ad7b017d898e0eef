/* What the command line asks for. */
#ifndef PLG_TOOL_INSTRUMENT_REQUEST_H
#define PLG_TOOL_INSTRUMENT_REQUEST_H

#include "tool/base/memory.h"
#include "tool/rules/rules.h"

#include <stdbool.h>

struct plg_instrument_request {
    const char *build_folder;
    struct plg_words files, flags;
    struct plg_words functions, excluded; /* patterns */
    bool scope, check, remove, diff;
    bool remove_all; /* also from code that #if leaves out */
    bool describe;
    struct plg_rules *rules;
};

#endif
