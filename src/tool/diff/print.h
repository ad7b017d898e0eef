/* Prints one difference: its places, its scopes and its fields. */
#ifndef PLG_TOOL_DIFF_PRINT_H
#define PLG_TOOL_DIFF_PRINT_H

#include "tool/diff/runs.h"

#include <stddef.h>
#include <stdint.h>

struct plg_difference {
    uint64_t place;            /* sorts them as the bad run met them */
    uint32_t lines[PLG_SIDES]; /* PLG_NO_ID in the run that lacks the line */
    uint32_t after;            /* in that run, the line that it would follow, if any */
};
void plg_print_difference(const struct plg_diff *diff, const struct plg_difference *difference,
                          size_t number);

/* A copy of any bytes that is safe for a terminal. */
char *plg_printable(const char *text);

#endif
