/* The entry point of <paramlog/values.h> on a full system. It all runs on the caller's thread. */
#include "os/memory.h"
#include "runtime/produce.h"
#include "runtime/producer.h"
#include "runtime/recording.h"
#include "runtime/sites.h"
#include "runtime/state.h"
#include "tensor/argument.h"
#include "tensor/cuda.h"
#include "tensor/dump.h"
#include "tensor/task.h"

#include <paramlog/values.h>

/* How much of device memory is copied at a time. A grid skips most of a large tensor. */
#define WINDOW_BYTES ((size_t)8 << 20)
#define GRID_WINDOW_BYTES ((size_t)256 << 10)

struct workspace {
    struct plg_task task; /* first, so that its hooks find the rest */
    paramlog_cuda_finder_ *find_in_cuda;
    struct plg_cuda cuda;
    struct plg_dump dump;
};

static struct plg_spares spare_workspaces;

static void dump_to_file(struct plg_task *task, struct plg_report *report)
{
    struct workspace *w = (struct workspace *)task;
    plg_dump(&w->dump, &task->reader, task->call.site->function, report);
}

static bool read_through_cuda(struct plg_task *task, struct plg_report *report)
{
    struct workspace *w = (struct workspace *)task;
    if (!plg_needs_cuda(&w->cuda, w->find_in_cuda, &task->reader)) {
        return false;
    }
    const size_t capacity = task->kind == PARAMLOG_TASK_GRID_ ? GRID_WINDOW_BYTES : WINDOW_BYTES;
    report->error = plg_begin_cuda(&w->cuda, w->find_in_cuda, &task->reader, capacity);
    if (!report->error) {
        plg_read_task_at(task, report, report->tensor->data);
    }
    plg_end_cuda(&w->cuda);
    return true;
}

static void use_tensor(void *context, const paramlog_tensor *tensor, const char *error)
{
    struct plg_task *task = context;
    struct plg_report report = {.tensor = tensor, .error = error};
    report.error = report.error ? report.error : plg_unreadable_in_name(report.tensor);
    if (!plg_wants_tensor(task->call.site, task->call.level, report.error ? NULL : tensor->name)) {
        return;
    }
    if (task->kind == PARAMLOG_TASK_GRID_) {
        plg_lock(&plg_registry_lock);
        task->grid.settings = plg_settings.grid;
        plg_unlock(&plg_registry_lock);
    }
    /* Nothing of the thread's is in use from here on, so hooks and signal handlers may log. */
    const uintptr_t busy = paramlog_cursor_.busy;
    paramlog_cursor_.busy = 0;
    plg_run_task(task, report);
    paramlog_cursor_.busy = busy;
}

void paramlog_tensor_task_(struct paramlog_site_ *site, int level, int task,
                           paramlog_cuda_finder_ *find, const struct paramlog_ref_ *refs,
                           const void *const *values)
{
    plg_recover_from_jump(PLG_THIS_FRAME);
    const struct plg_host_state host = plg_enter_library();
    struct workspace *w = host.was_busy ? NULL : plg_borrow(&spare_workspaces, sizeof *w);
    if (!w) {
        plg_drop_line();
        plg_leave_library(host);
        return;
    }
    w->find_in_cuda = find;
    w->task.read_on_device = find ? read_through_cuda : NULL;
    w->task.dump = dump_to_file;
    plg_start_task(&w->task, site, level, task, refs, values);
    struct paramlog_site_ *outer = plg_begin_tensor_call(site, w->task.call.refs);
    plg_find_tensor(site, refs[0], w->task.call.values[0], &w->task.views, use_tensor, &w->task);
    plg_end_tensor_call(outer);
    plg_give_back(&spare_workspaces, w, sizeof *w);
    plg_leave_library(host);
}
