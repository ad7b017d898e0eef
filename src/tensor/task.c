#include "tensor/task.h"

#include "tensor/environment.h"
#include "tensor/readable.h"

#include <paramlog/values.h>

void plg_start_task(struct plg_task *task, struct paramlog_site_ *site, int level, int kind,
                    const struct paramlog_ref_ *refs, const void *const *values)
{
    struct plg_call *call = &task->call;
    task->kind = kind;
    call->site = site;
    call->level = level;
    memcpy(call->refs, refs, site->count * sizeof *refs);
    for (unsigned i = 0; i < site->count; i++) {
        call->values[i] = (const char *)values[refs->framed ? 0 : i] + refs[i].offset;
        call->refs[i].framed = 0;
    }
    plg_prepare_reports(call);
}

static __attribute__((noinline)) void read_values(struct plg_task *task, struct plg_report *report)
{
    if (task->kind == PARAMLOG_TASK_GRID_) {
        report->error = plg_log_grid(&task->grid, &task->reader, &task->call);
        return;
    }
    plg_summarize(&task->summary, &task->reader);
    if (task->reader.error) {
        report->error = task->reader.error;
        return;
    }
    report->summary = &task->summary;
    if (task->kind == PARAMLOG_TASK_DUMP_ && task->dump) {
        task->dump(task, report);
    }
}

void plg_read_task_at(struct plg_task *task, struct plg_report *report, const void *data)
{
    struct plg_reader *reader = &task->reader;
    if (reader->geometry.count && !reader->window && !report->tensor->read) {
        report->error = plg_attach_data(reader, data);
        report->error = report->error ? report->error : plg_unreadable_in_data(reader);
    }
    if (!report->error) {
        struct plg_float_environment host;
        plg_enter_default_floats(&host);
        read_values(task, report);
        plg_leave_default_floats(&host);
    }
}

static void map_and_read(struct plg_task *task, struct plg_report *report)
{
    const paramlog_tensor *t = report->tensor;
    const void *data = t->map(t->user);
    if (!data) {
        report->error = "the map hook failed";
        return;
    }
    plg_read_task_at(task, report, data);
    if (t->unmap) {
        t->unmap(t->user, data);
    }
}

static void reach_and_read(struct plg_task *task, struct plg_report *report)
{
    const paramlog_tensor *t = report->tensor;
    const bool has_elements = task->reader.geometry.count > 0, uses_data = has_elements && !t->read;
    if (has_elements && t->map) {
        map_and_read(task, report);
    } else if (uses_data && task->read_on_device && task->read_on_device(task, report)) {
        return;
    } else if (uses_data && t->device) {
        report->error = "the data is on a device, and there is no map hook";
    } else {
        plg_read_task_at(task, report, t->data);
    }
}

void plg_run_task(struct plg_task *task, struct plg_report report)
{
    report.error = report.error ? report.error : plg_unreadable_in_tensor(report.tensor);
    report.error = report.error ? report.error : plg_open_tensor(&task->reader, report.tensor);
    if (!report.error) {
        reach_and_read(task, &report);
    }
    if (report.summary || report.error) {
        plg_log_report(&task->call, report);
    }
}
