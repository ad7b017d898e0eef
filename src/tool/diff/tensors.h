/* The tensors that pair by name, of both sides in one list, and that list in groups. */
#ifndef PLG_TOOL_DIFF_TENSORS_H
#define PLG_TOOL_DIFF_TENSORS_H

#include "tool/base/memory.h"
#include "tool/diff/names.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct plg_named_tensor {
    int side;
    uint32_t line;
    const char *own_name; /* as its side has it */
    const char *name;     /* after the rules of --names */
    /* An array named q-2 may be the third q. If so, these are "q" and 2. */
    const char *stem;
    uint64_t number;
    uint64_t place;     /* a hash of its scopes, or else of what its thread did besides */
    uint64_t arguments; /* a hash of the line's other arguments, without fractions */
    uint64_t key;       /* what it is grouped by */
};

struct plg_named_tensors PLG_LIST(struct plg_named_tensor);

/* Marks the lines that pair by name, or are left out. The names last as long as `diff`. */
struct plg_named_tensors plg_list_named_tensors(struct plg_diff *diff,
                                                struct plg_name_rules *rules);

/* The tensors of each side that have one key, in the order of their lines. */
struct plg_group {
    const struct plg_named_tensor *items[PLG_SIDES];
    size_t counts[PLG_SIDES];
};

/* Drops the tensors that have a partner, and sorts the rest by their keys. */
void plg_sort_into_groups(const struct plg_diff *diff, struct plg_named_tensors *tensors);
/* Gives the group at `*at`, which starts as 0, and moves on. False at the end. */
bool plg_next_group(const struct plg_named_tensors *tensors, size_t *at, struct plg_group *group);

void plg_pair_tensors(struct plg_diff *diff, const struct plg_named_tensor *good,
                      const struct plg_named_tensor *bad);
/* Whether a side's tensors come from several threads, or had several names before the rules. */
bool plg_has_several_threads(const struct plg_diff *diff, const struct plg_group *group);
bool plg_has_several_names(const struct plg_group *group, int side);
/* Marks those with no partner as ambiguous, and keeps the reason, which it will free. */
void plg_give_up_on(struct plg_diff *diff, const struct plg_group *group, char *reason);

#endif
