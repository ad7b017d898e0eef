/* Packs a call's values into a record, by running the steps of its plan. */
#ifndef PLG_CAPTURE_H
#define PLG_CAPTURE_H

#include "capture/readable.h"
#include "record/steps.h"

#include <paramlog/detail/inline/pack.h>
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

#if !PLG_SMALL
PARAMLOG_ALWAYS_INLINE_ paramlog_packer_ *plg_packer_at(const struct plg_step *step, uintptr_t site)
{
    return (paramlog_packer_ *)(site + (uintptr_t)(intptr_t)step->packer);
}

PARAMLOG_ALWAYS_INLINE_ const unsigned char *plg_source_of(const struct plg_step *step,
                                                           const void *const *values)
{
    return (const unsigned char *)values[step->value] + step->offset;
}

/* Runs steps by their shortcuts, and moves `*next` to the first that has none or whose shortcut
 * gives up. `end`, `site` and `pointers` are as in a plg_capture. Most lines need nothing else. */
PARAMLOG_ALWAYS_INLINE_ unsigned char *
plg_take_shortcuts(const struct plg_step **next, const void *const *values, unsigned char *out,
                   const unsigned char *end, uintptr_t site, unsigned pointers)
{
    unsigned char *const limit =
        (unsigned char *)((uintptr_t)end - PLG_TAG_ROOM - PARAMLOG_SHORT_LIST_);
    const struct plg_step *step = *next;
    if (pointers >= PARAMLOG_DEPTH_LIMIT_) {
        return out;
    }
    for (;; step++) {
        unsigned char *done;
        /* A packer checks for room itself. */
        while (step->shortcut == PLG_PACK_POINTEE) {
            const void *object = paramlog_pointer_at_(plg_source_of(step, values));
            done = __builtin_expect(object != NULL, 1)
                       ? plg_packer_at(step, site)(paramlog_put_count_(out, 1), limit, object,
                                                   pointers + 1)
                   : out <= limit ? paramlog_put_null_(out)
                                  : NULL;
            if (__builtin_expect(!done, 0)) {
                *next = step;
                return out;
            }
            out = done;
            step++;
        }
        if (step->shortcut == PLG_NO_SHORTCUT || __builtin_expect(out > limit, 0)) {
            break;
        }
        const unsigned char *from = plg_source_of(step, values);
        if (__builtin_expect(step->shortcut == PLG_COPY_4, 1)) {
            out = paramlog_put_bytes_(out, from, 4);
            continue;
        } else if (step->shortcut == PLG_COPY_8) {
            out = paramlog_put_bytes_(out, from, 8);
            continue;
        } else if (step->shortcut == PLG_COPY_1) {
            out = paramlog_put_bytes_(out, from, 1);
            continue;
        } else if (step->shortcut == PLG_COPY_FEW) {
            out = paramlog_put_few_bytes_(out, from, step->size, 1);
            continue;
        } else if (step->shortcut == PLG_PACK_STRING) {
            done = paramlog_pack_text_(out, limit, paramlog_pointer_at_(from), SIZE_MAX);
        } else {
            done = plg_packer_at(step, site)(out, limit, from, pointers + 1);
            step += done && step->op == PLG_PACK ? step->target : 0;
        }
        if (__builtin_expect(!done, 0)) {
            break;
        }
        out = done;
    }
    *next = step;
    return out;
}
#endif

/* Whether a capture that ended at `out` may have left something out for want of room, or of
 * scratch. A cut text stops at most a character short of the room. */
static inline bool plg_may_be_short(const struct plg_capture *capture, const unsigned char *out)
{
    return capture->end - out < (ptrdiff_t)2 * PLG_TAG_ROOM;
}

#endif
