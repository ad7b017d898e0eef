#include "tool/describe/match.h"

#include "tool/base/memory.h"
#include "tool/describe/die.h"
#include "tool/describe/index.h"

#include <string.h>

static bool matches(const char *glob, const char *type, const char *field)
{
    return type && plg_name_matches(glob, field ? PLG_TEMPORARY_TEXT("%s.%s", type, field) : type);
}

struct plg_pattern *plg_match(const struct plg_patterns *patterns,
                              const struct plg_description *type, const char *field)
{
    const struct plg_dwarf_entry *alias = type->entry->alias;
    for (size_t i = patterns->count; i-- > 0;) {
        struct plg_pattern *pattern = patterns->items[i];
        if (matches(pattern->glob, type->label, field) ||
            matches(pattern->glob, type->spelling, field) ||
            (alias && matches(pattern->glob, plg_entry_name(alias), field))) {
            return pattern;
        }
    }
    return NULL;
}

/* In GLOB:COUNT, the colon comes after the last dot, and those of C++ names before it. */
void plg_add_pattern(struct plg_patterns *patterns, const char *text, bool counted)
{
    struct plg_pattern *pattern = PLG_TEMPORARY(sizeof *pattern);
    char *glob = PLG_TEMPORARY_TEXT("%s", text);
    char *dot = strrchr(glob, '.');
    char *colon = counted && dot ? strchr(dot, ':') : NULL;
    if (colon) {
        *colon = '\0';
        pattern->count = colon + 1;
    }
    pattern->glob = glob;
    *PLG_APPEND(patterns) = pattern;
}
