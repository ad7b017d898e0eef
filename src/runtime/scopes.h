/* The stack of scopes that each thread has open, which gives span_depth.
 *
 * An exit takes its scope off the stack of the thread that entered it, and with it any that were
 * entered later: a longjmp has skipped those, or they belong to a coroutine or fiber that is
 * suspended. If such a scope does end later, that changes nothing. An entry takes off those whose
 * frames it finds to be gone. */
#ifndef PLG_SCOPES_H
#define PLG_SCOPES_H

/* Leaves the calling thread's stack to a later thread. */
void plg_return_scope_stack(void);

#endif
