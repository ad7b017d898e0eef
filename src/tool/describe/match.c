#include "tool/describe/match.h"

#include "tool/describe/glob.h"
#include "tool/describe/index.h"

static bool matches(const char *glob, const char *type, const char *field)
{
    return type && plg_name_matches(glob, field ? plg_pool_text("%s.%s", type, field) : type);
}

struct plg_pattern *plg_match(const struct plg_list *patterns, const struct plg_description *type,
                              const char *field)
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
