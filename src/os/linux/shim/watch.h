/* The shim's side of the message that no call was seen. The tool becomes the program, and leaves a
 * process behind that watches a named pipe. Its path is in the environment. (A parent that stayed
 * to pass signals on would deliver a process group's signals twice, and could not pass SIGSTOP.)
 *
 * The first call, in any process, removes the pipe, and the watcher goes without a word. If the
 * pipe is still there when the program ends, the watcher gives the message and removes it. */
#ifndef PLG_SHIM_WATCH_H
#define PLG_SHIM_WATCH_H

/* Its value is PID:PATH, with the id of the program's first process. */
#define PLG_WATCH_VARIABLE "_PARAMLOG_WATCH"

void plg_report_first_call(void);

#endif
