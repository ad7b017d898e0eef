/* paramlog instrument: puts logging calls into source files. */
#ifndef PLG_TOOL_INSTRUMENT_COMMAND_H
#define PLG_TOOL_INSTRUMENT_COMMAND_H

#include "os/tool.h"

int plg_instrument_main(struct plg_arguments *arguments);

#endif
