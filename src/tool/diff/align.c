/* Pairs the lines of two logs by their order, thread by thread. */
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/pairing.h"
#include "tool/diff/runs.h"

#include <stdlib.h>
#include <string.h>

/* --- Pairs the lines of two sequences in order. Stretches that occur once in each are anchors,
 * which bridge gaps of any length. Between anchors, the best alignment is found in a sliding
 * window. So the time per line has a bound, however much the sequences differ. */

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

/* Sets the lines' partners, keeping their order. It passes over items that are PLG_NO_ID and
 * lines that pair by name, and overwrites the sequences' items. */
static void align(struct plg_diff *diff, struct plg_sequence good, struct plg_sequence bad)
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

/* --- Pairs each thread with the other run's thread that is most like it. Such a pair is a team. */

/* Threads are compared by the hashes of their first lines, here called traits. A trait that many
 * threads have says little, and costs much. */
enum { SAMPLED_LINES = 20000, MAX_PAIRS_PER_TRAIT = 256 };

/* What two threads, or two tasks, have in common. */
enum likeness { SAME_LINES, SAME_OUTLINES, SAME_START, LIKENESSES };

struct trait {
    uint64_t hash;
    uint32_t side, thread;
};

struct candidate {
    uint32_t threads[PLG_SIDES];
    double votes;
};

struct votes {
    struct plg_ids ids;
    struct PLG_LIST(struct candidate) candidates;
};

void plg_pair_by_key(struct plg_keyed *const items[PLG_SIDES], const uint32_t counts[PLG_SIDES])
{
    /* For each key, a queue of the good items. */
    struct plg_ids ids = {0};
    uint32_t *first = plg_filled((size_t)counts[PLG_GOOD] + counts[PLG_BAD], sizeof *first, 0xff);
    uint32_t *next = plg_filled(counts[PLG_GOOD], sizeof *next, 0xff);
    for (uint32_t good = counts[PLG_GOOD]; good-- > 0;) {
        if (items[PLG_GOOD][good].partner == PLG_NO_ID) {
            uint32_t *head = &first[plg_id_of(&ids, items[PLG_GOOD][good].key, NULL)];
            next[good] = *head;
            *head = good;
        }
    }
    for (uint32_t bad = 0; bad < counts[PLG_BAD]; bad++) {
        struct plg_keyed *item = &items[PLG_BAD][bad];
        uint32_t *head =
            item->partner == PLG_NO_ID ? &first[plg_id_of(&ids, item->key, NULL)] : NULL;
        if (head && *head != PLG_NO_ID) {
            item->partner = *head;
            items[PLG_GOOD][*head].partner = bad;
            *head = next[*head];
        }
    }
    free(first);
    free(next);
    plg_free_ids(&ids);
}

static void pair_alike(const struct plg_diff *diff, struct plg_keyed *const threads[PLG_SIDES],
                       enum likeness likeness)
{
    uint32_t counts[PLG_SIDES];
    for (int side = 0; side < PLG_SIDES; side++) {
        counts[side] = (uint32_t)diff->runs[side].threads.count;
        for (uint32_t t = 0; t < counts[side]; t++) {
            const struct plg_sequence *lines = &diff->runs[side].threads.items[t].lines;
            uint64_t key =
                plg_hash_more(0, plg_signature_at(diff, side, lines->items[0])->operation);
            for (size_t i = 0; likeness != SAME_START && i < lines->count; i++) {
                const struct plg_diff_signature *signature =
                    plg_signature_at(diff, side, lines->items[i]);
                key = plg_hash_more(key,
                                    likeness == SAME_LINES ? signature->exact : signature->outline);
            }
            threads[side][t].key = key;
        }
    }
    plg_pair_by_key(threads, counts);
}

static int order_traits(const void *left, const void *right)
{
    const struct trait *a = left, *b = right;
    return a->hash != b->hash   ? PLG_ORDER(a->hash, b->hash)
           : a->side != b->side ? PLG_ORDER(a->side, b->side)
                                : PLG_ORDER(a->thread, b->thread);
}

/* The distinct traits of each thread that has no partner, sorted. */
static struct trait *list_traits(const struct plg_diff *diff,
                                 struct plg_keyed *const threads[PLG_SIDES], size_t *count)
{
    struct PLG_LIST(struct trait) traits = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        for (uint32_t t = 0; t < diff->runs[side].threads.count; t++) {
            const struct plg_sequence *lines = &diff->runs[side].threads.items[t].lines;
            const size_t sampled = threads[side][t].partner == PLG_NO_ID ? SAMPLED_LINES : 0;
            struct plg_ids seen = {0};
            for (size_t i = 0; i < lines->count && i < sampled; i++) {
                const struct plg_diff_signature *signature =
                    plg_signature_at(diff, side, lines->items[i]);
                plg_id_of(&seen, signature->exact, NULL);
                plg_id_of(&seen, signature->outline, NULL);
                plg_id_of(&seen, plg_hash_more(0, signature->operation), NULL);
            }
            for (uint32_t i = 0; i < seen.count; i++) {
                *PLG_APPEND(&traits) = (struct trait){seen.hashes[i], (uint32_t)side, t};
            }
            plg_free_ids(&seen);
        }
    }
    if (traits.count) {
        qsort(traits.items, traits.count, sizeof *traits.items, order_traits);
    }
    *count = traits.count;
    return traits.items;
}

/* Shares one vote among the pairs of threads that have a trait. */
static void vote(struct votes *votes, const struct trait *good, const struct trait *bad,
                 const struct trait *end)
{
    const double pairs = (double)(bad - good) * (double)(end - bad);
    for (const struct trait *g = good; pairs <= (double)MAX_PAIRS_PER_TRAIT && g < bad; g++) {
        for (const struct trait *b = bad; b < end; b++) {
            bool fresh;
            const uint32_t id = plg_id_of(&votes->ids, plg_hash_more(g->thread, b->thread), &fresh);
            if (fresh) {
                *PLG_APPEND(&votes->candidates) = (struct candidate){{g->thread, b->thread}, 0};
            }
            votes->candidates.items[id].votes += 1 / pairs;
        }
    }
}

static int order_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    const int good = PLG_ORDER(a->threads[PLG_GOOD], b->threads[PLG_GOOD]);
    return a->votes != b->votes ? PLG_ORDER(b->votes, a->votes)
           : good               ? good
                                : PLG_ORDER(a->threads[PLG_BAD], b->threads[PLG_BAD]);
}

static void pair_by_votes(const struct plg_diff *diff, struct plg_keyed *const threads[PLG_SIDES])
{
    size_t count;
    struct trait *traits = list_traits(diff, threads, &count);
    struct votes votes = {0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t bad = start;
        for (; end < count && traits[end].hash == traits[start].hash; end++) {
            bad += traits[end].side == PLG_GOOD;
        }
        vote(&votes, traits + start, traits + bad, traits + end);
    }
    if (votes.candidates.items) {
        qsort(votes.candidates.items, votes.ids.count, sizeof(struct candidate), order_candidates);
    }
    for (uint32_t i = 0; votes.candidates.items && i < votes.ids.count; i++) {
        const uint32_t good = votes.candidates.items[i].threads[PLG_GOOD];
        const uint32_t bad = votes.candidates.items[i].threads[PLG_BAD];
        if (threads[PLG_GOOD][good].partner == PLG_NO_ID &&
            threads[PLG_BAD][bad].partner == PLG_NO_ID) {
            threads[PLG_GOOD][good].partner = bad;
            threads[PLG_BAD][bad].partner = good;
        }
    }
    free(traits);
    free(votes.candidates.items);
    plg_free_ids(&votes.ids);
}

/* A good thread's team has its own number. A bad thread with no partner is a team alone. */
static void make_teams(struct plg_diff *diff)
{
    struct plg_diff_run *good = &diff->runs[PLG_GOOD], *bad = &diff->runs[PLG_BAD];
    struct plg_keyed *const threads[PLG_SIDES] = {
        plg_filled(good->threads.count, sizeof **threads, 0xff),
        plg_filled(bad->threads.count, sizeof **threads, 0xff)};
    pair_alike(diff, threads, SAME_LINES);
    pair_by_votes(diff, threads);
    pair_alike(diff, threads, SAME_OUTLINES);
    pair_alike(diff, threads, SAME_START);
    for (uint32_t t = 0; t < good->threads.count; t++) {
        good->threads.items[t].team = diff->team_count++;
    }
    for (uint32_t t = 0; t < bad->threads.count; t++) {
        const uint32_t partner = threads[PLG_BAD][t].partner;
        bad->threads.items[t].team = partner != PLG_NO_ID ? partner : diff->team_count++;
    }
    free(threads[PLG_GOOD]);
    free(threads[PLG_BAD]);
}

/* --- Pairs the lines of each team, after taking out the work that moves between teams.
 *
 * A task is a line, or a scope with all in it, of an operation that some thread runs at its top
 * level. A team that has lost and gained as many tasks as it has kept is part of a pool, and the
 * order of its tasks means nothing. Everywhere else, the order of what stays in the team counts. */

struct operation_use {
    uint32_t team; /* plus 1 */
    bool shared, at_top;
    bool partial; /* somewhere it is not a scope around all that a thread did */
};

struct task {
    uint32_t *lines; /* in its thread's sequence */
    uint32_t count, team;
};

/* How many tasks a team has in both runs, and in only one. */
struct turnover {
    size_t kept, traded;
};

struct pool {
    struct PLG_LIST(struct task) tasks[PLG_SIDES];
    struct plg_keyed *keyed[PLG_SIDES];
    uint32_t counts[PLG_SIDES];
    struct turnover *teams;
    struct plg_ids moved_keys; /* of the tasks that moved; the last keys are of their first lines */
};

/* How many lines, from `start`, are that line or in its scope. */
static uint32_t extent_of(const struct plg_diff_run *run, const struct plg_sequence *lines,
                          size_t start)
{
    size_t end = start + 1;
    while (end < lines->count && run->lines.items[lines->items[end]].scope != PLG_NO_ID &&
           run->lines.items[lines->items[end]].scope >= lines->items[start]) {
        end++;
    }
    return (uint32_t)(end - start);
}

static void survey_thread(const struct plg_diff *diff, int side,
                          const struct plg_diff_thread *thread, struct operation_use *uses)
{
    const struct plg_diff_run *run = &diff->runs[side];
    const struct plg_sequence *lines = &thread->lines;
    const bool wrapped = lines->count > 1 && extent_of(run, lines, 0) == lines->count;
    for (size_t i = 0; i < lines->count; i++) {
        const uint32_t operation = plg_signature_at(diff, side, lines->items[i])->operation;
        const uint32_t scope = run->lines.items[lines->items[i]].scope;
        struct operation_use *use = &uses[operation];
        use->shared |= use->team && use->team != thread->team + 1;
        use->team = thread->team + 1;
        use->partial |= i > 0 || !wrapped;
        use->at_top |= !diff->operations.items[operation].exits &&
                       (scope == PLG_NO_ID || (wrapped && scope == lines->items[0]));
    }
}

static int order_tasks(const void *left, const void *right)
{
    const struct task *a = left, *b = right;
    return PLG_ORDER(a->lines[0], b->lines[0]);
}

/* The number of lines in the task that begins at `start`, or 0. A scope that only one team runs is
 * no task if it holds tasks that others run too: that is a caller who helps its pool. */
static uint32_t task_length(const struct plg_diff *diff, int side, const struct plg_sequence *lines,
                            size_t start, const struct operation_use *uses)
{
    const struct operation_use *use =
        &uses[plg_signature_at(diff, side, lines->items[start])->operation];
    if (!use->at_top || !use->partial) {
        return 0;
    }
    const uint32_t count = extent_of(&diff->runs[side], lines, start);
    for (size_t i = 1; !use->shared && i < count; i++) {
        const struct operation_use *inner =
            &uses[plg_signature_at(diff, side, lines->items[start + i])->operation];
        if (inner->shared && inner->at_top) {
            return 0;
        }
    }
    return count;
}

static void list_tasks(const struct plg_diff *diff, int side, const struct operation_use *uses,
                       struct pool *pool)
{
    const struct plg_diff_run *run = &diff->runs[side];
    for (uint32_t t = 0; t < run->threads.count; t++) {
        const struct plg_diff_thread *thread = &run->threads.items[t];
        for (size_t i = 0, count; i < thread->lines.count; i += count ? count : 1) {
            count = task_length(diff, side, &thread->lines, i, uses);
            if (count) {
                *PLG_APPEND(&pool->tasks[side]) =
                    (struct task){thread->lines.items + i, (uint32_t)count, thread->team};
            }
        }
    }
    pool->counts[side] = (uint32_t)pool->tasks[side].count;
    if (pool->tasks[side].items) {
        qsort(pool->tasks[side].items, pool->counts[side], sizeof(struct task), order_tasks);
    }
    pool->keyed[side] = plg_filled(pool->counts[side], sizeof(struct plg_keyed), 0xff);
}

static void pair_tasks(const struct plg_diff *diff, struct pool *pool, enum likeness likeness,
                       bool within_teams)
{
    for (int side = 0; side < PLG_SIDES; side++) {
        for (uint32_t t = 0; t < pool->counts[side]; t++) {
            const struct task *task = &pool->tasks[side].items[t];
            uint64_t key = within_teams ? task->team : 0;
            for (uint32_t i = 0; i < (likeness == SAME_START ? 1 : task->count); i++) {
                const struct plg_diff_signature *signature =
                    plg_signature_at(diff, side, task->lines[i]);
                key = plg_hash_more(key,
                                    likeness == SAME_LINES ? signature->exact : signature->outline);
            }
            pool->keyed[side][t].key = key;
        }
    }
    plg_pair_by_key(pool->keyed, pool->counts);
}

static void find_moves(struct plg_diff *diff, struct pool *pool)
{
    for (int likeness = 0; likeness < LIKENESSES; likeness++) {
        pair_tasks(diff, pool, (enum likeness)likeness, true);
        pair_tasks(diff, pool, (enum likeness)likeness, false);
    }
    for (uint32_t t = 0; t < pool->counts[PLG_GOOD]; t++) {
        const uint32_t partner = pool->keyed[PLG_GOOD][t].partner;
        const uint32_t from = pool->tasks[PLG_GOOD].items[t].team;
        if (partner == PLG_NO_ID) {
            continue;
        }
        const uint32_t to = pool->tasks[PLG_BAD].items[partner].team;
        if (to == from) {
            pool->teams[from].kept++;
            continue;
        }
        pool->teams[from].traded++;
        pool->teams[to].traded++;
        plg_id_of(&pool->moved_keys, pool->keyed[PLG_GOOD][t].key, NULL);
        diff->moved++;
    }
}

/* Whether a task is paired regardless of its place in its thread. Besides those of a pool, that
 * goes for any that may have moved: one with no partner, or one that starts as a moved task does.
 */
static bool is_loose(const struct pool *pool, int side, uint32_t task)
{
    const struct turnover *team = &pool->teams[pool->tasks[side].items[task].team];
    const struct plg_keyed *keyed = &pool->keyed[side][task];
    return team->traded && (team->traded >= team->kept || keyed->partner == PLG_NO_ID ||
                            plg_find_id(&pool->moved_keys, keyed->key) != PLG_NO_ID);
}

/* Counts the tasks of a pool that stayed in their thread, and ran before one that they followed. */
static size_t count_overtaken(const struct plg_diff *diff, const struct pool *pool)
{
    uint32_t *latest = plg_filled(diff->team_count, sizeof *latest, 0);
    size_t count = 0;
    for (uint32_t t = 0; t < pool->counts[PLG_GOOD]; t++) {
        const uint32_t partner = pool->keyed[PLG_GOOD][t].partner;
        const uint32_t team = pool->tasks[PLG_GOOD].items[t].team;
        if (partner != PLG_NO_ID && is_loose(pool, PLG_GOOD, t) &&
            pool->tasks[PLG_BAD].items[partner].team == team) {
            count += partner < latest[team];
            latest[team] = partner < latest[team] ? latest[team] : partner;
        }
    }
    free(latest);
    return count;
}

/* Moves a task's lines out of its thread, where PLG_NO_ID marks their places. */
static void take_task(const struct task *task, struct plg_sequence *into)
{
    for (uint32_t i = 0; i < task->count; i++) {
        *PLG_APPEND(into) = task->lines[i];
        task->lines[i] = PLG_NO_ID;
    }
}

static void align_pool(struct plg_diff *diff, const struct pool *pool)
{
    struct plg_sequence pair[PLG_SIDES] = {0}, rest[PLG_SIDES] = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        for (uint32_t t = 0; t < pool->counts[side]; t++) {
            const struct task *task = &pool->tasks[side].items[t];
            const uint32_t partner = pool->keyed[side][t].partner;
            if (!is_loose(pool, side, t)) {
                continue;
            }
            if (partner == PLG_NO_ID) {
                take_task(task, &rest[side]);
            } else if (side == PLG_GOOD) {
                pair[PLG_GOOD].count = pair[PLG_BAD].count = 0;
                take_task(task, &pair[PLG_GOOD]);
                take_task(&pool->tasks[PLG_BAD].items[partner], &pair[PLG_BAD]);
                align(diff, pair[PLG_GOOD], pair[PLG_BAD]);
            }
        }
    }
    align(diff, rest[PLG_GOOD], rest[PLG_BAD]);
    for (int side = 0; side < PLG_SIDES; side++) {
        free(pair[side].items);
        free(rest[side].items);
    }
}

static void pair_moved_work(struct plg_diff *diff)
{
    struct operation_use *uses = plg_filled(diff->operation_ids.count, sizeof *uses, 0);
    struct pool pool = {.teams = plg_filled(diff->team_count, sizeof(struct turnover), 0)};
    for (int side = 0; side < PLG_SIDES; side++) {
        for (uint32_t t = 0; t < diff->runs[side].threads.count; t++) {
            survey_thread(diff, side, &diff->runs[side].threads.items[t], uses);
        }
    }
    list_tasks(diff, PLG_GOOD, uses, &pool);
    list_tasks(diff, PLG_BAD, uses, &pool);
    find_moves(diff, &pool);
    diff->overtaken = count_overtaken(diff, &pool);
    align_pool(diff, &pool);
    for (int side = 0; side < PLG_SIDES; side++) {
        free(pool.tasks[side].items);
        free(pool.keyed[side]);
    }
    free(pool.teams);
    plg_free_ids(&pool.moved_keys);
    free(uses);
}

/* This uses up the threads' sequences. */
void plg_pair_by_order(struct plg_diff *diff)
{
    make_teams(diff);
    if (diff->team_count > 1) {
        pair_moved_work(diff);
    }
    const struct plg_diff_run *good = &diff->runs[PLG_GOOD], *bad = &diff->runs[PLG_BAD];
    for (uint32_t t = 0; t < bad->threads.count; t++) {
        const struct plg_diff_thread *thread = &bad->threads.items[t];
        if (thread->team < good->threads.count) {
            align(diff, good->threads.items[thread->team].lines, thread->lines);
        }
    }
}
