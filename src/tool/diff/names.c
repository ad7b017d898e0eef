#include "tool/diff/names.h"

#include "os/tool.h"
#include "text/pattern.h"
#include "text/slice.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/side.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct plg_name_rule {
    char *patterns[PLG_SIDES]; /* a rule that leaves tensors out has one pattern, in both */
    bool leaves_out, used;
    size_t line;
};

static size_t count_wildcards(const char *pattern)
{
    size_t count = 0;
    for (; *pattern; pattern++) {
        count += *pattern == '*' || *pattern == '?';
    }
    return count;
}

static bool is_separator(struct plg_slice rest)
{
    return plg_is_space(*rest.text) || strchr(",;=", *rest.text) ||
           plg_starts_with(rest, plg_slice_of("->"));
}

/* Takes the next name, which may be in quotes. It is empty at the end of the line or a comment. */
static struct plg_slice take_name(struct plg_slice *rest)
{
    while (rest->length && is_separator(*rest)) {
        *rest = plg_slice_from(*rest, *rest->text == '-' ? strlen("->") : 1);
    }
    struct plg_slice name = {rest->text, 0};
    if (!rest->length || *rest->text == '#') {
        return name;
    }
    if (*rest->text == '"') {
        *rest = plg_slice_from(*rest, 1);
        return plg_take_until(rest, '"');
    }
    for (; rest->length && !is_separator(*rest); name.length++) {
        *rest = plg_slice_from(*rest, 1);
    }
    return name;
}

static void add_rule(struct plg_name_rules *rules, struct plg_slice text, size_t line)
{
    struct plg_slice names[PLG_SIDES];
    names[PLG_GOOD] = take_name(&text);
    names[PLG_BAD] = take_name(&text);
    const bool more = take_name(&text).length;
    if (!names[PLG_GOOD].length && !names[PLG_BAD].length && !more) {
        return;
    }
    if (!names[PLG_GOOD].length || !names[PLG_BAD].length || more) {
        plg_cli_die("%s:%zu: a line has two names, the good one and the bad one; put a name with "
                    "spaces in double quotes",
                    rules->path, line);
    }
    struct plg_name_rule *rule = PLG_APPEND(rules);
    *rule = (struct plg_name_rule){.line = line};
    for (int side = 0; side < PLG_SIDES; side++) {
        const bool none = plg_equal(names[side], plg_slice_of("-"));
        const struct plg_slice name = names[none ? !side : side];
        rule->patterns[side] = plg_cli_format("%.*s", (int)name.length, name.text);
        rule->leaves_out |= none;
    }
    if (count_wildcards(rule->patterns[PLG_BAD]) > count_wildcards(rule->patterns[PLG_GOOD])) {
        plg_cli_die("%s:%zu: the bad name has more wildcards than the good one", rules->path, line);
    }
}

void plg_read_name_rules(struct plg_name_rules *rules, const char *path)
{
    FILE *file = plg_tool_open_file(path, false);
    struct plg_buffer all = {0};
    for (size_t count = 1; file && count; all.length += count) {
        count = fread(plg_reserve(&all, BUFSIZ), 1, BUFSIZ, file);
    }
    if (!file || ferror(file)) {
        plg_cli_die("%s: %s", path, strerror(errno));
    }
    fclose(file);
    struct plg_slice rest = plg_contents(&all);
    if (memchr(rest.text, '\0', rest.length)) {
        plg_cli_die("%s is not UTF-8 text", path);
    }
    rules->path = path;
    for (size_t line = 1; rest.length; line++) {
        const struct plg_slice mark = plg_slice_of("\xef\xbb\xbf");
        const char end = memchr(rest.text, '\n', rest.length) ? '\n' : '\r';
        rest = plg_slice_from(rest, plg_starts_with(rest, mark) ? mark.length : 0);
        add_rule(rules, plg_take_until(&rest, end), line);
    }
    free(all.text);
}

/* The name must match the good pattern. Each * takes as little as lets the rest match. */
static char *rename_by(const struct plg_name_rule *rule, const char *name)
{
    struct plg_buffer out = {0};
    const char *from = rule->patterns[PLG_GOOD];
    for (const char *to = rule->patterns[PLG_BAD]; *to; to++) {
        struct plg_slice part = {to, 1};
        if (*to == '*' || *to == '?') {
            const size_t literal = strcspn(from, "*?");
            from += literal;
            part = (struct plg_slice){name + literal, *from++ == '?'};
            while (
                !plg_matches_pattern(plg_slice_of(from), plg_slice_of(part.text + part.length))) {
                part.length++;
            }
            name = part.text + part.length;
        }
        plg_append(&out, part);
    }
    *plg_reserve(&out, 1) = '\0';
    return out.text;
}

size_t plg_find_name_rule(const struct plg_name_rules *rules, int side, const char *name)
{
    size_t i = 0;
    while (i < rules->count &&
           !plg_matches_pattern(plg_slice_of(rules->items[i].patterns[side]), plg_slice_of(name))) {
        i++;
    }
    return i;
}

char *plg_apply_name_rules(struct plg_name_rules *rules, int side, const char *name)
{
    const size_t i = plg_find_name_rule(rules, side, name);
    if (i == rules->count || (side == PLG_BAD && !rules->items[i].leaves_out)) {
        return plg_cli_format("%s", name);
    }
    rules->items[i].used = true;
    return rules->items[i].leaves_out ? NULL : rename_by(&rules->items[i], name);
}

void plg_warn_of_unused_rules(const struct plg_name_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        if (!rules->items[i].used) {
            plg_cli_warn("%s:%zu: '%s' is the rule for no %stensor", rules->path,
                         rules->items[i].line, rules->items[i].patterns[PLG_GOOD],
                         rules->items[i].leaves_out ? "" : "good ");
        }
    }
}

void plg_free_name_rules(struct plg_name_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].patterns[PLG_GOOD]);
        free(rules->items[i].patterns[PLG_BAD]);
    }
    free(rules->items);
}
