/* A producer is the memory that one thread logs through. The thread gets one with its first line.
 * When it ends, the next new thread takes that producer over. */
#ifndef PLG_PRODUCER_H
#define PLG_PRODUCER_H

#include "os/sizes.h"
#include "queue/lane.h"
#include "record/steps.h"
#include "recorder/recorder.h"

struct plg_producer {
    /* First, so that a handler that overruns it does not run into the ring. */
    unsigned char crash_stack[PLG_CRASH_STACK_SIZE];
    _Alignas(64) unsigned char scratch[PLG_SCRATCH_SIZE];
    char message[PLG_TEXT_MAX + 2]; /* PARAMLOG_PRINTF's */
    struct plg_mark mark_queued; /* the last that went into the lane */
    struct plg_recorder_ring recorded;
    struct plg_lane lane;
};

/* Sets plg_thread.producer. False if memory or lanes have run out. */
bool plg_attach_thread(void);
void plg_detach_thread(void);

/* Runs on a thread as it ends. */
void plg_on_thread_end(void);

#endif
