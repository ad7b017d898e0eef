/* The consumer's side of all rings. Whoever holds the lock is the consumer: the writer,
 * paramlog_flush, a caller whose line goes to the callback or finds no writer, or a thread that is
 * exiting or dying. Take the lock before the registry lock, never after. */
#ifndef PLG_DRAIN_H
#define PLG_DRAIN_H

#include "os/lock.h"
#include "queue/lane.h"
#include "sink/outputs.h"

extern struct plg_lock plg_consumer_lock;

/* As plg_lock_within, but it also waits out the pause that follows plg_end_dying. */
bool plg_lock_consumer(int milliseconds);

/* Writes every record that was committed before the call, in order of time. Returns their bytes. */
size_t plg_drain(void);

/* The same, and reports drops and losses even if no line comes with them. */
void plg_drain_and_report(void);

/* Writes the records of the caller's own lane. With overflow=drop, it waits for no reader. */
void plg_drain_own(struct plg_lane *lane);

/* Drains for a thread that will not return to what it was doing, which may have been a drain. */
void plg_drain_at_death(void);

/* For a thread that has jumped out of a drain, and so still has the lock. This gives that up. */
void plg_finish_abandoned_drain(void);

/* Takes the lock, unless that takes longer than the time given, and drains and reports. It does
 * nothing on a thread that was itself writing. */
void plg_flush_within(int milliseconds);

/* These need no lock. */

/* A crash handler calls these around its work. The end of the process must not cut another thread's
 * write short, but a debugger can still call it off. So all writing then pauses for PLG_DYING_MS.
 */
#define PLG_DYING_MS 1000
void plg_begin_dying(void);
void plg_end_dying(void);
/* For a caller that is about to write. It waits from the first of those until that pause is over.
 * The lock is not fair, so among many callers the handler might otherwise never get it. */
void plg_give_way_to_crash(void);
/* For a process in which those threads no longer exist. */
void plg_forget_dying_threads(void);

void plg_count_drop(void);
/* For a thread that has written its own line: writes the count of drops, if there are any. */
void plg_report_drops(struct plg_formatter *formatter, const struct plg_os_blocked *blocked);
/* It rises while the consumer makes progress. */
unsigned plg_batches_written(void);
/* The lines that are queued, or dropped and not yet reported. */
uint64_t plg_lines_left(void);

/* In a forked child, which must not repeat its parent's lines or counts. */
void plg_reset_consumer(struct plg_lane *kept);

#endif
