#include "settings/filter.h"

#include "settings/words.h"
#include "text/pattern.h"

enum rule_subject { RULE_FUNC = 1, RULE_FILE, RULE_LOGGER };

struct rule {
    int subject; /* 0 if the rule is wrong, as is level */
    struct plg_slice pattern;
    int level;
};

static struct rule parse_rule(struct plg_slice text)
{
    struct rule rule;
    rule.subject = plg_find_word(plg_take_until(&text, ':'), "func, file, logger");
    /* The last = is the one that counts: operator= is a function. */
    const char *equals = plg_find_last(text, '=');
    const size_t length = equals ? (size_t)(equals - text.text) : text.length;
    rule.pattern = plg_trim((struct plg_slice){text.text, length});
    rule.level = equals ? plg_parse_level(plg_slice_from(text, length + 1)) : 0;
    return rule;
}

const char *plg_parse_filter(char *filter, struct plg_slice value)
{
    if (value.length >= PLG_FILTER_MAX) {
        return "it is too long";
    }
    for (struct plg_slice rest = value; rest.length;) {
        const struct plg_slice text = plg_trim(plg_take_until(&rest, ','));
        const struct rule rule = parse_rule(text);
        if (text.length && (!rule.subject || !rule.level)) {
            return !rule.subject ? "a rule starts with func:, file: or logger:"
                                 : "a rule ends with = and a level";
        }
    }
    *plg_put_slice(filter, value) = '\0';
    return NULL;
}

static bool glob_matches(struct plg_slice pattern, const char *text)
{
    return plg_matches_pattern(pattern, plg_slice_of(text));
}

/* A file is matched by its path, or by any part of it that starts after a slash. */
static bool rule_matches(struct rule rule, const struct paramlog_site_ *site)
{
    if (rule.subject != RULE_FILE) {
        return glob_matches(rule.pattern,
                            rule.subject == RULE_FUNC ? site->function : site->logger);
    }
    for (const char *path = site->file; *path; path++) {
        if ((path == site->file || path[-1] == '/') && glob_matches(rule.pattern, path)) {
            return true;
        }
    }
    return false;
}

int plg_filtered_level(const char *filter, const struct paramlog_site_ *site, int level)
{
    for (struct plg_slice rest = plg_slice_of(filter); rest.length;) {
        const struct rule rule = parse_rule(plg_take_until(&rest, ','));
        level = rule.level && rule_matches(rule, site) ? rule.level : level;
    }
    return level;
}
