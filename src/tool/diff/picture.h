/* Draws where in a tensor its error lies, as SVG: a map, and bars by channel, row and column. */
#ifndef PLG_TOOL_DIFF_PICTURE_H
#define PLG_TOOL_DIFF_PICTURE_H

#include "tool/diff/dumps.h"

#include <stdio.h>

/* Reads dumps that have just been opened. Returns as plg_read_dumps does. */
char *plg_draw_errors(FILE *page, struct plg_dumps *dumps);

#endif
