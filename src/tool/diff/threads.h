/* Puts each thread in a team with the other run's thread that is most like it, by what they did. */
#ifndef PLG_TOOL_DIFF_THREADS_H
#define PLG_TOOL_DIFF_THREADS_H

#include "tool/diff/runs.h"

#include <stdint.h>

/* Pairs the nth item of one side that has a key with the nth of the other. An item takes part if
 * its partner is PLG_NO_ID. */
struct plg_keyed {
    uint64_t key;
    uint32_t partner;
};
void plg_pair_by_key(struct plg_keyed *const items[PLG_SIDES], const uint32_t counts[PLG_SIDES]);

void plg_make_teams(struct plg_diff *diff);

#endif
