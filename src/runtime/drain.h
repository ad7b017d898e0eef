/* The consumer's side of all rings. Whoever holds the lock is the consumer: the writer, a caller in
 * sync mode, paramlog_flush, or a thread that is exiting or dying. It also owns the outputs.
 * Take it before the registry lock, never after. */
#ifndef PLG_DRAIN_H
#define PLG_DRAIN_H

#include "os/lock.h"
#include "queue/lane.h"

extern struct plg_lock plg_consumer_lock;

/* Writes every record that was committed before the call, in order of time. Returns their bytes. */
size_t plg_drain(void);

/* The same, and reports drops and losses even if no line comes with them. */
void plg_drain_and_report(void);

/* Writes the records of the caller's own lane. With overflow=drop, it waits for no reader. */
void plg_drain_own(struct plg_lane *lane);

/* Drains for a thread that will not return to what it was doing, which may have been a drain. */
void plg_drain_at_death(void);

/* Takes the lock, unless that takes longer than the time given, and drains and reports. */
void plg_flush_within(int milliseconds);

/* These need no lock. */

void plg_count_drop(void);
/* It rises while the consumer makes progress. */
unsigned plg_batches_written(void);
/* The lines that are queued, or dropped and not yet reported. */
uint64_t plg_lines_left(void);

/* In a forked child, which must not repeat its parent's lines or counts. */
void plg_reset_consumer(struct plg_lane *kept);

#endif
