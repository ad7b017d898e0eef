/* Pairs the lines of two sequences in order. Stretches that occur once in each are anchors, which
 * bridge gaps of any length. Between anchors, the best alignment is found in a sliding window. So
 * the time per line has a bound, however much the sequences differ. */
#include "tool/diff/align.h"

#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/runs.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW = 48, STRETCH = 3, DETOUR_PER_ANCHOR = 16 };
/* A gap costs only enough to prefer the nearer of two equal matches. */
enum { SCORE_EXACT = 1000, SCORE_OUTLINE = 900, SCORE_OPERATION = 400, GAP_COST = 2 };

struct range {
    struct plg_sequence sides[PLG_SIDES];
};

struct anchor {
    uint32_t at[PLG_SIDES];
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static const struct plg_diff_signature *signature_in(const struct plg_diff *diff,
                                                     const struct range *range, int side, size_t at)
{
    return plg_signature_at(diff, side, range->sides[side].items[at]);
}

static void skip(struct range *range, int side, size_t count)
{
    range->sides[side].items += count;
    range->sides[side].count -= count;
}

static void pair_heads(struct plg_diff *diff, struct range *range)
{
    const uint32_t good = *range->sides[PLG_GOOD].items, bad = *range->sides[PLG_BAD].items;
    diff->runs[PLG_GOOD].lines.items[good].partner = bad;
    diff->runs[PLG_BAD].lines.items[bad].partner = good;
    skip(range, PLG_GOOD, 1);
    skip(range, PLG_BAD, 1);
}

/* Returns whether both sides have more. */
static bool pair_common_start(struct plg_diff *diff, struct range *range)
{
    while (range->sides[PLG_GOOD].count && range->sides[PLG_BAD].count) {
        if (signature_in(diff, range, PLG_GOOD, 0)->exact !=
            signature_in(diff, range, PLG_BAD, 0)->exact) {
            return true;
        }
        pair_heads(diff, range);
    }
    return false;
}

/* The lines in view, and the best score from each pair of places to the window's edge. */
struct window {
    size_t size[PLG_SIDES];
    struct plg_diff_signature signatures[PLG_SIDES][2 * WINDOW];
    int best[2 * WINDOW + 1][2 * WINDOW + 1];
};

static int score_if_paired(const struct window *w, size_t i, size_t j)
{
    const struct plg_diff_signature *good = &w->signatures[PLG_GOOD][i],
                                    *bad = &w->signatures[PLG_BAD][j];
    return good->operation != bad->operation
               ? INT32_MIN
               : w->best[i + 1][j + 1] + (good->exact == bad->exact       ? SCORE_EXACT
                                          : good->outline == bad->outline ? SCORE_OUTLINE
                                                                          : SCORE_OPERATION);
}

static void score_window(const struct plg_diff *diff, const struct range *range, struct window *w)
{
    /* The longer side must lose lines somewhere, so it sees further. */
    for (int side = 0; side < PLG_SIDES; side++) {
        const size_t count = range->sides[side].count;
        const size_t surplus = count - least(count, range->sides[!side].count);
        w->size[side] = least(count, WINDOW + least(surplus, WINDOW));
        for (size_t i = 0; i < w->size[side]; i++) {
            w->signatures[side][i] = *signature_in(diff, range, side, i);
        }
    }
    const size_t rows = w->size[PLG_GOOD], columns = w->size[PLG_BAD];
    memset(w->best[rows], 0, sizeof w->best[rows]);
    for (size_t i = rows; i-- > 0;) {
        int best = w->best[i][columns] = 0;
        for (size_t j = columns; j-- > 0;) {
            const int gap = (best > w->best[i + 1][j] ? best : w->best[i + 1][j]) - GAP_COST;
            const int paired = score_if_paired(w, i, j);
            best = w->best[i][j] = paired > gap ? paired : gap;
        }
    }
}

static void align_in_windows(struct plg_diff *diff, struct range range)
{
    static struct window w;
    while (pair_common_start(diff, &range)) {
        score_window(diff, &range, &w);
        if (w.best[0][0] <= 0) {
            const int longer = range.sides[PLG_BAD].count > range.sides[PLG_GOOD].count;
            skip(&range, longer, (w.size[longer] + 1) / 2);
            continue;
        }
        /* Choices near the far edge were made without seeing what follows. */
        for (size_t i = 0, j = 0;
             i < w.size[PLG_GOOD] && j < w.size[PLG_BAD] && least(i, j) < WINDOW / 2;) {
            if (score_if_paired(&w, i, j) == w.best[i][j]) {
                pair_heads(diff, &range);
                i++;
                j++;
            } else if (w.best[i + 1][j] >= w.best[i][j + 1]) {
                skip(&range, PLG_GOOD, 1);
                i++;
            } else {
                skip(&range, PLG_BAD, 1);
                j++;
            }
            if (w.best[i][j] <= 0) {
                break;
            }
        }
    }
}

/* Returns the stretches that occur once on each side, in the good side's order. */
static struct anchor *find_unique(const struct plg_diff *diff, const struct range *range,
                                  bool exact, size_t *count)
{
    const uint32_t repeated = PLG_NO_ID - 1;
    struct anchor *found =
        plg_filled(range->sides[PLG_GOOD].count + range->sides[PLG_BAD].count, sizeof *found, 0xff);
    struct plg_ids ids = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        for (uint32_t at = 0; at + STRETCH <= range->sides[side].count; at++) {
            uint64_t hash = 0;
            for (size_t i = 0; i < STRETCH; i++) {
                const struct plg_diff_signature *signature =
                    signature_in(diff, range, side, at + i);
                hash = plg_hash_more(hash, exact ? signature->exact : signature->outline);
            }
            uint32_t *seen = &found[plg_id_of(&ids, hash, NULL)].at[side];
            *seen = *seen == PLG_NO_ID ? at : repeated;
        }
    }
    *count = 0;
    for (uint32_t id = 0; id < ids.count; id++) {
        if (found[id].at[PLG_GOOD] < repeated && found[id].at[PLG_BAD] < repeated) {
            found[(*count)++] = found[id];
        }
    }
    plg_free_ids(&ids);
    return found;
}

/* Keeps the longest chain that is in order on the bad side too, and returns its length. */
static size_t keep_longest_chain(struct anchor *anchors, size_t count)
{
    uint32_t *ends = plg_filled(count, sizeof *ends, 0);
    uint32_t *before = plg_filled(count, sizeof *before, 0);
    size_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t low = 0;
        for (size_t high = length; low < high;) {
            const size_t middle = (low + high) / 2;
            if (anchors[ends[middle]].at[PLG_BAD] < anchors[i].at[PLG_BAD]) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        before[i] = low ? ends[low - 1] : 0;
        ends[low] = i;
        length += low == length;
    }
    for (size_t i = length; i > 1; i--) {
        ends[i - 2] = before[ends[i - 1]];
    }
    for (size_t i = 0; i < length; i++) {
        anchors[i] = anchors[ends[i]];
    }
    free(ends);
    free(before);
    return length;
}

/* Anchors that match by chance are few, and force many more gaps than the lengths do. */
static bool is_by_chance(const struct range *range, const struct anchor *anchors, size_t count)
{
    const int64_t surplus =
        (int64_t)range->sides[PLG_GOOD].count - (int64_t)range->sides[PLG_BAD].count;
    int64_t gaps = 0, shift = 0;
    for (size_t i = 0; i < count; i++) {
        const int64_t next = (int64_t)anchors[i].at[PLG_GOOD] - anchors[i].at[PLG_BAD];
        gaps += llabs(next - shift);
        shift = next;
    }
    return gaps + llabs(surplus - shift) - llabs(surplus) > DETOUR_PER_ANCHOR * (int64_t)count;
}

static void align_by_anchors(struct plg_diff *diff, struct range range, bool exact,
                             void (*align_between)(struct plg_diff *, struct range))
{
    if (!pair_common_start(diff, &range)) {
        return;
    }
    if (range.sides[PLG_GOOD].count > WINDOW || range.sides[PLG_BAD].count > WINDOW) {
        const struct range whole = range;
        size_t count;
        struct anchor *anchors = find_unique(diff, &whole, exact, &count);
        count = keep_longest_chain(anchors, count);
        count = is_by_chance(&whole, anchors, count) ? 0 : count;
        for (size_t i = 0; i < count; i++) {
            struct range between = range;
            for (int side = 0; side < PLG_SIDES; side++) {
                const uint32_t *anchor = whole.sides[side].items + anchors[i].at[side];
                between.sides[side].count = (size_t)(anchor - range.sides[side].items);
                skip(&range, side, between.sides[side].count);
            }
            align_between(diff, between);
            pair_heads(diff, &range);
        }
        free(anchors);
    }
    align_between(diff, range);
}

static void align_by_outline(struct plg_diff *diff, struct range range)
{
    align_by_anchors(diff, range, false, align_in_windows);
}

void plg_align(struct plg_diff *diff, struct plg_sequence good, struct plg_sequence bad)
{
    /* Functions that only one run has can pair with nothing, and would fill the window. */
    struct range range = {{good, bad}};
    for (int side = 0; side < PLG_SIDES; side++) {
        struct plg_sequence *lines = &range.sides[side];
        size_t kept = 0;
        for (size_t i = 0; i < lines->count; i++) {
            if (lines->items[i] != PLG_NO_ID &&
                diff->runs[side].lines.items[lines->items[i]].pairing == PLG_BY_ALIGNMENT &&
                diff->operations.items[signature_in(diff, &range, side, i)->operation]
                    .in_run[!side]) {
                lines->items[kept++] = lines->items[i];
            }
        }
        lines->count = kept;
    }
    align_by_anchors(diff, range, true, align_by_outline);
}
