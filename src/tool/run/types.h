/* Describes the types that a shim logs, with the code of paramlog describe. */
#ifndef PLG_TOOL_RUN_TYPES_H
#define PLG_TOOL_RUN_TYPES_H

#include <stdio.h>

/* `probe` is the object file of plg_write_probe's source, compiled with -g. */
void plg_write_types(const char *probe, FILE *out);

#endif
