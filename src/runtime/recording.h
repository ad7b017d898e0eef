/* mode=recorder: which file is in use, and the slow side of putting a record into it. */
#ifndef PLG_RECORDING_H
#define PLG_RECORDING_H

#include "os/hidden.h"
#include "plan/plan.h"
#include "recorder/recorder.h"

/* NULL in the other modes. */
extern PLG_HIDDEN _Atomic(struct plg_recorder *) plg_recorder_in_use;

/* Needs the registry lock. Follows the settings; the first record opens the file. */
void plg_configure_recorder(void);

/* Acquire pairs with recorder_for: the definition is in the file before any record that needs it.
 */
static inline bool plg_is_defined(struct plg_plan *plan, const struct plg_recorder *recorder)
{
    return atomic_load_explicit(&plan->defined_in, memory_order_acquire) == recorder;
}

/* Copies a record into the file, with the mark if its block lacks that. False if no file can be
 * had, and it must be queued instead. */
bool plg_record_slowly(struct plg_recorder *recorder, struct plg_recorder_ring *ring,
                       struct plg_plan *plan, struct plg_record *record,
                       const struct plg_mark *mark);

/* Says in the ring's block that the thread is about to read the arguments of a call, or with a NULL
 * plan that it has read them. The thread's cursor must be closed. */
void plg_note_call(struct plg_recorder_ring *ring, struct plg_plan *plan);

/* For a thread that has jumped out of a call. */
void plg_repair_recording(struct plg_recorder_ring *ring);

/* Counts a drop wherever the mode reports it. */
void plg_drop_line(void);

void plg_note_exit_in_recorder(void);
/* For a library that is being unloaded. */
void plg_unmap_recorders(void);
/* For a forked child, which does not inherit the mapping. */
void plg_forget_recorder(void);

#endif
