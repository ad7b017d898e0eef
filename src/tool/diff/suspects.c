/* Finds the stretch in which the error enters, and the tensors in it that may hold the bug though
 * they show no error.
 *
 * A wrong tensor may equal another one of the reference, and so get that as its partner. This
 * happens if an activation is left out, or two weights are swapped. A port that fuses or reorders
 * its steps has the same pairs, but it has them in every layer. So the other layers are asked: if
 * they all pair in the other way, the tensor is an impostor, and otherwise only a suspect. */
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/elements.h"
#include "tool/diff/findings.h"
#include "tool/diff/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t good_line(const struct plg_chart_row *row)
{
    return row->pair.lines[PLG_GOOD];
}

/* The first of two rows just before `jump` that are in the opposite order to their partners, or
 * PLG_NO_ROW. */
static size_t find_crossing(const struct plg_chart *chart, size_t jump)
{
    for (size_t i = jump > PLG_MOST_INPUTS ? jump - PLG_MOST_INPUTS : 0; i + 1 < jump; i++) {
        const struct plg_chart_row *a = &chart->rows.items[i], *b = a + 1;
        if (a->pair.basis == PLG_BY_VALUE && b->pair.basis == PLG_BY_VALUE &&
            b->position == a->position && a->error.count == b->error.count &&
            a->pair.lines[PLG_BAD] < b->pair.lines[PLG_BAD] && good_line(a) > good_line(b)) {
            return i;
        }
    }
    return PLG_NO_ROW;
}

/* --- What the other layers say of two tensors of the reference. */

/* A hash of what follows the common start of their names, such as "add" and "relu" for layer3.add
 * and layer3.relu. The same two tensors of each layer share it. */
static uint64_t contrast(const struct plg_diff *diff, uint32_t first, uint32_t second)
{
    char *a = plg_name_tensor(diff, PLG_GOOD, first), *b = plg_name_tensor(diff, PLG_GOOD, second);
    size_t common = 0;
    while (a[common] && a[common] == b[common]) {
        common++;
    }
    const uint64_t hash = plg_hash_more(plg_hash_text(plg_slice_of(a + common)),
                                        plg_hash_text(plg_slice_of(b + common)));
    free(a);
    free(b);
    return hash;
}

/* How the first and the second of two such tensors are paired. */
enum habit { IN_ORDER = 1, CROSSED = 2, ONLY_FIRST = 4, ONLY_SECOND = 8 };

/* Returns the habits of the other layers, or only of the earlier ones. A partner counts as
 * ONLY_SECOND only if it has the call site of `sample`, since another kernel may be dumped at
 * another stage. */
static unsigned find_habits(const struct plg_diff *diff, const struct plg_chart *chart,
                            uint32_t first, uint32_t second, const struct plg_chart_row *sample,
                            bool only_earlier)
{
    const struct plg_diff_run *good = &diff->runs[PLG_GOOD];
    const struct plg_diff_line *bad = diff->runs[PLG_BAD].lines.items;
    uint32_t *partners = plg_filled(good->lines.count, sizeof *partners, 0xff);
    for (size_t i = 0; i < chart->rows.count; i++) {
        const struct plg_chart_row *row = &chart->rows.items[i];
        if (row->pair.basis != PLG_BY_PLACE && row->position == sample->position) {
            partners[good_line(row)] = row->pair.lines[PLG_BAD];
        }
    }
    const uint64_t wanted = contrast(diff, first, second);
    unsigned habits = 0;
    for (uint32_t i = 0, j = second - first; j < (only_earlier ? second : good->lines.count);
         i++, j++) {
        const uint32_t a = partners[i], b = partners[j];
        if (i == first || a == b || !good->lines.items[i].has_dump ||
            !good->lines.items[j].has_dump || contrast(diff, i, j) != wanted) {
            continue;
        }
        if (a != PLG_NO_ID) {
            habits |= b == PLG_NO_ID ? ONLY_FIRST : a < b ? IN_ORDER : CROSSED;
        } else if (bad[b].caller == bad[sample->pair.lines[PLG_BAD]].caller) {
            habits |= ONLY_SECOND;
        }
    }
    free(partners);
    return habits;
}

/* --- Impostors. */

/* Whether the views of one tensor of the reference suit another. */
static bool have_one_shape(const struct plg_diff *diff, uint32_t first, uint32_t second)
{
    struct plg_view a, b;
    return plg_view_tensor(&a, diff, PLG_GOOD, first) &&
           plg_view_tensor(&b, diff, PLG_GOOD, second) && !memcmp(&a, &b, sizeof a);
}

static bool is_paired(const struct plg_chart *chart, uint32_t line)
{
    for (size_t i = 0; i < chart->rows.count; i++) {
        if (good_line(&chart->rows.items[i]) == line) {
            return true;
        }
    }
    return false;
}

/* The tensor of the reference that the other layers would give to `row` in the place of its
 * partner, or PLG_NO_ID. It comes before the line `end`. */
static uint32_t find_skipped(const struct plg_diff *diff, const struct plg_chart *chart,
                             const struct plg_chart_row *row, uint32_t end)
{
    enum { MOST_STEPS = 8 }; /* that one kernel fuses; each costs a pass over the reference */
    const uint32_t own = good_line(row);
    for (uint32_t line = own + 1; line < end && line <= own + MOST_STEPS; line++) {
        const struct plg_diff_line *other = &diff->runs[PLG_GOOD].lines.items[line];
        if (other->has_dump && other->pairing != PLG_LEFT_OUT && !is_paired(chart, line) &&
            find_habits(diff, chart, own, line, row, false) == ONLY_SECOND &&
            have_one_shape(diff, own, line)) {
            return line;
        }
    }
    return PLG_NO_ID;
}

/* Gives each of two tensors of the reference the other's partners, at all positions. */
static void exchange_partners(const struct plg_diff *diff, struct plg_chart *chart, uint32_t a,
                              uint32_t b)
{
    struct plg_comparison c = {0};
    for (struct plg_chart_row *row = chart->rows.items; row < chart->rows.items + chart->rows.count;
         row++) {
        if (good_line(row) == a || good_line(row) == b) {
            row->pair.lines[PLG_GOOD] = good_line(row) == a ? b : a;
            plg_compare(diff, &row->pair, &c);
            row->compared = c.has_error;
            row->error = c.has_error ? c.dumps.error : PLG_NO_ERROR;
        }
    }
    plg_free_comparison(&c);
}

void plg_unmask_impostors(const struct plg_diff *diff, struct plg_findings *found)
{
    struct plg_chart *chart = &found->chart;
    if (!found->steps.count || found->steps.items->noise || !found->steps.items->row ||
        !diff->runs[PLG_GOOD].ordered) {
        return;
    }
    const size_t jump = found->steps.items->row, crossing = find_crossing(chart, jump);
    const struct plg_chart_row *row = &chart->rows.items[jump - 1];
    uint32_t right = PLG_NO_ID;
    if (crossing != PLG_NO_ROW) {
        const struct plg_chart_row *a = &chart->rows.items[crossing], *b = a + 1;
        if (find_habits(diff, chart, good_line(b), good_line(a), a, false) == IN_ORDER &&
            have_one_shape(diff, good_line(a), good_line(b))) {
            row = a;
            right = good_line(b);
        }
    }
    if (right == PLG_NO_ID && row->pair.basis == PLG_BY_VALUE) {
        right = find_skipped(diff, chart, row, good_line(&chart->rows.items[jump]));
    }
    if (right == PLG_NO_ID) {
        return;
    }
    const uint32_t wrong = good_line(row);
    exchange_partners(diff, chart, wrong, right);
    plg_find_steps(diff, found);
    struct plg_step *step = found->steps.items;
    if (!found->steps.count || good_line(&chart->rows.items[step->row]) != right) {
        return;
    }
    step->impostor = true;
    if (!step->cause.text) {
        char *name = plg_name_in_json(diff, PLG_GOOD, wrong);
        step->cause.text = plg_cli_format("the values of %s", name);
        free(name);
    }
}

/* --- Suspects. */

/* Two tensors with each other's weights both find an exact partner, and only their order shows it.
 * That order is harmless if an earlier layer has it too. */
static void suspect_swapped(const struct plg_diff *diff, struct plg_findings *found)
{
    found->crossed = find_crossing(&found->chart, found->chart.jump);
    if (found->crossed == PLG_NO_ROW) {
        return;
    }
    const struct plg_chart_row *a = &found->chart.rows.items[found->crossed], *b = a + 1;
    if (!(find_habits(diff, &found->chart, good_line(b), good_line(a), a, true) & CROSSED)) {
        *PLG_APPEND(&found->suspects[PLG_SWAPPED]) = a->pair.lines[PLG_BAD];
        *PLG_APPEND(&found->suspects[PLG_SWAPPED]) = b->pair.lines[PLG_BAD];
    }
}

static bool agrees(const struct plg_findings *found, const struct plg_chart_row *row)
{
    return row->compared && row->pair.basis != PLG_BY_PLACE &&
           row->error.nmse <= fmax(PLG_RISE * found->steps.items->before, PLG_FLOAT_ROUNDING);
}

/* Whether a row vouches for its tensor at the jump's position. Another row of a batch does not. */
static bool covers(const struct plg_diff *diff, const struct plg_pair *pair,
                   const struct plg_pair *jump, int side)
{
    return plg_count_rows(diff, pair, side) != plg_count_rows(diff, jump, side) ||
           pair->rows[side] == jump->rows[side];
}

/* The last row of an earlier layer that agrees, and comes before the given line of each run. */
static size_t find_last_right(const struct plg_diff *diff, const struct plg_findings *found,
                              const uint32_t ends[PLG_SIDES])
{
    const struct plg_pair *jump = &found->chart.rows.items[found->chart.jump].pair;
    for (size_t i = found->layers.rows.items[found->layers.jump].first_member; i-- > 0;) {
        const struct plg_chart_row *row = &found->chart.rows.items[found->members[i]];
        bool fits = agrees(found, row);
        for (int side = 0; side < PLG_SIDES; side++) {
            fits &= covers(diff, &row->pair, jump, side) &&
                    (!diff->runs[side].ordered || row->pair.lines[side] < ends[side]);
        }
        if (fits) {
            return found->members[i];
        }
    }
    return PLG_NO_ROW;
}

/* Counts one side's tensors before the jump, and those that were not compared. Any of these may
 * feed the jump, but those within the stretch are the suspects. What the reference has before its
 * first partner is the input, and no step of the run. */
static void find_unchecked(const struct plg_diff *diff, struct plg_findings *found, int side)
{
    const struct plg_diff_run *run = &diff->runs[side];
    const struct plg_chart_row *rows = found->chart.rows.items;
    const struct plg_pair *jump = &rows[found->chart.jump].pair;
    struct plg_stretch *stretch = &found->stretch;
    bool *checked = plg_filled(run->lines.count, sizeof *checked, 0);
    checked[jump->lines[side]] = true;
    for (const struct plg_chart_row *row = rows; row < rows + found->chart.rows.count; row++) {
        checked[row->pair.lines[side]] |= row->compared && row->pair.basis != PLG_BY_PLACE &&
                                          covers(diff, &row->pair, jump, side);
    }
    const uint32_t start = stretch->after == PLG_NO_ROW ? 0 : rows[stretch->after].pair.lines[side];
    bool started = side == diff->lead || !run->ordered;
    for (uint32_t i = 0; i < (run->ordered ? jump->lines[side] : run->lines.count); i++) {
        started |= checked[i];
        if (!started || !run->lines.items[i].has_dump ||
            (!checked[i] && run->lines.items[i].pairing == PLG_LEFT_OUT)) {
            continue;
        }
        stretch->earlier[side]++;
        stretch->unchecked[side] += !checked[i];
        if (!checked[i] && i >= start && side == diff->lead) {
            *PLG_APPEND(&found->suspects[PLG_NOT_COMPARED]) = i;
        } else if (!checked[i] && i >= start && side == PLG_GOOD && run->ordered &&
                   !found->steps.items->impostor) {
            *PLG_APPEND(&found->suspects[PLG_SKIPPED]) = i;
        }
    }
    free(checked);
}

/* Tensors that are only alike may be a step apart, as scores are before and after their scaling.
 * They are not if their names pair them, or if the same two agree in another layer or position. */
static bool is_same_step(const struct plg_diff *diff, const struct plg_findings *found)
{
    const struct plg_chart_row *rows = found->chart.rows.items, *jump = &rows[found->chart.jump];
    const struct plg_diff_line *bad = diff->runs[PLG_BAD].lines.items;
    const uint64_t kind = plg_kind_of(diff, PLG_GOOD, good_line(jump));
    bool same = jump->pair.basis != PLG_BY_VALUE && jump->pair.basis != PLG_BY_PLACE;
    for (const struct plg_chart_row *row = rows; !same && row < rows + found->chart.rows.count;
         row++) {
        same = row != jump && agrees(found, row) &&
               bad[row->pair.lines[PLG_BAD]].caller == bad[jump->pair.lines[PLG_BAD]].caller &&
               plg_kind_of(diff, PLG_GOOD, good_line(row)) == kind;
    }
    return same;
}

/* The first row of a later layer and a later call that differs too, or else the jump. */
static size_t find_next_wrong(const struct plg_diff *diff, const struct plg_findings *found)
{
    const struct plg_chart_row *rows = found->chart.rows.items,
                               *layer = &found->layers.rows.items[found->layers.jump];
    const struct plg_diff_run *lead = &diff->runs[diff->lead];
    const uint32_t jump = rows[found->chart.jump].pair.lines[diff->lead];
    for (size_t i = layer->first_member + layer->member_count; i < found->chart.rows.count; i++) {
        const struct plg_chart_row *row = &rows[found->members[i]];
        const uint32_t line = row->pair.lines[diff->lead];
        if (row->compared && !agrees(found, row) && line > jump &&
            (lead->container || lead->lines.items[line].number != lead->lines.items[jump].number)) {
            return found->members[i];
        }
    }
    return found->chart.jump;
}

void plg_find_suspects(const struct plg_diff *diff, struct plg_findings *found)
{
    if (found->chart.jump == PLG_NO_ROW) {
        return;
    }
    const struct plg_chart_row *rows = found->chart.rows.items;
    const struct plg_pair *jump = &rows[found->chart.jump].pair;
    struct plg_stretch *stretch = &found->stretch;
    uint32_t ends[PLG_SIDES] = {jump->lines[PLG_GOOD], jump->lines[PLG_BAD]};
    if (diff->runs[PLG_GOOD].ordered && !found->steps.items->impostor) {
        suspect_swapped(diff, found);
    }
    if (found->suspects[PLG_SWAPPED].count) {
        ends[PLG_BAD] = rows[found->crossed].pair.lines[PLG_BAD];
    }
    stretch->after = find_last_right(diff, found, ends);
    stretch->same_step = is_same_step(diff, found);
    stretch->until = stretch->same_step ? found->chart.jump : find_next_wrong(diff, found);
    find_unchecked(diff, found, PLG_GOOD);
    find_unchecked(diff, found, PLG_BAD);
    for (size_t i = 0; i < found->chart.jump; i++) {
        stretch->differs_earlier |= rows[i].compared && !agrees(found, &rows[i]);
    }
    for (size_t i = 0; i < found->differences.count; i++) {
        const struct plg_difference *difference = &found->differences.items[i];
        const uint32_t line = difference->pair.lines[diff->lead];
        stretch->differs_earlier |=
            !difference->only_values &&
            (line == PLG_NO_ID ? difference->after : line) < jump->lines[diff->lead];
    }
}
