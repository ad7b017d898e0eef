/* Keeps signals out of a write. A failed write raises some, and a handler that ends the process has
 * to know how much is written. */
#ifndef PLG_SIGNALS_H
#define PLG_SIGNALS_H

#include <signal.h>

enum { PLG_FATAL_SIGNALS = 6 };
extern const int plg_fatal_signals[PLG_FATAL_SIGNALS];

struct plg_blocked {
    sigset_t before;
    sigset_t pending; /* the host's own, which must stay pending */
};

/* Blocks them all. */
void plg_block_signals(struct plg_blocked *blocked);
/* For a write that may hang: admits all but the fatal signals and those of a failed write. Gives
 * the mask to go back to. */
void plg_admit_signals(const struct plg_blocked *blocked, sigset_t *strict);
void plg_unblock_signals(const struct plg_blocked *blocked);

/* Takes back the signal, if any, that came with a write's error. */
void plg_cancel_signal(const struct plg_blocked *blocked, int error);

#endif
