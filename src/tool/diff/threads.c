#include "tool/diff/threads.h"

#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/runs.h"

#include <stdlib.h>

/* Threads are likened by their first lines. A trait that many have says little, and costs much. */
enum { SAMPLED_LINES = 20000, MAX_PAIRS_PER_TRAIT = 256 };

enum likeness { SAME_LINES, SAME_OUTLINES, SAME_START };

struct trait {
    uint64_t hash;
    uint32_t side, thread;
};

struct candidate {
    uint32_t threads[PLG_SIDES];
    double votes;
};

struct election {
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
static void vote(struct election *election, const struct trait *good, const struct trait *bad,
                 const struct trait *end)
{
    const double pairs = (double)(bad - good) * (double)(end - bad);
    for (const struct trait *g = good; pairs <= (double)MAX_PAIRS_PER_TRAIT && g < bad; g++) {
        for (const struct trait *b = bad; b < end; b++) {
            bool fresh;
            const uint32_t id =
                plg_id_of(&election->ids, plg_hash_more(g->thread, b->thread), &fresh);
            if (fresh) {
                *PLG_APPEND(&election->candidates) = (struct candidate){{g->thread, b->thread}, 0};
            }
            election->candidates.items[id].votes += 1 / pairs;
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
    struct election election = {0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t bad = start;
        for (; end < count && traits[end].hash == traits[start].hash; end++) {
            bad += traits[end].side == PLG_GOOD;
        }
        vote(&election, traits + start, traits + bad, traits + end);
    }
    if (election.candidates.items) {
        qsort(election.candidates.items, election.ids.count, sizeof(struct candidate),
              order_candidates);
    }
    for (uint32_t i = 0; election.candidates.items && i < election.ids.count; i++) {
        const uint32_t good = election.candidates.items[i].threads[PLG_GOOD];
        const uint32_t bad = election.candidates.items[i].threads[PLG_BAD];
        if (threads[PLG_GOOD][good].partner == PLG_NO_ID &&
            threads[PLG_BAD][bad].partner == PLG_NO_ID) {
            threads[PLG_GOOD][good].partner = bad;
            threads[PLG_BAD][bad].partner = good;
        }
    }
    free(traits);
    free(election.candidates.items);
    plg_free_ids(&election.ids);
}

/* A good thread's team has its own number. A bad thread with no partner is a team alone. */
void plg_make_teams(struct plg_diff *diff)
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
