/* The statistics of a tensor, in one pass. */
#ifndef PLG_STATS_H
#define PLG_STATS_H

#include "tensor/reader.h"

struct plg_stats {
    int64_t finite, nan, inf, zero;
    int64_t first_nan;         /* its position, if there is one */
    union plg_number min, max; /* in the reader's domain; these four need a finite element */
    double mean, deviation;
    uint64_t hash; /* of the codes */
};

void plg_take_stats(struct plg_stats *stats, struct plg_reader *reader);

#endif
