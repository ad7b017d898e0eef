/* The writer: the thread that drains in async mode. It naps between drains. After a quiet spell it
 * sleeps until a producer wakes it, and when no thread that logs is left it ends, so that it never
 * keeps the process alive. */
#ifndef PLG_WRITER_H
#define PLG_WRITER_H

#include "queue/lane.h"

/* For a producer that has committed a record and found a writer flag raised. It starts or wakes
 * the writer, or else writes the lane's lines itself. */
void plg_ensure_written(struct plg_lane *lane);
void plg_wake_writer(void);

/* Gives the writer up to a second to write what is queued. */
void plg_await_writer(void);
/* PLG_SYNC must be raised. */
void plg_stop_writer(void);
/* For a forked child. */
void plg_forget_writer(void);

#endif
