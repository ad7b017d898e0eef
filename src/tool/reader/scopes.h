/* The threads of a log and the scopes that are open in each, in constant time for a record.
 *
 * Either line of a pair can be missing: dropped, overwritten, filtered, or left by longjmp. So an
 * exit also takes the scopes inside its own off the thread's stack, as an entry does those that are
 * as deep as itself. An exit with no entry changes nothing. A scope that was taken off that way
 * still pairs with its exit, if that comes, as it does for a coroutine or a fiber. Their exits may
 * also come on another thread of the process.
 */
#ifndef PLG_TOOL_READER_SCOPES_H
#define PLG_TOOL_READER_SCOPES_H

#include "tool/base/ids.h"
#include "tool/base/memory.h"
#include "tool/reader/record.h"

#include <stdbool.h>
#include <stdint.h>

/* A tracker starts as zeros. */
struct plg_scope_tracker {
    struct plg_ids thread_ids;
    struct PLG_LIST(struct plg_tracked_thread) threads;
    struct PLG_LIST(struct plg_tracked_scope) scopes; /* number 0 stands for none */
    uint32_t *buckets;                 /* open scopes by process and span_id, newest first */
    struct PLG_LIST(uint32_t) skipped; /* what the last position points to */
    uint32_t bucket_count, first_free;
};

/* A record's place among the threads and scopes. A scope is identified by the tag of its entry, and
 * PLG_NO_ID stands for none. */
struct plg_position {
    uint32_t thread; /* counts from 0, by first appearance; each file has its own threads */
    bool new_thread;
    uint32_t innermost; /* the top of the thread's stack before this record */
    uint32_t depth;     /* the scopes around a record, by the last `span_depth` in its thread */
    /* These two are set only for an exit. */
    uint32_t entry;
    bool unwinds; /* its scope was on this thread's stack */
    /* These are the scopes that this record takes off the stack, though they have had no exit. They
     * are valid until the next record. */
    const uint32_t *skipped;
    uint32_t skipped_count;
};

/* Takes each record in turn. `tag` is the caller's own name for it, in case it is an entry. */
struct plg_position plg_track_scopes(struct plg_scope_tracker *t,
                                     const struct plg_log_record *record, uint32_t tag);
void plg_free_scope_tracker(struct plg_scope_tracker *t);

#endif
