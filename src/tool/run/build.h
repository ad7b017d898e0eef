/* Puts a shim's source together, compiles it, and keeps the result. Each exits with a message when
 * it fails. */
#ifndef PLG_TOOL_RUN_BUILD_H
#define PLG_TOOL_RUN_BUILD_H

#include "tool/run/prototypes.h"
#include "tool/run/request.h"

/* Writes the source to the file of --emit. */
void plg_emit_shim(const struct plg_run_request *request, const struct plg_interface *interface);

/* The path of the user's cache, which then exists. */
const char *plg_open_cache(void);
/* The path of the compiled shim, which is made unless the cache has it. */
const char *plg_cached_shim(const struct plg_run_request *request,
                            const struct plg_interface *interface, const char *cache);

#endif
