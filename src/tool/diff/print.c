#include "tool/diff/print.h"

#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/compare.h"
#include "tool/diff/label.h"
#include "tool/diff/paint.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SCOPES = 8, MAX_KEY_WIDTH = 40, MAX_SIDE_BY_SIDE = 60 };

static const char *const side_colours[PLG_SIDES] = {PLG_GREEN, PLG_RED};

static void print_and_free(char *text)
{
    fputs(text, stdout);
    free(text);
}

static void print_place(const struct plg_diff *diff, int side, const struct plg_difference *d)
{
    const struct plg_diff_run *run = &diff->runs[side];
    const bool absent = d->lines[side] == PLG_NO_ID;
    const uint32_t index = absent ? d->after : d->lines[side];
    printf("  %s%-4s%s  ", plg_paint(side_colours[side]), plg_side_name(side),
           plg_paint(PLG_PLAIN));
    if (index == PLG_NO_ID) {
        printf("not in %s\n", run->name);
        return;
    }
    const struct plg_diff_line *line = &run->lines.items[index];
    fputs(absent ? "not there after " : "", stdout);
    print_and_free(plg_label_place(diff, side, index));
    if (!run->container) {
        printf("  %s", diff->names.items[line->caller]);
    }
    if (run->threads.count > 1) {
        printf("  %s", diff->names.items[run->threads.items[line->thread].name]);
    }
    puts(absent && index + 1 == run->lines.count ? "  (the log ends there)" : "");
}

/* Innermost first, as in a backtrace. */
static void print_scopes(const struct plg_diff *diff, int side, uint32_t line)
{
    const struct plg_diff_run *run = &diff->runs[side];
    size_t depth = 0;
    while ((line = run->lines.items[line].scope) != PLG_NO_ID) {
        if (depth++ < MAX_SCOPES) {
            printf("  in    %s:%" PRIu64 "  ", run->name, run->lines.items[line].number);
            print_and_free(plg_label_call(diff, side, line, NULL));
            putchar('\n');
        }
    }
    if (depth > MAX_SCOPES) {
        printf("  in    %zu more\n", depth - MAX_SCOPES);
    }
}

static void print_change(const struct plg_change *change, int width)
{
    const char *good = change->values[PLG_GOOD] ? change->values[PLG_GOOD] : "(absent)";
    const char *bad = change->values[PLG_BAD] ? change->values[PLG_BAD] : "(absent)";
    printf("    %-*s  %s%s%s", width, change->key, plg_paint(PLG_GREEN), good,
           plg_paint(PLG_PLAIN));
    /* Long values go one above the other, where the eye can compare them. */
    if (strlen(good) + strlen(bad) > MAX_SIDE_BY_SIDE) {
        printf("\n    %*s", width - 2, "");
    }
    printf(" -> %s%s%s\n", plg_paint(PLG_RED), bad, plg_paint(PLG_PLAIN));
}

static void print_changes(const struct plg_comparison *c)
{
    int width = 2;
    for (size_t i = 0; i < c->changes.count; i++) {
        const int length = plg_column_width(c->changes.items[i].key, MAX_KEY_WIDTH);
        width = length > width ? length : width;
    }
    for (size_t i = 0; i < c->changes.count; i++) {
        print_change(&c->changes.items[i], width);
    }
    const struct plg_error *error = &c->dumps.error;
    if (c->has_error && c->dumps.worst) {
        printf("    elements that differ: %" PRIu64 " of %" PRIu64 ", most at %s\n", error->beyond,
               error->count, c->dumps.worst);
    }
    if (c->has_error && error->largest > 0) {
        printf("    nmse %.3g, cosine %.6f, largest error %.3g\n", error->nmse, error->cosine,
               error->largest);
    }
}

void plg_print_difference(const struct plg_diff *diff, const struct plg_difference *difference,
                          size_t number)
{
    const int side = difference->lines[diff->lead] != PLG_NO_ID ? diff->lead : !diff->lead;
    const bool changed = difference->lines[!side] != PLG_NO_ID;
    struct plg_comparison c = {0};
    if (changed) {
        plg_compare(diff, difference->lines, &c);
    }
    fputs(plg_paint(PLG_BOLD), stdout);
    if (number > 1) {
        printf("Difference %zu: ", number);
    } else {
        fputs(number ? "First difference: " : "Largest jump: ", stdout);
    }
    fputs(!number ? "" : changed ? "changed " : side == PLG_BAD ? "added " : "missing ", stdout);
    print_and_free(plg_label_call(diff, side, difference->lines[side], &c));
    puts(plg_paint(PLG_PLAIN));
    print_place(diff, PLG_GOOD, difference);
    print_place(diff, PLG_BAD, difference);
    print_scopes(diff, side, difference->lines[side]);
    print_changes(&c);
    putchar('\n');
    plg_free_comparison(&c);
}
