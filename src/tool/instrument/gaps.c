#include "tool/instrument/gaps.h"

#include "tool/base/memory.h"
#include "tool/base/messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RULES_SHOWN = 25, OTHERS_SHOWN = 10, WIDEST_RULE = 72 };

static char *copy_of(const char *text)
{
    return text ? plg_cli_format("%s", text) : NULL;
}

/* Returns a parameter's rule, such as --follow 'f.p:n', for another function or pattern. */
static const char *rule_for(const char *function, const char *name, const char *suggestion)
{
    if (!suggestion || !function) {
        return suggestion ? suggestion : "";
    }
    const char *rest = strstr(suggestion, PLG_TEMPORARY_TEXT(".%s", name));
    return PLG_TEMPORARY_TEXT("%.*s'%s%s", (int)strcspn(suggestion, "'"), suggestion, function,
                              rest);
}

/* Makes a pattern that matches one more function, from the start that they share. */
static void widen(char **pattern, const char *function)
{
    if (strcmp(*pattern, function) != 0) {
        int shared = 0;
        while (function[shared] && function[shared] != '*' &&
               (*pattern)[shared] == function[shared]) {
            shared++;
        }
        free(*pattern);
        *pattern = plg_cli_format("%.*s*", shared, function);
    }
}

void plg_add_gap(struct plg_gaps *gaps, const char *function, const char *name,
                 const char *suggestion, size_t calls)
{
    for (size_t i = 0; i < gaps->count; i++) {
        struct plg_counted_gap *gap = &gaps->items[i];
        if (!gap->function == !function && strcmp(gap->name, name) == 0 &&
            strcmp(rule_for(function, name, gap->suggestion),
                   rule_for(function, name, suggestion)) == 0) {
            gap->calls += calls;
            if (function) {
                widen(&gap->function, function);
            }
            return;
        }
    }
    const struct plg_counted_gap gap = {copy_of(function), copy_of(name), copy_of(suggestion),
                                        calls, gaps->count};
    *PLG_APPEND(gaps) = gap;
}

static int compare_gaps(const void *a, const void *b)
{
    const struct plg_counted_gap *x = a, *y = b;
    return x->calls != y->calls ? PLG_ORDER(y->calls, x->calls) : PLG_ORDER(x->order, y->order);
}

/* Returns the commonest gaps that have a rule, or that have none, and counts the rest. Parameters
 * and fields each have the limit to themselves, so that one large struct hides no parameter. */
static struct plg_gaps commonest(const struct plg_gaps *gaps, bool has_rule, size_t limit,
                                 size_t *rest)
{
    struct plg_gaps shown = {0};
    size_t parameters = 0, fields = 0;
    for (size_t i = 0; i < gaps->count; i++) {
        const struct plg_counted_gap *gap = &gaps->items[i];
        if ((gap->suggestion != NULL) == has_rule &&
            (gap->function ? parameters++ : fields++) < limit) {
            *PLG_APPEND(&shown) = *gap;
        }
    }
    *rest = parameters + fields - shown.count;
    plg_defer_free(shown.items);
    return shown;
}

static void print_rules(const struct plg_gaps *gaps)
{
    size_t rest;
    const struct plg_gaps shown = commonest(gaps, true, RULES_SHOWN, &rest);
    int width = 0;
    bool has_tensor = false;
    for (size_t i = 0; i < shown.count; i++) {
        const struct plg_counted_gap *gap = &shown.items[i];
        const char *rule = rule_for(gap->function, gap->name, gap->suggestion);
        const int needed = plg_column_width(rule, WIDEST_RULE);
        width = needed > width ? needed : width;
        has_tensor |= strstr(rule, "--tensor") != NULL;
    }
    for (size_t i = 0; i < shown.count; i++) {
        const struct plg_counted_gap *gap = &shown.items[i];
        fprintf(stderr, "  %-*s  # %s, in %zu call%s\n", width,
                rule_for(gap->function, gap->name, gap->suggestion), gap->name, gap->calls,
                gap->calls == 1 ? "" : "s");
    }
    if (rest) {
        fprintf(stderr, "  # There are %zu more rules\n", rest);
    }
    if (has_tensor) {
        fputs("  # --tensor shows a shape. For an output's values, add --out 'FUNCTION.NAME'\n",
              stderr);
    }
}

static void print_others(const struct plg_gaps *gaps)
{
    size_t rest;
    const struct plg_gaps shown = commonest(gaps, false, OTHERS_SHOWN, &rest);
    for (size_t i = 0; i < shown.count; i++) {
        fprintf(stderr, "%s %s (%zu)", i ? ";" : "  # No rule to suggest for", shown.items[i].name,
                shown.items[i].calls);
    }
    if (rest) {
        fprintf(stderr, "; and %zu more", rest);
    }
    fputs(shown.count ? "\n" : "", stderr);
}

void plg_print_gaps(struct plg_gaps *gaps)
{
    if (!gaps->count) {
        return;
    }
    qsort(gaps->items, gaps->count, sizeof *gaps->items, compare_gaps);
    plg_cli_warn(
        "these will show only as a size or an address. Each rule is a guess, so check it:");
    print_rules(gaps);
    print_others(gaps);
}

void plg_free_gaps(struct plg_gaps *gaps)
{
    for (size_t i = 0; i < gaps->count; i++) {
        free(gaps->items[i].function);
        free(gaps->items[i].name);
        free(gaps->items[i].suggestion);
    }
    PLG_CLEAR(gaps);
}
