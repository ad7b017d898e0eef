/* Whether the renderer can take what a file holds, and gives safe text for it. */
#ifndef PLG_TOOL_RECOVER_VALIDATE_H
#define PLG_TOOL_RECOVER_VALIDATE_H

#include "record/layout.h"
#include "text/slice.h"

#include <stdbool.h>
#include <stddef.h>

bool plg_is_valid_layout(const struct plg_layout *layout, size_t size);
bool plg_is_printable(struct plg_slice text);

#endif
