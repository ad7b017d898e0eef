/* Texts that say which call a line is. Each is safe to print, and for the caller to free. */
#ifndef PLG_TOOL_DIFF_LABEL_H
#define PLG_TOOL_DIFF_LABEL_H

#include "tool/diff/compare.h"
#include "tool/diff/runs.h"

#include <stdint.h>

/* The function, with as many fields as help to recognise the call; names come first. It leaves
 * out the fields that differ in `changed`, which may be NULL. */
char *plg_label_call(const struct plg_diff *diff, int side, uint32_t line,
                     const struct plg_comparison *changed);
/* The tensor's name, or else its function and key. */
char *plg_name_tensor(const struct plg_diff *diff, int side, uint32_t line);
/* The same, with the other arguments of its line and of its scopes. */
char *plg_label_tensor(const struct plg_diff *diff, int side, uint32_t line);
/* The log and the line's number, or the array's file. */
char *plg_label_place(const struct plg_diff *diff, int side, uint32_t line);

/* A copy of any bytes. */
char *plg_printable(const char *text);

#endif
