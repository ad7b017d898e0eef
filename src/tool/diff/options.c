#include "tool/diff/options.h"

#include "text/pattern.h"
#include "tool/cli.h"
#include "tool/diff/ids.h"
#include "tool/log/log.h"

void plg_ignore(struct plg_ignored *ignored, char *list)
{
    for (const char *pattern; (pattern = strsep(&list, ","));) {
        if (!*pattern) {
            plg_cli_misuse("--ignore has an empty key");
        }
        *PLG_APPEND(ignored->patterns, ignored->count) = plg_slice_of(pattern);
    }
}

bool plg_is_ignored(const struct plg_ignored *ignored, struct plg_slice key)
{
    for (size_t i = 0; i < ignored->count; i++) {
        if (plg_is_at_or_under(ignored->patterns[i], key)) {
            return true;
        }
    }
    return false;
}

size_t plg_parse_max_count(const char *text)
{
    int64_t count = INT32_MAX;
    if (strcmp(text, "all") != 0 &&
        (!*text || !plg_integer_of(plg_slice_of(text), &count) || count < 0)) {
        plg_cli_misuse("--max-count takes a count or 'all', not '%s'", text);
    }
    return count < INT32_MAX ? (size_t)count : SIZE_MAX;
}
