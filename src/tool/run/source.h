/* Writes a shim in C. The rules decide what each parameter becomes. Its wrappers share a function
 * for each kind of argument, since the logging macros take milliseconds to compile for each
 * argument, and a header can have 50,000. */
#ifndef PLG_TOOL_RUN_SOURCE_H
#define PLG_TOOL_RUN_SOURCE_H

#include "tool/base/memory.h"
#include "tool/run/interface.h"

#include <stdbool.h>

/* Starts the names of the probe's functions. */
#define PLG_PROBE_PREFIX "paramlog_probe_"

/* The shim is `start`, the descriptions of its types, and `rest`. The caller frees all three. */
struct plg_shim_source {
    struct plg_buffer start, rest;
    /* A file whose debug information has the types that need descriptions; empty if none does. */
    struct plg_buffer probe;
};

/* In a source `for_editing`, each function has a wrapper of its own that spells out its values. In
 * any other, equal code is written once, which compiles many times faster. */
struct plg_shim_source plg_write_shim(struct plg_run_request *request,
                                      const struct plg_interface *interface, bool for_editing);

#endif
