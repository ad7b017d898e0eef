/* The entry points that read tensors, on a full system. It all runs on the caller's thread. */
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
    struct plg_loan loan;
    struct plg_task task;
    paramlog_cuda_finder_ *find_in_cuda;
    struct plg_cuda cuda;
    struct plg_dump dump;
};

static struct workspace *workspace_of(struct plg_task *task)
{
    return (void *)((char *)task - offsetof(struct workspace, task));
}

/* A line that was begun counts itself. */
static void clean_up_after_jump(void *work_area)
{
    struct workspace *w = work_area;
    plg_abandon_dump(&w->dump);
    if (!plg_thread.writes_for_loan) {
        plg_drop_line();
    }
}

static struct plg_lender tensor_workspaces = {.size = sizeof(struct workspace),
                                              .after_jump = clean_up_after_jump};

static void dump_to_file(struct plg_task *task, struct plg_report *report)
{
    struct workspace *w = workspace_of(task);
    plg_dump(&w->dump, &task->reader, task->call.site->function, report);
}

static bool read_through_cuda(struct plg_task *task, struct plg_report *report)
{
    struct workspace *w = workspace_of(task);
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

/* The thread is busy while views run, so that one that logs cannot recurse. Nothing of the thread's
 * is in use while elements are read, so hooks and signal handlers may log then. */
static bool read_if_wanted(struct plg_task *task, struct plg_report *report)
{
    report->error = report->error ? report->error : plg_unreadable_in_name(report->tensor);
    if (!plg_wants_tensor(task->call.site, task->call.level,
                          report->error ? NULL : report->tensor->name)) {
        return false;
    }
    if (task->kind == PARAMLOG_TASK_GRID_) {
        plg_lock(&plg_registry_lock);
        task->grid.settings = plg_settings.grid;
        plg_unlock(&plg_registry_lock);
    }
    const uintptr_t busy = paramlog_cursor_.busy;
    paramlog_cursor_.busy = 0;
    plg_read_task(task, report);
    paramlog_cursor_.busy = busy;
    return true;
}

static void write_from_task(struct paramlog_site_ *site, int level,
                            const struct paramlog_ref_ *refs, const void *const *values)
{
    const uintptr_t busy = paramlog_cursor_.busy;
    plg_thread.writes_for_loan = true;
    paramlog_cursor_.busy = 0;
    paramlog_write_(site, level, refs, values);
    paramlog_cursor_.busy = busy;
    plg_thread.writes_for_loan = false;
}

/* NULL if the line has to be dropped. It is inlined, since a loan notes where its caller's frame
 * is. */
static inline __attribute__((always_inline)) struct workspace *
take_workspace(struct plg_host_state host, paramlog_cuda_finder_ *find, volatile uintptr_t *canary)
{
    struct workspace *w = host.was_busy ? NULL : plg_begin_loan(&tensor_workspaces, host, canary);
    if (!w) {
        plg_drop_line();
        return NULL;
    }
    w->find_in_cuda = find;
    w->task.read_if_wanted = read_if_wanted;
    w->task.write = write_from_task;
    w->task.read_on_device = find ? read_through_cuda : NULL;
    w->task.dump = dump_to_file;
    return w;
}

void paramlog_tensor_task_(struct paramlog_site_ *site, int level, int task,
                           paramlog_cuda_finder_ *find, const struct paramlog_ref_ *refs,
                           const void *const *values)
{
    plg_recover_from_jump(PLG_THIS_FRAME);
    const struct plg_host_state host = plg_enter_library();
    volatile uintptr_t canary;
    struct workspace *w = take_workspace(host, find, &canary);
    if (w) {
        plg_start_task(&w->task, site, level, task, refs, values);
        struct paramlog_site_ *outer = plg_begin_tensor_call(site, w->task.call.refs);
        plg_run_task(&w->task, refs[0]);
        plg_end_tensor_call(outer);
        plg_end_loan(&w->loan);
    }
    plg_leave_library(host);
}

void paramlog_write_tensors_(struct paramlog_site_ *site, paramlog_cuda_finder_ *find,
                             unsigned outputs, struct paramlog_ref_ *refs, const void **values)
{
    plg_recover_from_jump(PLG_THIS_FRAME);
    const struct plg_host_state host = plg_enter_library();
    volatile uintptr_t canary;
    struct workspace *w = take_workspace(host, find, &canary);
    if (w) {
        plg_start_exit_task(&w->task, site, outputs, refs);
        struct paramlog_site_ *outer = plg_begin_tensor_call(site, refs);
        plg_run_exit_task(&w->task, outputs, refs, values);
        plg_end_tensor_call(outer);
        plg_end_loan(&w->loan);
    }
    plg_leave_library(host);
}
