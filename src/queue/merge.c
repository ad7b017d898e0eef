#include "queue/merge.h"

/* Puts a lane that has records into a list that is sorted by their first times. */
static struct plg_lane *queue_lane(struct plg_lane *first, struct plg_lane *lane)
{
    if (lane->ring.read == lane->limit) {
        return first;
    }
    struct plg_lane **place = &first;
    while (*place && plg_next_record(*place)->time < plg_next_record(lane)->time) {
        place = &(*place)->later;
    }
    lane->later = *place;
    *place = lane;
    return first;
}

/* The heads are read one after another, so a first pass can see a record and miss one that led to
 * it. A second pass sees those too. The merge then runs until the first pass's records are out. */
size_t plg_begin_merge(struct plg_merge *merge)
{
    *merge = (struct plg_merge){0};
    for (struct plg_lane *lane = plg_first_lane(); lane; lane = lane->next) {
        lane->due = plg_ring_head(&lane->ring) - lane->ring.read;
        merge->due += lane->due;
    }
    for (struct plg_lane *lane = plg_first_lane(); lane && merge->due; lane = lane->next) {
        lane->limit = plg_ring_head(&lane->ring);
        merge->waiting = queue_lane(merge->waiting, lane);
    }
    return merge->due;
}

struct plg_lane *plg_next_in_merge(struct plg_merge *merge)
{
    struct plg_lane *lane =
        merge->current ? queue_lane(merge->waiting, merge->current) : merge->waiting;
    if (!lane || !merge->due) {
        return NULL;
    }
    const unsigned stride = lane->due ? plg_record_stride(plg_next_record(lane)) : 0;
    lane->due -= stride;
    merge->due -= stride;
    merge->waiting = lane->later;
    return merge->current = lane;
}
