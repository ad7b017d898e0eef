/* paramlog describe. A file's debug information becomes an index (open.c, index.c); the types asked
 * for, with all that they reach, become descriptions (reach.c, fields.c); those become a header. */
#ifndef PLG_TOOL_DESCRIBE_COMMAND_H
#define PLG_TOOL_DESCRIBE_COMMAND_H

#include "os/tool.h"

/* Returns the exit status. */
int plg_describe_main(struct plg_arguments *arguments);

#endif
