#include "cli/diff/options.h"

#include "cli/cli.h"
#include "cli/diff/ids.h"
#include "cli/log/log.h"

#include <fnmatch.h>

void plg_ignore(struct plg_ignored *ignored, char *list)
{
    for (const char *pattern; (pattern = strsep(&list, ","));) {
        if (!*pattern) {
            plg_cli_misuse("--ignore has an empty key");
        }
        *PLG_APPEND(ignored->patterns, ignored->count) = pattern;
    }
}

bool plg_is_ignored(const struct plg_ignored *ignored, char *key)
{
    bool found = false;
    for (size_t i = 0; i < ignored->count && !found; i++) {
        for (char *end = key; *end && !found;) {
            end = strchrnul(end + 1, '.');
            const char kept = *end;
            *end = '\0';
            found = !strcmp(ignored->patterns[i], key) || !fnmatch(ignored->patterns[i], key, 0);
            *end = kept;
        }
    }
    return found;
}

size_t plg_parse_max_count(const char *text)
{
    int64_t count = INT32_MAX;
    if (strcmp(text, "all") != 0 &&
        (!*text || !plg_integer_of(plg_span_of(text), &count) || count < 0)) {
        plg_cli_misuse("--max-count takes a count or 'all', not '%s'", text);
    }
    return count < INT32_MAX ? (size_t)count : SIZE_MAX;
}
