#include "settings/filter.h"

#include "os/paths.h"
#include "record/class_name.h"
#include "settings/words.h"
#include "text/pattern.h"

enum rule_subject { RULE_FUNC = 1, RULE_CLASS, RULE_FILE, RULE_LOGGER, RULE_TENSOR };

struct rule {
    int subject; /* 0 if the rule is wrong, as is level */
    struct plg_slice pattern;
    int level;
};

static struct rule parse_rule(struct plg_slice text)
{
    struct rule rule;
    rule.subject = plg_find_word(plg_take_until(&text, ':'), "func, class, file, logger, tensor");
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
            return !rule.subject ? "a rule starts with func:, class:, file:, logger: or tensor:"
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

/* Whether the pattern matches a qualified name, or any end of it that starts after a ::. */
static bool matches_any_end(struct plg_slice pattern, struct plg_slice name)
{
    while (name.length && !plg_matches_pattern(pattern, name)) {
        name = plg_from_first(name, "::");
        name = plg_slice_from(name, name.length ? 2 : 0);
    }
    return name.length > 0;
}

/* The rules class:Conv and func:Conv::run. */
static bool member_matches(struct rule rule, const struct paramlog_site_ *site)
{
    char room[2 * PLG_CLASS_NAME_MAX + 2];
    struct plg_slice name = plg_class_name(site, room);
    if (name.length && rule.subject == RULE_FUNC) {
        const struct plg_slice function = {site->function,
                                           strnlen(site->function, PLG_CLASS_NAME_MAX)};
        name.length = (size_t)(plg_put_slice(plg_put(room + name.length, "::"), function) - room);
    }
    return matches_any_end(rule.pattern, name);
}

/* A file is matched by its path, or by any part of it that starts after a slash. */
static bool rule_matches(struct rule rule, const struct paramlog_site_ *site)
{
    if (rule.subject == RULE_CLASS) {
        return member_matches(rule, site);
    }
    if (rule.subject == RULE_FUNC && plg_contains(rule.pattern, "::") &&
        member_matches(rule, site)) {
        return true;
    }
    if (rule.subject != RULE_FILE) {
        return glob_matches(rule.pattern,
                            rule.subject == RULE_FUNC ? site->function : site->logger);
    }
    for (const char *path = site->file; *path; path++) {
        if ((path == site->file || plg_is_separator(path[-1])) &&
            glob_matches(rule.pattern, path)) {
            return true;
        }
    }
    return false;
}

/* Before the name is known, a rule can only lower the level, unless it matches every name. */
static int apply_tensor_rule(struct rule rule, const struct paramlog_site_ *site, const char *name,
                             int level)
{
    if (name) {
        return glob_matches(rule.pattern, name) ? rule.level : level;
    }
    if (site->role != PARAMLOG_ROLE_VALUES_) {
        return level;
    }
    return rule.level < level || plg_equal(rule.pattern, plg_slice_of("*")) ? rule.level : level;
}

int plg_filtered_level(const char *filter, const struct paramlog_site_ *site,
                       const char *tensor_name, int level)
{
    for (struct plg_slice rest = plg_slice_of(filter); rest.length;) {
        const struct rule rule = parse_rule(plg_take_until(&rest, ','));
        if (rule.level && rule.subject == RULE_TENSOR) {
            level = apply_tensor_rule(rule, site, tensor_name, level);
        } else if (rule.level && rule_matches(rule, site)) {
            level = rule.level;
        }
    }
    return level;
}

bool plg_has_tensor_rule(const char *filter)
{
    for (struct plg_slice rest = plg_slice_of(filter); rest.length;) {
        if (parse_rule(plg_take_until(&rest, ',')).subject == RULE_TENSOR) {
            return true;
        }
    }
    return false;
}
