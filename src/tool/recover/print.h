/* Salvaged records as lines. */
#ifndef PLG_TOOL_RECOVER_PRINT_H
#define PLG_TOOL_RECOVER_PRINT_H

#include "render/walk_state.h"
#include "text/slice.h"
#include "tool/recover/salvage.h"

/* Passes each line, with its newline, to `emit`. */
void plg_print_salvage(const struct plg_salvage *salvage, enum plg_style style,
                       void (*emit)(struct plg_slice line));

#endif
