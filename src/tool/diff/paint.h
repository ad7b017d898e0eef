/* The report's colours. */
#ifndef PLG_TOOL_DIFF_PAINT_H
#define PLG_TOOL_DIFF_PAINT_H

#include "tool/base/messages.h"

#define PLG_BOLD "\033[1m"
#define PLG_RED "\033[31m"
#define PLG_GREEN "\033[32m"
#define PLG_PLAIN "\033[m"
static inline const char *plg_paint(const char *colour)
{
    return plg_cli_colour() ? colour : "";
}

#endif
