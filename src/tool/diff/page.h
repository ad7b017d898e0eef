/* The findings as one HTML page, which needs no other file and runs no script. */
#ifndef PLG_TOOL_DIFF_PAGE_H
#define PLG_TOOL_DIFF_PAGE_H

#include "tool/diff/findings.h"
#include "tool/diff/runs.h"

#include <stdbool.h>

/* False if it could not be written, which has been reported. */
bool plg_write_page(const struct plg_diff *diff, const struct plg_findings *found,
                    const char *path);

#endif
