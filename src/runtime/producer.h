/* A producer is the memory that one thread logs through. The thread gets one with its first line.
 * When it ends, the next new thread takes that producer over. */
#ifndef PLG_PRODUCER_H
#define PLG_PRODUCER_H

#include "os/memory.h"
#include "os/sizes.h"
#include "queue/lane.h"
#include "record/steps.h"
#include "recorder/recorder.h"
#include "runtime/state.h"

#include <paramlog/detail/inline/cursor.h>

struct plg_producer {
    /* First, so that a handler that overruns it does not run into the ring. */
    unsigned char crash_stack[PLG_CRASH_STACK_SIZE];
    _Alignas(64) unsigned char scratch[PLG_SCRATCH_SIZE];
    char message[PLG_TEXT_MAX + 2]; /* PARAMLOG_PRINTF's */
    struct plg_mark mark;           /* for its latest record */
    struct plg_mark mark_queued;    /* the last that went into the lane */
    uint64_t ticks_marked;          /* how long `mark` holds; 0 if the counter is not in use */
    uint64_t mark_steady_ns;        /* the steady clock at its first tick */
    uint64_t records_at_opening;    /* the cursor's count, as it was opened */
    bool cursor_is_in_block;
    struct plg_formatter *formatter; /* NULL until the thread writes a line itself */
    struct plg_recorder_ring recorded;
    struct plg_lane lane;
};

/* Takes account of what the thread's sites have written by themselves; see produce.c. */
static inline void plg_close_cursor(struct paramlog_cursor_ *cursor, struct plg_producer *producer)
{
    if (cursor->opened_in && plg_is_our_cursor(cursor)) {
        cursor->opened_in = 0;
        if (producer->cursor_is_in_block) {
            producer->recorded.used = (uint32_t)(uintptr_t)cursor->at - cursor->origin;
            producer->recorded.count += cursor->records - producer->records_at_opening;
        }
    }
}

/* Sets plg_thread.producer. False if memory or lanes have run out. */
bool plg_attach_thread(void);
void plg_detach_thread(void);

/* For a call from the host, which passes PLG_THIS_FRAME. If the thread is still marked busy for a
 * call that it has left by a jump, this cleans up after that call. True if it is now not busy. */
bool plg_recover_from_jump(uintptr_t frame);
/* Just inside the top of this function's frame, whatever its size. The frame pointer would not do:
 * on AArch64, GCC puts that at the bottom. */
#define PLG_THIS_FRAME ((uintptr_t)__builtin_dwarf_cfa() - 2 * sizeof(void *))

/* The first member of a work area in which a call runs the host's code while the thread is not
 * busy. If the call is left by a jump, plg_recover_from_jump gives the area back, and undoes the
 * rest. */
struct plg_loan {
    struct plg_loan *outer;
    struct plg_lender *lender;
    const volatile uintptr_t *canary;
    uintptr_t position;
    struct plg_host_state host;
    struct paramlog_site_ *tensor_call;
};

struct plg_lender {
    size_t size;                         /* of each area */
    void (*after_jump)(void *work_area); /* may be NULL */
    struct plg_spares spares;
};

/* An area as its last user left it, or NULL. The caller has just saved `host`, and `canary` is a
 * variable in its frame. */
void *plg_begin_loan(struct plg_lender *lender, struct plg_host_state host,
                     volatile uintptr_t *canary);
void plg_end_loan(struct plg_loan *loan);

/* For a forked child, whose lanes lose their queued marks and whose other threads are gone. */
void plg_reset_producers(void);

/* Runs on a thread as it ends. */
void plg_on_thread_end(void);

#endif
