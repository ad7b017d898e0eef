/* Packs a call's values into a record, by running the steps of its plan. */
#ifndef PLG_CAPTURE_H
#define PLG_CAPTURE_H

#include "capture/readable.h"
#include "record/steps.h"

#include <stdbool.h>

#define PLG_TAG_ROOM 16 /* the most that a step writes besides its items */

struct plg_capture {
    const struct plg_step *steps;
    uintptr_t site;
    unsigned char *end; /* moves back to the last value if one does not fit */
    /* PLG_SCRATCH_SIZE bytes, aligned to 64, for the results of views. If it is NULL, none of the
     * host's code runs: the record ends where some would. */
    unsigned char *scratch;
    size_t scratch_used;
    unsigned pointers;
    unsigned nesting;
    struct plg_pages *pages; /* NULL unless pointers are checked */
    bool unreadable;         /* a routine gave up, and the pointer that led to it has to say so */
};

/* Runs the routine at `step`, and returns the end of what it wrote. Leaves errno unchanged. */
unsigned char *plg_capture(struct plg_capture *capture, const struct plg_step *step,
                           const void *const *values, unsigned char *out);

/* Whether a capture that ended at `out` may have left something out for want of room, or of
 * scratch. A cut text stops at most a character short of the room. */
static inline bool plg_may_be_short(const struct plg_capture *capture, const unsigned char *out)
{
    return capture->end - out < (ptrdiff_t)2 * PLG_TAG_ROOM;
}

#endif
