/* What the back end's other files need to know of signals. */
#ifndef PLG_UNIX_SIGNALS_H
#define PLG_UNIX_SIGNALS_H

#include "os/os.h"

/* The signals of a crash. */
enum { PLG_FATAL_SIGNALS = 6 };
extern const int plg_fatal_signals[PLG_FATAL_SIGNALS];

/* A write that fails with EPIPE or EFBIG also raises a signal that kills. This takes that signal
 * back, before signals are unblocked. It does nothing for any other `error`. */
void plg_cancel_write_signal(const struct plg_os_blocked *blocked, int error);

/* Makes PLG_CRASH_STACK_SIZE bytes the thread's signal stack, unless it has one. */
bool plg_set_signal_stack(void *stack);
bool plg_lacks_signal_stack(void);

#endif
