/* Finds the tensor at which a bug, and not rounding, makes the error jump. */
#ifndef PLG_TOOL_DIFF_JUMP_H
#define PLG_TOOL_DIFF_JUMP_H

#include "tool/diff/measure.h"

#include <stddef.h>
#include <stdint.h>

#define PLG_NO_JUMP SIZE_MAX

/* The errors are in the order in which the tensors were made. Returns an index, or PLG_NO_JUMP. */
size_t plg_find_jump(const struct plg_error *errors, size_t count);
double plg_median_nmse(const struct plg_error *errors, size_t count);

#endif
