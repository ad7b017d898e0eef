/* Goes through the paired runs, and keeps what the reports tell of. */
#ifndef PLG_TOOL_DIFF_FINDINGS_H
#define PLG_TOOL_DIFF_FINDINGS_H

#include "tool/base/memory.h"
#include "tool/diff/chart.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct plg_difference {
    uint64_t place;            /* sorts them as the leading run met them */
    uint32_t lines[PLG_SIDES]; /* PLG_NO_ID in the run that lacks the line */
    uint32_t after;            /* in that run, the line that it would follow, if any */
    bool only_values; /* a tensor's elements were compared, and the other arguments agree */
    bool restated;    /* that tensor is stored in another way */
};

enum plg_outcome { PLG_CHANGED, PLG_MISSING, PLG_ADDED, PLG_OUTCOMES };
enum { PLG_KEYS_SHOWN = 4 };

struct plg_function_tally {
    size_t counts[PLG_OUTCOMES];
    uint32_t keys[PLG_KEYS_SHOWN + 1]; /* names; the last only shows that there are more */
    size_t key_count;
};

struct plg_findings {
    struct PLG_LIST(struct plg_difference) differences;
    size_t counts[PLG_OUTCOMES];
    struct plg_function_tally *functions; /* by name; NULL if a side is arrays */
    struct plg_chart chart;

    size_t same;
    size_t tolerated, unverified, restated; /* of those that are the same */
    size_t reordered;
    size_t unseen;    /* values in the paired lines */
    size_t problems;  /* pairs of dumps that could not be compared */
    size_t undecided; /* those of them in which nothing else differs */
    size_t ambiguous;
    struct plg_sequence unpaired[PLG_SIDES]; /* tensors, if a side is arrays */
};

/* Warns of the dumps that it cannot compare. */
void plg_make_findings(struct plg_diff *diff, struct plg_findings *found);
/* The exit status. */
int plg_status_of(const struct plg_findings *found);
struct plg_function_tally *plg_tally_of(const struct plg_diff *diff,
                                        const struct plg_findings *found,
                                        const struct plg_difference *difference);
void plg_free_findings(struct plg_findings *found);

#endif
