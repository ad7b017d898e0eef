#include "tool/diff/findings.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/base/messages.h"
#include "tool/diff/compare.h"
#include "tool/diff/label.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WARNINGS = 5 };

struct plg_function_tally *plg_tally_of(const struct plg_diff *diff,
                                        const struct plg_findings *found,
                                        const struct plg_difference *difference)
{
    const int side = difference->lines[PLG_BAD] != PLG_NO_ID ? PLG_BAD : PLG_GOOD;
    const uint32_t operation = plg_signature_at(diff, side, difference->lines[side])->operation;
    return &found->functions[diff->operations.items[operation].function];
}

static void add(const struct plg_diff *diff, struct plg_findings *found, enum plg_outcome outcome,
                struct plg_difference difference)
{
    *PLG_APPEND(&found->differences) = difference;
    found->counts[outcome]++;
    if (found->functions) {
        plg_tally_of(diff, found, &difference)->counts[outcome]++;
    }
}

static void note_key(struct plg_diff *diff, struct plg_function_tally *tally, const char *key)
{
    for (size_t i = 0; i < tally->key_count; i++) {
        if (!strcmp(diff->names.items[tally->keys[i]], key)) {
            return;
        }
    }
    if (tally->key_count <= PLG_KEYS_SHOWN) {
        tally->keys[tally->key_count++] = plg_name_id(diff, plg_slice_of(key));
    }
}

/* Places are even for the leading run's lines, and odd for what is missing between them. */
static uint64_t place_of(uint32_t line)
{
    return line == PLG_NO_ID ? 0 : 2 * ((uint64_t)line + 1);
}

static void add_changed(struct plg_diff *diff, struct plg_findings *found,
                        const uint32_t lines[PLG_SIDES], const struct plg_comparison *c)
{
    const struct plg_difference difference = {place_of(lines[diff->lead]),
                                              {lines[PLG_GOOD], lines[PLG_BAD]},
                                              PLG_NO_ID,
                                              c->has_error && !plg_has_change(c, PLG_OF_CALL),
                                              plg_has_change(c, PLG_OF_STORAGE)};
    add(diff, found, PLG_CHANGED, difference);
    if (!found->functions) {
        return;
    }
    struct plg_function_tally *tally = plg_tally_of(diff, found, &difference);
    if (c->has_error && c->dumps.error.too_large) {
        note_key(diff, tally, "(elements)");
    }
    for (size_t i = 0; i < c->changes.count; i++) {
        note_key(diff, tally, c->changes.items[i].key);
    }
}

static void note_dumps(struct plg_findings *found, const uint32_t lines[PLG_SIDES],
                       const struct plg_comparison *c)
{
    if (c->has_error || c->dumps.problem) {
        const struct plg_error error = c->has_error ? c->dumps.error : PLG_NO_ERROR;
        *PLG_APPEND(&found->chart.rows) = (struct plg_chart_row){
            .lines = {lines[PLG_GOOD], lines[PLG_BAD]}, .compared = c->has_error, .error = error};
    }
    if (c->dumps.problem && found->problems++ < MAX_WARNINGS) {
        char *problem = plg_printable(c->dumps.problem);
        plg_cli_warn("cannot compare dumps: %s", problem);
        free(problem);
    }
}

static void judge_pair(struct plg_diff *diff, struct plg_findings *found,
                       const uint32_t lines[PLG_SIDES], struct plg_comparison *c)
{
    if (!plg_has_arrays(diff)) {
        const struct plg_diff_signature *good = plg_signature_at(diff, PLG_GOOD, lines[PLG_GOOD]),
                                        *bad = plg_signature_at(diff, PLG_BAD, lines[PLG_BAD]);
        found->unseen += good->unseen > bad->unseen ? good->unseen : bad->unseen;
        if (good == bad && !diff->runs[PLG_BAD].lines.items[lines[PLG_BAD]].has_dump) {
            found->same++;
            return;
        }
    }
    plg_compare(diff, lines, c);
    note_dumps(found, lines, c);
    if (c->differs) {
        add_changed(diff, found, lines, c);
    } else if (c->dumps.problem) {
        found->undecided++;
    } else {
        found->same++;
        found->tolerated += c->tolerated;
        found->unverified += c->unverified;
        found->restated += plg_has_change(c, PLG_OF_STORAGE);
    }
}

/* Counts the named tensors that the good run made before their forerunners in the bad run. Between
 * threads, order means nothing. */
static size_t count_reordered(const struct plg_diff *diff)
{
    const struct plg_diff_run *bad = &diff->runs[PLG_BAD];
    if (diff->runs[PLG_GOOD].threads.count != 1 || bad->threads.count != 1) {
        return 0;
    }
    size_t count = 0;
    for (uint32_t i = 0, latest = 0; i < bad->lines.count; i++) {
        const uint32_t partner = bad->lines.items[i].partner;
        if (bad->lines.items[i].pairing == PLG_BY_NAME && partner != PLG_NO_ID) {
            count += partner < latest;
            latest = partner < latest ? latest : partner;
        }
    }
    return count;
}

/* A line with no partner would follow the partner of the last line before it: in its own thread,
 * or else in any. A reference need not have every tensor, so against arrays it is no difference. */
static void find_unpaired(const struct plg_diff *diff, struct plg_findings *found, int side)
{
    const struct plg_diff_run *run = &diff->runs[side];
    uint32_t *last = plg_filled(run->threads.count + 1U, sizeof *last, 0xff),
             last_of_all = PLG_NO_ID;
    for (uint32_t i = 0; i < run->lines.count; i++) {
        const struct plg_diff_line *line = &run->lines.items[i];
        const uint32_t after = last[line->thread] != PLG_NO_ID ? last[line->thread] : last_of_all;
        if (line->partner != PLG_NO_ID) {
            last[line->thread] = last_of_all = line->partner;
        } else if (line->pairing == PLG_AMBIGUOUS || line->pairing == PLG_LEFT_OUT) {
            found->ambiguous += line->pairing == PLG_AMBIGUOUS;
        } else if (plg_has_arrays(diff)) {
            *PLG_APPEND(&found->unpaired[side]) = i;
        } else if (side == PLG_GOOD) {
            add(diff, found, PLG_MISSING,
                (struct plg_difference){place_of(after) + 1, {i, PLG_NO_ID}, after, false, false});
        } else {
            add(diff, found, PLG_ADDED,
                (struct plg_difference){place_of(i), {PLG_NO_ID, i}, after, false, false});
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

void plg_make_findings(struct plg_diff *diff, struct plg_findings *found)
{
    *found = (struct plg_findings){.reordered = count_reordered(diff)};
    if (!plg_has_arrays(diff)) {
        found->functions = plg_filled(diff->name_ids.count, sizeof *found->functions, 0);
    }
    struct plg_comparison comparison = {0};
    const struct plg_diff_run *lead = &diff->runs[diff->lead];
    for (uint32_t i = 0; i < lead->lines.count; i++) {
        uint32_t lines[PLG_SIDES];
        lines[diff->lead] = i;
        lines[!diff->lead] = lead->lines.items[i].partner;
        if (lead->lines.items[i].partner != PLG_NO_ID) {
            judge_pair(diff, found, lines, &comparison);
        }
    }
    plg_free_comparison(&comparison);
    find_unpaired(diff, found, PLG_GOOD);
    find_unpaired(diff, found, PLG_BAD);
    if (found->differences.items) {
        qsort(found->differences.items, found->differences.count, sizeof *found->differences.items,
              order_differences);
    }
    plg_finish_chart(diff, &found->chart);
}

int plg_status_of(const struct plg_findings *found)
{
    const bool all_compared = found->same && !found->undecided && !found->ambiguous &&
                              !found->unpaired[PLG_GOOD].count && !found->unpaired[PLG_BAD].count;
    return found->differences.count ? 1 : all_compared ? 0 : PLG_TROUBLE;
}

void plg_free_findings(struct plg_findings *found)
{
    free(found->differences.items);
    free(found->functions);
    free(found->chart.rows.items);
    free(found->unpaired[PLG_GOOD].items);
    free(found->unpaired[PLG_BAD].items);
}
