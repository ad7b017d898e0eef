/* The records of all lanes, in order of time. Only the consumer merges, so there is one merge at a
 * time. */
#ifndef PLG_MERGE_H
#define PLG_MERGE_H

#include "queue/lane.h"

struct plg_merge {
    struct plg_lane *current; /* the lane that was given last */
    size_t waiting;           /* how many lanes have records, that one included */
    size_t due;
};

/* The merge will give every record that is committed now. Returns their bytes. */
size_t plg_begin_merge(struct plg_merge *merge);

/* The lane whose next record is the earliest, or NULL at the end. The caller reads that one record
 * before it asks again. */
struct plg_lane *plg_next_in_merge(struct plg_merge *merge);

#endif
