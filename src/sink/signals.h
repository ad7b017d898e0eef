/* Keeps signals out of a write: those that a failed write raises, and those that end the process.
 */
#ifndef PLG_SIGNALS_H
#define PLG_SIGNALS_H

#include <signal.h>

enum { PLG_FATAL_SIGNALS = 6 };
extern const int plg_fatal_signals[PLG_FATAL_SIGNALS];

struct plg_blocked {
    sigset_t before;
    sigset_t pending; /* the host's own, which must stay pending */
};

void plg_block_signals(struct plg_blocked *blocked);
void plg_unblock_signals(const struct plg_blocked *blocked);

/* Takes back the signal, if any, that came with a write's error. */
void plg_cancel_signal(const struct plg_blocked *blocked, int error);

#endif
