/* Changes to a text, which become a new text or a patch. */
#ifndef PLG_TOOL_INSTRUMENT_EDITS_H
#define PLG_TOOL_INSTRUMENT_EDITS_H

#include "text/slice.h"
#include "tool/base/memory.h"

#include <stddef.h>

struct plg_edit {
    size_t start, end;
    char *text;
};

/* In the order of the text; those with one start, in the order in which they were added. */
struct plg_edits PLG_LIST(struct plg_edit);

/* Replaces the bytes from `start` up to `end`. It takes `text`, which came from malloc. */
void plg_add_edit(struct plg_edits *edits, size_t start, size_t end, char *text);
void plg_free_edits(struct plg_edits *edits);

struct plg_buffer plg_apply_edits(struct plg_slice text, const struct plg_edits *edits);
/* Prints a unified diff, for `patch -p1` and `git apply`. */
void plg_print_patch(const char *path, struct plg_slice text, const struct plg_edits *edits);

#endif
