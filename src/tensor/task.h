/* What a call of <paramlog/values.h> does on any system, once it has found its tensor. */
#ifndef PLG_TASK_H
#define PLG_TASK_H

#include "tensor/argument.h"
#include "tensor/report.h"

/* All that would be too large for the caller's stack. */
struct plg_task {
    struct plg_view_results views;
    struct plg_reader reader;
    struct plg_call call;
    int kind; /* an enum paramlog_task_ */
    struct plg_summary summary;
    struct plg_grid grid;
    /* What only some systems have; each may be NULL. The first adds a file or an error to a report
     * that has its summary. The second returns false if no device's driver knows the tensor. */
    void (*dump)(struct plg_task *task, struct plg_report *report);
    bool (*read_on_device)(struct plg_task *task, struct plg_report *report);
};

/* Takes the arguments of paramlog_tensor_task_. */
void plg_start_task(struct plg_task *task, struct paramlog_site_ *site, int level, int kind,
                    const struct paramlog_ref_ *refs, const void *const *values);

/* Reads the report's tensor, unless it has an error, and logs the lines. A grid needs its settings.
 */
void plg_run_task(struct plg_task *task, struct plg_report report);

/* For `read_on_device`. `data` is where the host can read the elements. It is not used with a
 * window or a read hook. */
void plg_read_task_at(struct plg_task *task, struct plg_report *report, const void *data);

#endif
