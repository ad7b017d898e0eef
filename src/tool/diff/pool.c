/* Pairs the lines of each team, after taking out the work that moves between teams.
 *
 * A task is a line, or a scope with all in it, of an operation that some thread runs at its top
 * level. A team that has lost or gained a task is part of a pool, and the order of its tasks means
 * nothing. Everywhere else, order counts. */
#include "tool/diff/pool.h"

#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/align.h"
#include "tool/diff/runs.h"
#include "tool/diff/threads.h"

#include <stdlib.h>

enum likeness { SAME_LINES, SAME_OUTLINES, SAME_ENTRY, LIKENESSES };

struct operation_use {
    uint32_t team; /* plus 1 */
    bool shared, at_top;
    bool partial; /* somewhere it is not a scope around all that a thread did */
};

struct task {
    uint32_t *lines; /* in its thread's sequence */
    uint32_t count, team;
};

struct pool {
    struct PLG_LIST(struct task) tasks[PLG_SIDES];
    struct plg_keyed *keyed[PLG_SIDES];
    uint32_t counts[PLG_SIDES];
    bool *has_team;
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
            for (uint32_t i = 0; i < (likeness == SAME_ENTRY ? 1 : task->count); i++) {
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
        if (partner != PLG_NO_ID && pool->tasks[PLG_BAD].items[partner].team != from) {
            pool->has_team[from] = pool->has_team[pool->tasks[PLG_BAD].items[partner].team] = true;
            diff->moved++;
        }
    }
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
            if (!pool->has_team[task->team]) {
                continue;
            }
            if (partner == PLG_NO_ID) {
                take_task(task, &rest[side]);
            } else if (side == PLG_GOOD) {
                pair[PLG_GOOD].count = pair[PLG_BAD].count = 0;
                take_task(task, &pair[PLG_GOOD]);
                take_task(&pool->tasks[PLG_BAD].items[partner], &pair[PLG_BAD]);
                plg_align(diff, pair[PLG_GOOD], pair[PLG_BAD]);
            }
        }
    }
    plg_align(diff, rest[PLG_GOOD], rest[PLG_BAD]);
    for (int side = 0; side < PLG_SIDES; side++) {
        free(pair[side].items);
        free(rest[side].items);
    }
}

static void pair_moved_work(struct plg_diff *diff)
{
    struct operation_use *uses = plg_filled(diff->operation_ids.count, sizeof *uses, 0);
    struct pool pool = {.has_team = plg_filled(diff->team_count, sizeof(bool), 0)};
    for (int side = 0; side < PLG_SIDES; side++) {
        for (uint32_t t = 0; t < diff->runs[side].threads.count; t++) {
            survey_thread(diff, side, &diff->runs[side].threads.items[t], uses);
        }
    }
    list_tasks(diff, PLG_GOOD, uses, &pool);
    list_tasks(diff, PLG_BAD, uses, &pool);
    find_moves(diff, &pool);
    align_pool(diff, &pool);
    for (int side = 0; side < PLG_SIDES; side++) {
        free(pool.tasks[side].items);
        free(pool.keyed[side]);
    }
    free(pool.has_team);
    free(uses);
}

/* This uses up the threads' sequences. */
void plg_pair_lines(struct plg_diff *diff)
{
    if (diff->team_count > 1) {
        pair_moved_work(diff);
    }
    const struct plg_diff_run *good = &diff->runs[PLG_GOOD], *bad = &diff->runs[PLG_BAD];
    for (uint32_t t = 0; t < bad->threads.count; t++) {
        const struct plg_diff_thread *thread = &bad->threads.items[t];
        if (thread->team < good->threads.count) {
            plg_align(diff, good->threads.items[thread->team].lines, thread->lines);
        }
    }
}
