/* The options that diff and stats share. */
#ifndef PLG_DIFF_OPTIONS_H
#define PLG_DIFF_OPTIONS_H

#include "text/slice.h"

/* Keys to leave out: each a key, the start of keys up to a dot, or a pattern for either. */
struct plg_ignored {
    struct plg_slice *patterns;
    size_t count;
};

/* Adds the patterns that commas separate, and keeps pointers into `list`. */
void plg_ignore(struct plg_ignored *ignored, char *list);
bool plg_is_ignored(const struct plg_ignored *ignored, struct plg_slice key);

size_t plg_parse_max_count(const char *text);

#endif
