#include "queue/merge.h"

/* The lanes that have records, as a binary heap: entry i is no later than 2i + 1 and 2i + 2. It has
 * copies of the times, since each lane is on a page of its own, which is slow to reach. */
static struct entry {
    uint64_t time; /* of the lane's next record */
    struct plg_lane *lane;
    const struct plg_record *record;
} heap[PLG_LANES_MAX];

static struct entry entry_for(struct plg_lane *lane)
{
    return (struct entry){plg_next_time(lane), lane, plg_next_record(lane)};
}

/* Puts `entry` into the hole at `at`, or as far below it as it belongs. */
static void sift_down(size_t at, struct entry entry, size_t count)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].time < heap[child].time;
        if (entry.time <= heap[child].time) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

/* The heads are read one after another, so a first pass can see a record and miss one that led to
 * it. A second pass sees those too. The merge then runs until the first pass's records are out. */
size_t plg_begin_merge(struct plg_merge *merge)
{
    *merge = (struct plg_merge){0};
    struct plg_lane *lane;
    for (unsigned i = 0; (lane = plg_lane_at(i)); i++) {
        lane->due = plg_ring_head(&lane->ring) - lane->ring.read;
        merge->due += lane->due;
    }
    for (unsigned i = 0; merge->due && (lane = plg_lane_at(i)); i++) {
        lane->limit = plg_ring_head(&lane->ring);
        if (lane->limit != lane->ring.read) {
            heap[merge->waiting++] = entry_for(lane);
        }
    }
    for (size_t at = merge->waiting / 2; at-- > 0;) {
        sift_down(at, heap[at], merge->waiting);
    }
    return merge->due;
}

struct plg_lane *plg_next_in_merge(struct plg_merge *merge)
{
    if (!merge->due) {
        return NULL;
    }
    struct plg_lane *lane = merge->current;
    if (lane) {
        const bool has_more = lane->ring.read != lane->limit;
        merge->waiting -= !has_more;
        sift_down(0, has_more ? entry_for(lane) : heap[merge->waiting], merge->waiting);
    }
    /* One of these two is likely to come after this one. */
    for (size_t at = 1; at <= 2 && at < merge->waiting; at++) {
        __builtin_prefetch(&heap[at].lane->due);
        __builtin_prefetch(&heap[at].lane->ring.read);
        __builtin_prefetch(heap[at].record);
        __builtin_prefetch((const char *)heap[at].record + 64);
    }
    lane = heap[0].lane;
    const unsigned stride = lane->due ? plg_record_stride(plg_next_record(lane)) : 0;
    lane->due -= stride;
    merge->due -= stride;
    return merge->current = lane;
}
