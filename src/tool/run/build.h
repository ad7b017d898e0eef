/* Puts a shim's source together, compiles it, and keeps the result. Each exits with a message when
 * it fails. */
#ifndef PLG_TOOL_RUN_BUILD_H
#define PLG_TOOL_RUN_BUILD_H

#include "tool/rules/rules.h"
#include "tool/run/interface.h"

/* Reads the rule files that came with this program. Each says which headers it is for. */
void plg_add_shipped_rules(struct plg_rules *rules);

/* Writes the source to the file of --emit. */
void plg_emit_shim(struct plg_run_request *request, const struct plg_interface *interface);

/* The path of the user's cache, which then exists. */
const char *plg_open_cache(void);
/* The path of the file to preload. The shim is compiled unless the cache has it. */
const char *plg_cached_shim(struct plg_run_request *request, const struct plg_interface *interface,
                            const char *cache);

#endif
