/* What the library knows of the calling thread, and how it leaves that thread as it found it. */
#ifndef PLG_THREAD_H
#define PLG_THREAD_H

#include "os/hidden.h"

#include <paramlog/detail/inline/cursor.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether it is inside the library is in paramlog_cursor_.busy, which inline code reads too. */
struct plg_thread {
    struct plg_producer *producer;      /* NULL until it logs; see producer.h */
    struct paramlog_site_ *tensor_call; /* see tensor_call.h */
    /* Nothing will tell us when it ends, so it holds a producer only during a call. */
    bool end_unwatched;
    bool has_crash_stack;
    uint32_t scope_stack; /* its number, or 0; see open_scopes.h */
    uint32_t span_depth;
    uint64_t tid;
    uint64_t span_id;
    uint64_t last_time;
};
extern PLG_HIDDEN _Thread_local struct plg_thread plg_thread;

/* Follows a change to what the thread has to give back as it ends. */
void plg_keep_thread_state(void);

struct plg_host_state {
    int error;
    int cancellation;
    uintptr_t was_busy;
};

/* These bracket work that makes system calls or takes a lock. In between, the thread is `busy` and
 * cannot be cancelled; afterwards it has its errno back. They nest. */
struct plg_host_state plg_enter_library(void);
void plg_leave_library(struct plg_host_state host);

#endif
