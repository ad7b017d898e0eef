#include "tool/describe/glob.h"

#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool is_in_set(struct plg_slice set, char c)
{
    const bool negated = set.text[0] == '!' || set.text[0] == '^';
    for (size_t at = negated; at < set.length; at++) {
        const char low = set.text[at];
        at += at + 2 < set.length && set.text[at + 1] == '-' ? 2 : 0;
        if (c >= low && c <= set.text[at]) {
            return !negated;
        }
    }
    return negated;
}

bool plg_name_matches(const char *glob, const char *name)
{
    const char *open = strchr(glob, '['), *close = open ? strchr(open, ']') : NULL;
    bool found = plg_matches_pattern(plg_slice_of(glob), plg_slice_of(name));
    /* Each of the name's characters that is in the set is tried in its place. */
    for (const char *c = name; close && *c && !found; c++) {
        if (strchr(name, *c) == c &&
            is_in_set((struct plg_slice){open + 1, (size_t)(close - open - 1)}, *c)) {
            char *tried = plg_cli_format("%.*s%c%s", (int)(open - glob), glob, *c, close + 1);
            found = plg_name_matches(tried, name);
            free(tried);
        }
    }
    return found;
}

static const char *in_lower_case(const char *text)
{
    char *copy = PLG_TEMPORARY_TEXT("%s", text);
    for (char *c = copy; *c; c++) {
        *c = plg_lower(*c);
    }
    return copy;
}

bool plg_name_resembles(const char *glob, const char *name)
{
    return plg_name_matches(in_lower_case(glob), in_lower_case(name));
}
