/* The stack of scopes that each thread has open, which gives span_depth.
 *
 * An exit takes its scope off the stack of the thread that entered it, and with it any that were
 * entered later: a longjmp has skipped those, or they belong to a coroutine or fiber that is
 * suspended. If such a scope does end later, that changes nothing. */
#ifndef PLG_OPEN_SCOPES_H
#define PLG_OPEN_SCOPES_H

#include <stdint.h>

/* Pushes a scope on the calling thread's stack. Returns its place: which stack, and how deep. */
uint32_t plg_open_scope(uint64_t id);
/* On any thread. */
void plg_close_scope(uint64_t id, uint32_t place);

#define PLG_DEPTH_MAX 0xffff /* deeper scopes have this depth too */

static inline uint32_t plg_depth_at(uint32_t place)
{
    return place & PLG_DEPTH_MAX;
}

/* Leaves the calling thread's stack to a later thread. */
void plg_return_scope_stack(void);

#endif
