/* When a record was made, and by which thread. A record says neither in full: that would cost its
 * caller time and room. Its reader works them out from the last mark in the same ring or block. */
#ifndef PLG_STAMP_H
#define PLG_STAMP_H

#include "record/layout.h"

/* A system clock that goes back further than this has been set, and is followed. */
#define PLG_CLOCK_STEP_NS 1000000000

struct plg_stamp {
    uint64_t time; /* nanoseconds since 1970 */
    uint64_t thread;
};

/* What a reader keeps from one record to the next. All zero is the start. */
struct plg_reading {
    struct plg_mark mark;
    struct plg_stamp last;
};

/* Times rise strictly within a thread, so that its lines keep their order in any merge. */
static inline uint64_t plg_time_after(uint64_t last, uint64_t time)
{
    return last - time < PLG_CLOCK_STEP_NS ? last + 1 : time;
}

static inline const struct plg_mark *plg_mark_for(const struct plg_reading *reading,
                                                  const struct plg_record *record)
{
    const char *end = (const char *)record + plg_record_stride(record);
    return record->header & PLG_MARKED ? (const struct plg_mark *)(const void *)end - 1
                                       : &reading->mark;
}

static inline struct plg_stamp plg_stamp_of(const struct plg_reading *reading,
                                            const struct plg_record *record)
{
    const struct plg_mark *mark = plg_mark_for(reading, record);
    const uint64_t thread = mark->thread ? mark->thread : plg_record_old_tid(record);
    const uint64_t time =
        record->header & PLG_IN_TICKS
            ? mark->first_ns + ((record->time - mark->first_tick) * mark->rate >> 32)
            : record->time;
    return (struct plg_stamp){
        thread == reading->last.thread ? plg_time_after(reading->last.time, time) : time, thread};
}

/* Moves on past the record, and returns its stamp. */
static inline struct plg_stamp plg_read_stamp(struct plg_reading *reading,
                                              const struct plg_record *record)
{
    reading->last = plg_stamp_of(reading, record);
    if (record->header & PLG_MARKED) {
        reading->mark = *plg_mark_for(reading, record);
    }
    return reading->last;
}

static inline bool plg_same_mark(const struct plg_mark *a, const struct plg_mark *b)
{
    return a->thread == b->thread && a->first_tick == b->first_tick;
}

/* For a writer: adds `mark` to a finished record, unless it is the `last` that its reader has. */
static inline void plg_mark_if_new(struct plg_record *record, const struct plg_mark *mark,
                                   struct plg_mark *last)
{
    if (!plg_same_mark(mark, last)) {
        memcpy((char *)record + plg_record_stride(record), mark, sizeof *mark);
        record->header |= PLG_MARKED;
        *last = *mark;
    }
}

#endif
