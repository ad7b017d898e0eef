/* What a call of <paramlog/values.h>, or an exit with a tensor as an output, does on any system. */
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
    /* What each system does in its own way. The first returns false if the settings do not want the
     * report's tensor, and else calls plg_read_task. The second does as paramlog_write_. */
    bool (*read_if_wanted)(struct plg_task *task, struct plg_report *report);
    void (*write)(struct paramlog_site_ *site, int level, const struct paramlog_ref_ *refs,
                  const void *const *values);
    /* What only some systems have; each may be NULL. The first adds a file or an error to a report
     * that has its summary. The second returns false if no device's driver knows the tensor. */
    void (*dump)(struct plg_task *task, struct plg_report *report);
    bool (*read_on_device)(struct plg_task *task, struct plg_report *report);
};

/* Takes the arguments of paramlog_tensor_task_. */
void plg_start_task(struct plg_task *task, struct paramlog_site_ *site, int level, int kind,
                    const struct paramlog_ref_ *refs, const void *const *values);

/* Finds the tensor, which is of that type, and logs its lines. */
void plg_run_task(struct plg_task *task, struct paramlog_ref_ tensor);

/* The same two steps for paramlog_write_tensors_. The first changes the refs of the tensors to
 * those of reports, and the second their values. */
void plg_start_exit_task(struct plg_task *task, struct paramlog_site_ *site, unsigned outputs,
                         struct paramlog_ref_ *refs);
void plg_run_exit_task(struct plg_task *task, unsigned outputs, const struct paramlog_ref_ *refs,
                       const void **values);

/* For `read_if_wanted`. Reads the report's tensor, unless it has an error, and fills in the rest. A
 * grid needs its settings, and logs its lines here. */
void plg_read_task(struct plg_task *task, struct plg_report *report);

/* For `read_on_device`. `data` is where the host can read the elements. It is not used with a
 * window or a read hook. */
void plg_read_task_at(struct plg_task *task, struct plg_report *report, const void *data);

#endif
