/* What a site needs to write a record without the library: its thread's cursor, and a ticket.
 * Like abi.h, this is a contract between the inline code and the library. */
#ifndef PARAMLOG_DETAIL_INLINE_CURSOR_H
#define PARAMLOG_DETAIL_INLINE_CURSOR_H

#include <paramlog/detail/abi.h>

/* Room for the thread's next records, in its ring or in a block of the recorder's file. The library
 * opens it after a call on the general path. It holds while the library's state stays as it was,
 * and for the few milliseconds for which the last mark says what the counter's ticks mean. */
struct paramlog_cursor_ {
    /* 0 outside the library, and else the place on the stack of the call that is inside it. A call
     * from a handler, a printer or a callback finds it set, and is a counted drop. */
    volatile uintptr_t busy;
    const struct paramlog_site_ *volatile site; /* if `busy` has PARAMLOG_READING_ */
    unsigned char *at;
    unsigned char *last;  /* a record may start before this... */
    unsigned char *limit; /* ...and must end by this */
    uint32_t *committed;  /* where readers look for the end of the records... */
    uint32_t origin;      /* ...which they count from this address, cut to 32 bits */
    uint32_t opened_in;   /* the state; 0, which is no state, if the cursor is closed */
    const uint32_t *state;
    const void *const *sole_user; /* this cursor, if no other thread has logged in those ticks */
    uint64_t first_tick;
    uint64_t ticks;
    uint64_t records; /* how many the thread has written through it */
    /* For durations: the steady clock at `first_tick`, and its nanoseconds per 2^32 ticks. */
    uint64_t first_steady_ns;
    uint64_t steady_rate;
    void *thread; /* the library's other state for the thread, to spare it a second look-up */
};

/* Added to `busy` while a site's values are read, so that a fault can be reported with its name. */
#define PARAMLOG_READING_ ((uintptr_t)1)

/* A ticket is a uint64_t that belongs to a site, and starts as 0. Its upper half is that of the
 * header of the site's records. Its lower half is the state in which the site may write them. */
#define PARAMLOG_TICKET_STATE_ ((uint64_t)0xffffffff)

/* There is at least this much between `last` and `limit`: a head, and the most scalars. */
#define PARAMLOG_LEAST_ROOM_ 656

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

extern __thread struct paramlog_cursor_ paramlog_cursor_;

/* As paramlog_write_, and renews the ticket if the site's own code gives the records that its plan
 * describes. */
void paramlog_write_and_renew_(struct paramlog_site_ *site, int level, uint64_t *ticket,
                               const struct paramlog_ref_ *refs, const void *const *values);
/* For a call at this place on the stack that finds its thread busy. If the thread has left the
 * earlier call by a jump, this cleans up after that one. */
void paramlog_recover_(uintptr_t frame);
/* For a thread that is still busy, if the state changed while it wrote a record. */
void paramlog_state_changed_(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
