#include "tool/diff/report.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/chart.h"
#include "tool/diff/compare.h"
#include "tool/diff/paint.h"
#include "tool/diff/print.h"
#include "tool/diff/runs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHANGED, MISSING, ADDED, OUTCOMES };
enum { MAX_KEYS = 4, MAX_FUNCTIONS = 20 };

struct function_tally {
    size_t counts[OUTCOMES];
    uint32_t keys[MAX_KEYS + 1]; /* names; the last only shows that there are more */
    size_t key_count;
    bool printed;
};

struct findings {
    struct plg_difference *differences;
    size_t count;
    struct function_tally *functions; /* by name */
    size_t counts[OUTCOMES], same, tolerated, unverified, problems;
    struct plg_chart chart;
};

static struct function_tally *tally_of(const struct plg_diff *diff, const struct findings *found,
                                       const struct plg_difference *difference)
{
    const int side = difference->lines[PLG_BAD] != PLG_NO_ID ? PLG_BAD : PLG_GOOD;
    const uint32_t operation = plg_signature_at(diff, side, difference->lines[side])->operation;
    return &found->functions[diff->operations[operation].function];
}

static struct function_tally *add(const struct plg_diff *diff, struct findings *found, int outcome,
                                  struct plg_difference difference)
{
    struct function_tally *tally = tally_of(diff, found, &difference);
    *PLG_APPEND(found->differences, found->count) = difference;
    found->counts[outcome]++;
    tally->counts[outcome]++;
    return tally;
}

static void note_key(struct plg_diff *diff, struct function_tally *tally, const char *key)
{
    for (size_t i = 0; i < tally->key_count; i++) {
        if (!strcmp(diff->names[tally->keys[i]], key)) {
            return;
        }
    }
    if (tally->key_count <= MAX_KEYS) {
        tally->keys[tally->key_count++] = plg_name_id(diff, plg_slice_of(key));
    }
}

/* Places are even for the bad run's lines, and odd for what is missing between them. */
static uint64_t place_of(uint32_t bad)
{
    return bad == PLG_NO_ID ? 0 : 2 * ((uint64_t)bad + 1);
}

static void judge_pair(struct plg_diff *diff, struct findings *found, uint32_t good, uint32_t bad,
                       struct plg_comparison *c)
{
    if (plg_signature_at(diff, PLG_GOOD, good) == plg_signature_at(diff, PLG_BAD, bad) &&
        !diff->runs[PLG_BAD].lines[bad].has_dump) {
        found->same++;
        return;
    }
    plg_compare(diff, good, bad, c);
    if (c->has_error || c->problem) {
        plg_add_to_chart(diff, &found->chart, bad, c);
    }
    if (c->problem && !found->problems++) {
        char *problem = plg_printable(c->problem);
        plg_cli_warn("cannot compare dumps: %s", problem);
        free(problem);
    }
    if (!c->differs) {
        found->same++;
        found->tolerated += c->tolerated;
        found->unverified += c->unverified;
        return;
    }
    struct function_tally *tally =
        add(diff, found, CHANGED, (struct plg_difference){place_of(bad), {good, bad}, PLG_NO_ID});
    if (c->has_error && c->error.beyond) {
        note_key(diff, tally, "(elements)");
    }
    for (size_t i = 0; i < c->change_count; i++) {
        note_key(diff, tally, c->changes[i].key);
    }
}

/* A line with no partner would follow the partner of the last line before it: in its own thread,
 * or else in any. */
static void find_unpaired(const struct plg_diff *diff, struct findings *found, int side)
{
    const struct plg_diff_run *run = &diff->runs[side];
    uint32_t *last = plg_filled(run->thread_count, sizeof *last, 0xff), last_of_all = PLG_NO_ID;
    for (uint32_t i = 0; i < run->line_count; i++) {
        const struct plg_diff_line *line = &run->lines[i];
        const uint32_t after = last[line->thread] != PLG_NO_ID ? last[line->thread] : last_of_all;
        if (line->partner != PLG_NO_ID) {
            last[line->thread] = last_of_all = line->partner;
        } else if (side == PLG_GOOD) {
            add(diff, found, MISSING,
                (struct plg_difference){place_of(after) + 1, {i, PLG_NO_ID}, after});
        } else {
            add(diff, found, ADDED, (struct plg_difference){place_of(i), {PLG_NO_ID, i}, after});
        }
    }
    free(last);
}

static int order_differences(const void *left, const void *right)
{
    const struct plg_difference *a = left, *b = right;
    return a->place != b->place ? PLG_ORDER(a->place, b->place)
                                : PLG_ORDER(a->lines[PLG_GOOD], b->lines[PLG_GOOD]);
}

/* In the order of their first differences. */
static void print_functions(const struct plg_diff *diff, const struct findings *found)
{
    size_t rows = 0;
    puts("  changed  missing    added  function: keys");
    for (size_t i = 0; i < found->count; i++) {
        struct function_tally *tally = tally_of(diff, found, &found->differences[i]);
        if (!tally->printed && rows++ < MAX_FUNCTIONS) {
            printf("%9zu%9zu%9zu  %s", tally->counts[CHANGED], tally->counts[MISSING],
                   tally->counts[ADDED], diff->names[tally - found->functions]);
            for (size_t k = 0; k < tally->key_count; k++) {
                printf("%s %s", k ? "" : ":", k < MAX_KEYS ? diff->names[tally->keys[k]] : "...");
            }
            putchar('\n');
        }
        tally->printed = true;
    }
    if (rows > MAX_FUNCTIONS) {
        printf("  and %zu more\n", rows - MAX_FUNCTIONS);
    }
}

static void print_note(const char *note, size_t count)
{
    if (count) {
        printf("%s: %zu\n", note, count);
    }
}

static void print_summary(const struct plg_diff *diff, const struct findings *found)
{
    printf("%s%s%s Lines: %zu same", plg_paint(PLG_BOLD),
           found->count ? "The runs differ." : "No difference.", plg_paint(PLG_PLAIN), found->same);
    if (found->tolerated) {
        printf(" (%zu within the tolerance)", found->tolerated);
    }
    if (found->count) {
        printf(", %zu changed, %zu missing, %zu added\n", found->counts[CHANGED],
               found->counts[MISSING], found->counts[ADDED]);
        print_functions(diff, found);
    } else {
        putchar('\n');
    }
    print_note("Calls that moved to another thread", diff->moved);
    print_note("Pairs of dumps that could not be compared", found->problems);
    print_note("Tensors that passed on their statistics alone", found->unverified);
}

bool plg_report_runs(struct plg_diff *diff, size_t shown, bool quiet)
{
    struct findings found = {.functions =
                                 plg_filled(diff->name_ids.count, sizeof *found.functions, 0)};
    struct plg_comparison comparison = {0};
    const struct plg_diff_run *bad = &diff->runs[PLG_BAD];
    for (uint32_t i = 0; i < bad->line_count; i++) {
        if (bad->lines[i].partner != PLG_NO_ID) {
            judge_pair(diff, &found, bad->lines[i].partner, i, &comparison);
        }
    }
    find_unpaired(diff, &found, PLG_GOOD);
    find_unpaired(diff, &found, PLG_BAD);
    if (found.differences) {
        qsort(found.differences, found.count, sizeof *found.differences, order_differences);
    }
    if (!quiet) {
        for (size_t i = 0; i < found.count && i < shown; i++) {
            plg_print_difference(diff, &found.differences[i], i + 1);
        }
        plg_print_chart(diff, &found.chart);
        print_summary(diff, &found);
    }
    plg_free_comparison(&comparison);
    plg_free_chart(&found.chart);
    free(found.differences);
    free(found.functions);
    return found.count > 0;
}
