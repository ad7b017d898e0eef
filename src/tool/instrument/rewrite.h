/* Compares a file with what it should hold: gives the edits, or the faults that --check reports. */
#ifndef PLG_TOOL_INSTRUMENT_REWRITE_H
#define PLG_TOOL_INSTRUMENT_REWRITE_H

#include "tool/instrument/edits.h"
#include "tool/instrument/request.h"
#include "tool/instrument/source.h"

#include <stddef.h>

/* Numbers of functions, by what became of them. */
enum plg_fate {
    PLG_ADDED,
    PLG_UPDATED,
    PLG_REMOVED,
    PLG_LOGGED,
    PLG_INCOMPLETE,
    PLG_UNLOGGED,
    PLG_EXEMPT,
    PLG_UNSAFE,
    PLG_FATES
};

/* Both add to `fates`, and list the functions that need a look. */
struct plg_edits plg_rewrite(const struct plg_instrument_request *request,
                             const struct plg_source *source, size_t fates[PLG_FATES]);
void plg_check_source(const struct plg_source *source, size_t fates[PLG_FATES]);

#endif
