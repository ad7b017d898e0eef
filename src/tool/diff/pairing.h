/* Finds which line or tensor of one run goes with which of the other. */
#ifndef PLG_TOOL_DIFF_PAIRING_H
#define PLG_TOOL_DIFF_PAIRING_H

#include "tool/base/memory.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>

/* --- The file of --names. Each line is a rule: a good name, and then the bad name that it goes
 * with. What a * or ? stands for in the first is put for the same one, by count, in the second. */

/* Starts as zeros, which is no rules. */
struct plg_name_rules {
    const char *path;
    struct PLG_LIST(struct plg_name_rule);
};

/* Exits with a message if the file is not valid. */
void plg_read_name_rules(struct plg_name_rules *rules, const char *path);
void plg_warn_of_unused_rules(const struct plg_name_rules *rules);
void plg_free_name_rules(struct plg_name_rules *rules);

/* --- The stages. Each takes the lines that the earlier ones have left. */

/* Pairs named tensors, or all tensors if a side is arrays, and adds to the doubts. Against arrays
 * it calls plg_pair_by_value too, before it settles the names that leave a choice. */
void plg_pair_by_name(struct plg_diff *diff, struct plg_name_rules *rules);
/* Pairs the other lines of two logs. */
void plg_pair_by_order(struct plg_diff *diff);
/* Adds to diff->pairs, and sets those lines' pairing to PLG_IN_VIEWS. */
void plg_pair_by_value(struct plg_diff *diff);

/* Writes the pairs as a file for --names. False if that failed, which has been reported. */
bool plg_write_names(struct plg_diff *diff, const struct plg_pair *pairs, size_t count,
                     const char *path);

/* Pairs the nth item of one side that has a key with the nth of the other. An item takes part if
 * its partner is PLG_NO_ID. */
struct plg_keyed {
    uint64_t key;
    uint32_t partner;
};
void plg_pair_by_key(struct plg_keyed *const items[PLG_SIDES], const uint32_t counts[PLG_SIDES]);

#endif
