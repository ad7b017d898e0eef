/* Handles remember how they were made. A handle is an address that a call gave back, as its result
 * or as an output. Where a later call takes it, the arguments of the first are added:
 *
 *     plan=0x55d0 plan.made_by=plan_create plan.dims=[64,3]
 *
 * Those may have been handles too. A call that has one address both at its entry and at its exit
 * changes that handle, as a setter does, and adds plan.1.set_by= and its other arguments.
 * man/paramlog.1 has the rules and the limits. */
#ifndef PLG_TOOL_READER_HANDLES_H
#define PLG_TOOL_READER_HANDLES_H

#include "tool/base/options.h"
#include "tool/reader/record.h"

/* Arguments under the `ignored` keys are not remembered. The patterns must outlive the table. */
struct plg_handles *plg_new_handles(const struct plg_key_patterns *ignored);
/* Takes every record of a log in turn, exits too. Returns the record, or a copy with more fields,
 * which lasts until the next call. A copy's `line` is still the original's. */
const struct plg_log_record *plg_expand_handles(struct plg_handles *handles,
                                                const struct plg_log_record *record);
void plg_free_handles(struct plg_handles *handles);

#endif
