#include "tool/diff/by_name.h"

#include "text/slice.h"
#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/diff/by_number.h"
#include "tool/diff/tensors.h"
#include "tool/diff/threads.h"

#include <stdlib.h>

/* What tensors of one name must also share. A pass pairs a group only if that leaves no choice. */
enum { SAME_PLACE = 1, SAME_ARGUMENTS = 2 };
static const int passes[] = {SAME_PLACE | SAME_ARGUMENTS, SAME_PLACE, SAME_ARGUMENTS};

static void group_by(const struct plg_diff *diff, struct plg_named_tensors *tensors, int likeness)
{
    for (size_t i = 0; i < tensors->count; i++) {
        struct plg_named_tensor *t = &tensors->items[i];
        t->key = plg_hash_more(plg_hash_more(plg_hash_text(plg_slice_of(t->name)),
                                             likeness & SAME_PLACE ? t->place : 0),
                               likeness & SAME_ARGUMENTS ? t->arguments : 0);
    }
    plg_sort_into_groups(diff, tensors);
}

static uint64_t exact_hash(const struct plg_diff *diff, const struct plg_named_tensor *t)
{
    return plg_signature_at(diff, t->side, t->line)->exact;
}

/* With counts that differ, the lines that are the same at either end show where the extra ones
 * are. Returns whether there was a choice of the rest, which are paired from the first. */
static bool pair_in_order(struct plg_diff *diff, const struct plg_group *group)
{
    const struct plg_named_tensor *good = group->items[PLG_GOOD], *bad = group->items[PLG_BAD];
    size_t start = 0, good_end = group->counts[PLG_GOOD], bad_end = group->counts[PLG_BAD];
    while (start < good_end && start < bad_end &&
           exact_hash(diff, &good[start]) == exact_hash(diff, &bad[start])) {
        start++;
    }
    while (start < good_end && start < bad_end &&
           exact_hash(diff, &good[good_end - 1]) == exact_hash(diff, &bad[bad_end - 1])) {
        plg_pair_tensors(diff, &good[--good_end], &bad[--bad_end]);
    }
    for (size_t i = 0; i < good_end && i < bad_end; i++) {
        plg_pair_tensors(diff, &good[i], &bad[i]);
    }
    return good_end != bad_end && start < good_end && start < bad_end;
}

/* Between threads, order means nothing. Equal lines pair, and so does a last one on each side. */
static void pair_across_threads(struct plg_diff *diff, const struct plg_group *group)
{
    struct plg_keyed *keyed[PLG_SIDES];
    uint32_t counts[PLG_SIDES], left[PLG_SIDES] = {0}, last[PLG_SIDES] = {0};
    for (int side = 0; side < PLG_SIDES; side++) {
        counts[side] = (uint32_t)group->counts[side];
        keyed[side] = plg_filled(counts[side], sizeof **keyed, 0xff);
        for (uint32_t i = 0; i < counts[side]; i++) {
            keyed[side][i].key = exact_hash(diff, &group->items[side][i]);
        }
    }
    plg_pair_by_key(keyed, counts);
    for (int side = 0; side < PLG_SIDES; side++) {
        for (uint32_t i = 0; i < counts[side]; i++) {
            if (keyed[side][i].partner == PLG_NO_ID) {
                left[side]++;
                last[side] = i;
            } else if (side == PLG_GOOD) {
                plg_pair_tensors(diff, &group->items[PLG_GOOD][i],
                                 &group->items[PLG_BAD][keyed[side][i].partner]);
            }
        }
        free(keyed[side]);
    }
    if (left[PLG_GOOD] == 1 && left[PLG_BAD] == 1) {
        plg_pair_tensors(diff, &group->items[PLG_GOOD][last[PLG_GOOD]],
                         &group->items[PLG_BAD][last[PLG_BAD]]);
    } else if (left[PLG_GOOD] && left[PLG_BAD]) {
        plg_give_up_on(diff, group,
                       plg_cli_format("several threads log '%s', and no argument or scope tells "
                                      "which is which",
                                      group->items[PLG_BAD]->name));
    }
}

static void pair_the_rest(struct plg_diff *diff, const struct plg_group *group)
{
    const char *name = group->items[PLG_BAD]->name;
    if (plg_has_several_names(group, PLG_GOOD)) {
        plg_give_up_on(diff, group, plg_cli_format("several good names go with '%s'", name));
    } else if (plg_has_several_threads(diff, group)) {
        pair_across_threads(diff, group);
    } else if (pair_in_order(diff, group)) {
        *PLG_APPEND(&diff->doubts) = plg_cli_format(
            "the good run has %zu of '%s' and the bad run %zu; they were paired from the first",
            group->counts[PLG_GOOD], name, group->counts[PLG_BAD]);
    }
}

static void pair_logs(struct plg_diff *diff, struct plg_named_tensors *tensors)
{
    struct plg_group group;
    for (size_t pass = 0; pass < sizeof passes / sizeof *passes; pass++) {
        group_by(diff, tensors, passes[pass]);
        for (size_t at = 0; plg_next_group(tensors, &at, &group);) {
            if (group.counts[PLG_GOOD] == group.counts[PLG_BAD] &&
                !plg_has_several_threads(diff, &group) &&
                !plg_has_several_names(&group, PLG_GOOD)) {
                pair_in_order(diff, &group);
            }
        }
    }
    group_by(diff, tensors, 0);
    for (size_t at = 0; plg_next_group(tensors, &at, &group);) {
        if (group.counts[PLG_GOOD] && group.counts[PLG_BAD]) {
            pair_the_rest(diff, &group);
        }
    }
}

void plg_pair_by_name(struct plg_diff *diff, struct plg_name_rules *rules)
{
    struct plg_named_tensors tensors = plg_list_named_tensors(diff, rules);
    if (plg_has_arrays(diff)) {
        plg_pair_by_number(diff, &tensors);
    } else {
        pair_logs(diff, &tensors);
    }
    free(tensors.items);
}
