/* Writes C: the shim, and the probe from which its types are described. */
#ifndef PLG_TOOL_RUN_SOURCE_H
#define PLG_TOOL_RUN_SOURCE_H

#include "tool/run/prototypes.h"

#include <stdio.h>

/* Starts the names of the probe's functions. */
#define PLG_PROBE_PREFIX "paramlog_probe_"

/* A file whose debug information has the types of the values that are logged. Returns whether any
 * of them might need a description. */
bool plg_write_probe(const struct plg_interface *interface, FILE *out);

/* The shim is these two, with the descriptions between them. */
void plg_write_shim_start(const struct plg_interface *interface, FILE *out);
void plg_write_wrappers(const struct plg_interface *interface, FILE *out);

#endif
