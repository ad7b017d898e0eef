/* An array named ffn-3 may be a tensor of that name, or the fourth named ffn. Each way to read the
 * names gets a turn, and the one that pairs the most goes first. */
#include "tool/diff/by_number.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"

#include <stdlib.h>

/* The bits of a way to read the names. */
enum {
    GOOD_IS_NUMBERED = 1 << PLG_GOOD,
    BAD_IS_NUMBERED = 1 << PLG_BAD,
    AS_FILE_NAMES = 4,
    WAYS = 8
};
/* As in the names of dumps. */
enum { FILE_NAME_MAX = 128 };

static bool is_numbered(const struct plg_named_tensor *t, int way)
{
    return t->stem && (way & 1 << t->side);
}

static uint64_t hash_name(const char *name, int way)
{
    if (!(way & AS_FILE_NAMES)) {
        return plg_hash_text(plg_slice_of(name));
    }
    char plain[FILE_NAME_MAX];
    size_t length = 0;
    for (; name[length] && length < sizeof plain; length++) {
        plain[length] = (char)(plg_is_word(name[length]) ? name[length] : '_');
    }
    return plg_hash_text((struct plg_slice){plain, length});
}

static void group_by(const struct plg_diff *diff, struct plg_named_tensors *tensors, int way)
{
    for (size_t i = 0; i < tensors->count; i++) {
        struct plg_named_tensor *t = &tensors->items[i];
        t->key = hash_name(is_numbered(t, way) ? t->stem : t->name, way);
    }
    plg_sort_into_groups(diff, tensors);
}

static uint64_t occurrence_of(const struct plg_diff *diff, const struct plg_group *group, int side,
                              size_t index, int way)
{
    const struct plg_named_tensor *t = &group->items[side][index];
    return !diff->runs[side].container || is_numbered(t, way) ? t->number : 0;
}

static bool repeats_an_occurrence(const struct plg_diff *diff, const struct plg_group *group,
                                  int side, int way)
{
    struct plg_ids seen = {0};
    bool fresh = true;
    for (size_t i = 0; i < group->counts[side] && fresh; i++) {
        plg_id_of(&seen, plg_hash_more(0, occurrence_of(diff, group, side, i, way)), &fresh);
    }
    plg_free_ids(&seen);
    return !fresh;
}

/* NULL, or why there is a choice, for the caller to free. */
static char *doubt_about(const struct plg_diff *diff, const struct plg_group *group, int way)
{
    const struct plg_named_tensor *bad = group->items[PLG_BAD];
    const char *name = is_numbered(bad, way) ? bad->stem : bad->name;
    if (plg_has_several_threads(diff, group)) {
        return plg_cli_format("several threads dump '%s', so its order means nothing", name);
    }
    for (int side = 0; side < PLG_SIDES; side++) {
        const struct plg_named_tensor *first = group->items[side];
        if (diff->runs[side].container ? repeats_an_occurrence(diff, group, side, way)
                                       : plg_has_several_names(group, side)) {
            return plg_cli_format("several %s names go with '%s'", plg_side_name(side), name);
        }
        if (diff->runs[side].container && group->counts[side] == 1 && !is_numbered(first, way) &&
            group->counts[!side] > 1) {
            return plg_cli_format("the array '%s' could be any of %zu tensors; name it '%s-0' for "
                                  "the first, and so on",
                                  first->own_name, group->counts[!side], first->own_name);
        }
    }
    return NULL;
}

/* Returns how many pairs there are, and makes them unless it is a trial. */
static size_t pair_occurrences(struct plg_diff *diff, const struct plg_group *group, int way,
                               bool trial)
{
    /* The good ones get their own indices as ids. */
    struct plg_ids ids = {0};
    size_t pairs = 0;
    for (int side = 0; side < PLG_SIDES; side++) {
        for (size_t i = 0; i < group->counts[side]; i++) {
            bool fresh;
            const uint32_t id =
                plg_id_of(&ids, plg_hash_more(0, occurrence_of(diff, group, side, i, way)), &fresh);
            pairs += !fresh;
            if (!fresh && !trial) {
                plg_pair_tensors(diff, &group->items[PLG_GOOD][id], &group->items[PLG_BAD][i]);
            }
        }
    }
    plg_free_ids(&ids);
    return pairs;
}

enum turn { TRIAL, PAIRING, GIVING_UP };

static size_t take_turn(struct plg_diff *diff, struct plg_named_tensors *tensors, int way,
                        enum turn turn)
{
    size_t pairs = 0;
    struct plg_group group;
    group_by(diff, tensors, way);
    for (size_t at = 0; plg_next_group(tensors, &at, &group);) {
        if (!group.counts[PLG_GOOD] || !group.counts[PLG_BAD]) {
            continue;
        }
        char *doubt = doubt_about(diff, &group, way);
        if (!doubt && turn != GIVING_UP) {
            pairs += pair_occurrences(diff, &group, way, turn == TRIAL);
        } else if (doubt && turn == GIVING_UP) {
            plg_give_up_on(diff, &group, doubt);
        } else {
            free(doubt);
        }
    }
    return pairs;
}

/* A log's tensors of one name count by their order. */
static void number_logged(const struct plg_diff *diff, struct plg_named_tensors *tensors)
{
    group_by(diff, tensors, 0);
    for (size_t i = 1; i < tensors->count; i++) {
        struct plg_named_tensor *t = &tensors->items[i];
        if (!diff->runs[t->side].container && t[-1].side == t->side && t[-1].key == t->key) {
            t->number = t[-1].number + 1;
        }
    }
}

void plg_pair_by_number(struct plg_diff *diff, struct plg_named_tensors *tensors)
{
    const struct plg_diff_run *good = &diff->runs[PLG_GOOD], *bad = &diff->runs[PLG_BAD];
    if ((good->container == PLG_NPY_FILE || bad->container == PLG_NPY_FILE) &&
        tensors->count == PLG_SIDES && tensors->items[0].side != tensors->items[1].side) {
        plg_pair_tensors(diff, &tensors->items[0], &tensors->items[1]);
        return;
    }
    number_logged(diff, tensors);
    const bool has_files = good->container == PLG_FOLDER || bad->container == PLG_FOLDER ||
                           good->container == PLG_NPY_FILE || bad->container == PLG_NPY_FILE;
    const int ways = has_files ? WAYS : AS_FILE_NAMES;
    for (size_t most = 1; most;) {
        int best = 0;
        most = 0;
        for (int way = 0; way < ways; way++) {
            const size_t pairs = take_turn(diff, tensors, way, TRIAL);
            best = pairs > most ? way : best;
            most = pairs > most ? pairs : most;
        }
        take_turn(diff, tensors, best, PAIRING);
    }
    for (int way = 0; way < ways; way++) {
        take_turn(diff, tensors, way, GIVING_UP);
    }
}
