/* What the files of this folder share with each other, and with linux/ and posix/. */
#ifndef PLG_UNIX_INTERNAL_H
#define PLG_UNIX_INTERNAL_H

#include "os/os.h"

/* Files */

/* The times in a struct stat. */
#ifdef __APPLE__
#define PLG_READ_AT st_atimespec
#define PLG_WRITTEN_AT st_mtimespec
#else
#define PLG_READ_AT st_atim
#define PLG_WRITTEN_AT st_mtim
#endif

/* Closes `fd` and returns a high number for the same file, or returns `fd` itself. -1 if `fd` is,
 * or if only the number of a standard stream can be had. */
int plg_move_descriptor_up(int fd);

/* Notes what the three streams are. It is called once, at the start. */
void plg_note_streams(void);

/* Memory */

/* As plg_os_can_read, by having the kernel copy a byte into a pipe. It is slow, but standard. */
bool plg_probe_with_pipe(const void *address);

/* Signals */

/* The signals of a crash. */
enum { PLG_FATAL_SIGNALS = 6 };
extern const int plg_fatal_signals[PLG_FATAL_SIGNALS];

/* A write that fails with EPIPE or EFBIG also raises a signal that kills. This takes that signal
 * back, before signals are unblocked. It does nothing for any other `error`. */
void plg_cancel_write_signal(const struct plg_os_blocked *blocked, int error);

/* Makes PLG_CRASH_STACK_SIZE bytes the thread's signal stack, unless it has one. */
bool plg_set_signal_stack(void *stack);

#endif
