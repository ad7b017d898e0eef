/* Compares what has been paired, and keeps what the reports tell of. */
#ifndef PLG_TOOL_DIFF_FINDINGS_H
#define PLG_TOOL_DIFF_FINDINGS_H

#include "tool/base/memory.h"
#include "tool/diff/elements.h"
#include "tool/diff/runs.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* --- Finds the fields that differ between two paired lines. */

/* Starts as zeros, and may be used again. Its pointers last until then. */
struct plg_comparison {
    struct plg_buffer signatures[PLG_SIDES];
    struct plg_logged_tensor tensors[PLG_SIDES];
    struct plg_changes changes;
    bool by_name;
    bool differs;
    bool tolerated;  /* a number differs, within the tolerance */
    bool unverified; /* a hash differs, and there were only the statistics to go by */
    bool has_error;  /* the elements were compared, and `dumps` tells how they differ */
    struct plg_dump_result dumps;
};

void plg_compare(const struct plg_diff *diff, const struct plg_pair *pair,
                 struct plg_comparison *c);
bool plg_has_change(const struct plg_comparison *c, enum plg_subject subject);
void plg_free_comparison(struct plg_comparison *comparison);

/* --- Goes through the paired runs, and keeps what the reports tell of. */

struct plg_difference {
    uint64_t place;       /* sorts them as the leading run met them */
    struct plg_pair pair; /* its line is PLG_NO_ID in the run that lacks the line */
    uint32_t after;       /* in that run, the line that it would follow, if any */
    bool only_values;     /* a tensor's elements were compared, and the other arguments agree */
    bool restated;        /* that tensor is stored in another way */
};

enum plg_outcome { PLG_CHANGED, PLG_MISSING, PLG_ADDED, PLG_OUTCOMES };
enum { PLG_KEYS_SHOWN = 4 };

struct plg_function_tally {
    size_t counts[PLG_OUTCOMES];
    uint32_t keys[PLG_KEYS_SHOWN + 1]; /* names; the last only shows that there are more */
    size_t key_count;
};

/* Levels of NMSE: what sums of floats in another order can differ by, and the most that one layer
 * gains from weights of 8 bits and of 4. */
#define PLG_FLOAT_ROUNDING 1e-10
#define PLG_EIGHT_BIT_NOISE 2e-3
#define PLG_FOUR_BIT_NOISE 0.02

/* An error must grow this many times to count as a rise. Noise doubles from one layer to the next,
 * where two noisy values are multiplied. */
#define PLG_RISE 5

/* The inputs of one step, such as a query, a key and a value. */
enum { PLG_MOST_INPUTS = 3 };

/* The error of a tensor with fewer elements has no pattern to speak of. */
enum { PLG_MANY_ELEMENTS = 64 };

#define PLG_NO_ROW SIZE_MAX

/* A pair of tensors, or a layer: the pairs of one tensor at all positions. */
struct plg_chart_row {
    struct plg_pair pair; /* the first of a layer */
    bool compared;
    bool unpaired;   /* it has turned out to be no pair */
    uint32_t repeat; /* counts the rows with its label from 1, or is 0 if it is the only one */
    uint32_t position;
    uint32_t first_member, member_count; /* of a layer */
    struct plg_error error;
};

struct plg_chart {
    struct PLG_LIST(struct plg_chart_row) rows;
    /* These are rows, or PLG_NO_ROW. */
    size_t jump;  /* the likeliest bug */
    size_t start; /* the first beyond the tolerance, if it is worth a look */
    size_t entry; /* where to look if there is no jump */
};

struct plg_cause {
    char *text;   /* NULL if none is proved; its owner frees it */
    bool pattern; /* some cause explains most of the error, though it may not be proved */
    bool clamped; /* that is the pattern */
    bool uneven;  /* most elements are right to float rounding */
};

/* A place where an error enters and lasts. */
struct plg_step {
    size_t layer, row;
    double nmse, before;
    struct plg_cause cause;
    bool noise;    /* quantization can explain it */
    bool first;    /* nothing was compared before it */
    bool impostor; /* it equals another tensor of the reference, so its inputs are right */
};

/* Why a tensor just before the jump may hold the bug, though it shows no error. */
enum plg_suspicion {
    PLG_SWAPPED,      /* it and its neighbour are in the opposite order to their partners */
    PLG_SKIPPED,      /* it is the reference's, and the run has nothing like it */
    PLG_NOT_COMPARED, /* it is the leading run's */
    PLG_SUSPICIONS
};

/* The part of the runs in which the error enters, and what before it has not been checked. */
struct plg_stretch {
    size_t after; /* the last row that agrees, or PLG_NO_ROW */
    size_t until; /* the first that is known to be wrong: the jump, or a later one */
    size_t earlier[PLG_SIDES], unchecked[PLG_SIDES]; /* tensors before the jump */
    bool same_step;       /* the two tensors at the jump are known to be from the same step */
    bool differs_earlier; /* in a call, or in a tensor that takes no blame */
};

struct plg_findings {
    struct PLG_LIST(struct plg_difference) differences;
    size_t counts[PLG_OUTCOMES];
    struct plg_function_tally *functions; /* by name; NULL if a side is arrays */
    struct plg_chart chart;               /* in the order of the leading run */
    struct plg_chart layers;              /* the same rows, joined across positions */
    uint32_t *members;                    /* the chart's rows, layer by layer */
    uint32_t positions;
    uint32_t parting; /* the position from which the runs' inputs differ, or PLG_NO_ID */
    struct PLG_LIST(struct plg_step) steps; /* the likeliest bug first */
    struct plg_step harmless; /* the first error that does not last, unless its row is PLG_NO_ROW */
    struct plg_sequence suspects[PLG_SUSPICIONS]; /* lines of the side that plg_side_of() gives */
    struct plg_stretch stretch;
    size_t crossed; /* the first of the two rows that may be swapped, if there are any */

    bool only_rounding; /* the tensors that were compared differ by float rounding, and no more */
    size_t same;
    size_t tolerated, unverified, restated; /* of those that are the same */
    size_t reordered;
    size_t unseen; /* values in the paired lines */
    size_t addresses, masked, padded, by_value;
    uint64_t unpaired_rows; /* of tensors whose other rows have partners */
    size_t problems;        /* pairs of dumps that could not be compared */
    size_t undecided;       /* those of them in which nothing else differs */
    size_t ambiguous;
    struct plg_sequence unpaired[PLG_SIDES]; /* tensors, if a side is arrays */
};

static inline const struct plg_chart_row *
plg_member_row(const struct plg_findings *found, const struct plg_chart_row *layer, size_t index)
{
    return &found->chart.rows.items[found->members[layer->first_member + index]];
}

static inline int plg_side_of(const struct plg_diff *diff, int suspicion)
{
    return suspicion == PLG_SWAPPED ? PLG_BAD : suspicion == PLG_SKIPPED ? PLG_GOOD : diff->lead;
}

/* Float rounding is nothing to look into, unless the user's own tolerance forbids it. */
static inline bool plg_needs_no_look(const struct plg_diff *diff, const struct plg_findings *found)
{
    return found->only_rounding && !plg_is_tolerant(diff->tolerance) && !diff->tolerance.by_nmse;
}

/* Sets the layers and the steps from the chart, from which it drops the pairs that prove false. */
void plg_find_steps(const struct plg_diff *diff, struct plg_findings *found);
void plg_clear_steps(struct plg_findings *found);
/* If the other layers show that a tensor just before the first step has the wrong partner, gives it
 * the right one, and finds the steps again. */
void plg_unmask_impostors(const struct plg_diff *diff, struct plg_findings *found);
/* Finds the stretch and its suspects, once the jump is marked and the tensors with no partner are
 * known. */
void plg_find_suspects(const struct plg_diff *diff, struct plg_findings *found);
/* The pairs are those of one layer, and `noise` is the NMSE before it. */
struct plg_cause plg_find_cause(const struct plg_diff *diff, const struct plg_pair *pairs,
                                size_t count, double noise);

/* Warns of the dumps that it cannot compare. */
void plg_make_findings(struct plg_diff *diff, struct plg_findings *found);
/* The exit status. */
int plg_status_of(const struct plg_findings *found);
struct plg_function_tally *plg_tally_of(const struct plg_diff *diff,
                                        const struct plg_findings *found,
                                        const struct plg_difference *difference);
void plg_free_findings(struct plg_findings *found);

#endif
