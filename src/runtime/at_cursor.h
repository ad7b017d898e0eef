/* Runs the plan of the site that has claimed the cursor, from `step` on. Both functions return the
 * end of the values, or NULL if those need more room or the host's code. */
#ifndef PLG_AT_CURSOR_H
#define PLG_AT_CURSOR_H

#include "capture/capture.h"
#include "plan/plan.h"

#include <paramlog.h>
#include <paramlog/detail/inline/record.h>

/* For the steps from the first that has no shortcut. */
PARAMLOG_ONE_COPY_ unsigned char *plg_finish_at_cursor(const struct paramlog_cursor_ *cursor,
                                                       const struct plg_step *step,
                                                       const void *const *values,
                                                       unsigned char *out)
{
    struct plg_capture capture = {.steps = plg_plan_if_made(cursor->site)->steps,
                                  .site = (uintptr_t)cursor->site,
                                  .end = cursor->limit};
    out = plg_capture(&capture, step, values, out);
    return plg_may_be_short(&capture, out) ? NULL : out;
}

PARAMLOG_ALWAYS_INLINE_ unsigned char *plg_capture_at_cursor(const struct paramlog_cursor_ *cursor,
                                                             const struct plg_step *step,
                                                             const void *const *values,
                                                             unsigned char *out)
{
    out = plg_take_shortcuts(&step, values, out, cursor->limit, (uintptr_t)cursor->site, 0);
    return __builtin_expect(step->op == PLG_END, 1)
               ? out
               : plg_finish_at_cursor(cursor, step, values, out);
}

#endif
