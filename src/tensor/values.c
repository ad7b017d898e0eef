/* The entry point of <paramlog/values.h>. It all runs on the caller's thread. */
#include "os/memory.h"
#include "runtime/recording.h"
#include "runtime/sites.h"
#include "runtime/tensor_call.h"
#include "runtime/thread.h"
#include "tensor/argument.h"
#include "tensor/cuda.h"
#include "tensor/dump.h"
#include "tensor/environment.h"
#include "tensor/grid.h"
#include "tensor/readable.h"

#include <paramlog/values.h>

/* How much of device memory is copied at a time. A grid skips most of a large tensor. */
#define WINDOW_BYTES ((size_t)8 << 20)
#define GRID_WINDOW_BYTES ((size_t)256 << 10)

/* All that would be too large for the caller's stack. */
struct workspace {
    struct plg_view_results views;
    struct plg_reader reader;
    paramlog_cuda_finder_ *find_in_cuda; /* may be NULL */
    struct plg_cuda cuda;
    struct plg_call call;
    int task;
    struct plg_summary summary;
    union {
        struct plg_dump dump;
        struct plg_grid grid;
    };
};

static struct plg_spares spare_workspaces;

static __attribute__((noinline)) void read_values(struct workspace *w, int task,
                                                  struct plg_report *report)
{
    if (task == PARAMLOG_TASK_GRID_) {
        report->error = plg_log_grid(&w->grid, &w->reader, &w->call);
        return;
    }
    plg_summarize(&w->summary, &w->reader);
    if (w->reader.error) {
        report->error = w->reader.error;
        return;
    }
    report->summary = &w->summary;
    if (task == PARAMLOG_TASK_DUMP_) {
        plg_dump(&w->dump, &w->reader, w->call.site->function, report);
    }
}

/* `data` is where the host can read the elements. It is not used with a window or a read hook. */
static void read_at(struct workspace *w, int task, struct plg_report *report, const void *data)
{
    if (w->reader.geometry.count && !w->reader.window && !report->tensor->read) {
        report->error = plg_attach_data(&w->reader, data);
        report->error = report->error ? report->error : plg_unreadable_in_data(&w->reader);
    }
    if (!report->error) {
        struct plg_float_environment host;
        plg_enter_default_floats(&host);
        read_values(w, task, report);
        plg_leave_default_floats(&host);
    }
}

static void map_and_read(struct workspace *w, int task, struct plg_report *report)
{
    const paramlog_tensor *t = report->tensor;
    const void *data = t->map(t->user);
    if (!data) {
        report->error = "the map hook failed";
        return;
    }
    read_at(w, task, report, data);
    if (t->unmap) {
        t->unmap(t->user, data);
    }
}

static void read_through_cuda(struct workspace *w, int task, struct plg_report *report)
{
    const size_t capacity = task == PARAMLOG_TASK_GRID_ ? GRID_WINDOW_BYTES : WINDOW_BYTES;
    report->error = plg_begin_cuda(&w->cuda, w->find_in_cuda, &w->reader, capacity);
    if (!report->error) {
        read_at(w, task, report, report->tensor->data);
    }
    plg_end_cuda(&w->cuda);
}

static void reach_and_read(struct workspace *w, int task, struct plg_report *report)
{
    const paramlog_tensor *t = report->tensor;
    const bool has_elements = w->reader.geometry.count > 0, uses_data = has_elements && !t->read;
    if (has_elements && t->map) {
        map_and_read(w, task, report);
    } else if (uses_data && w->find_in_cuda &&
               plg_needs_cuda(&w->cuda, w->find_in_cuda, &w->reader)) {
        read_through_cuda(w, task, report);
    } else if (uses_data && t->device) {
        report->error = "the data is on a device, and there is no map hook";
    } else {
        read_at(w, task, report, t->data);
    }
}

static void read_and_log(struct workspace *w, int task, struct plg_report report)
{
    report.error = report.error ? report.error : plg_unreadable_in_tensor(report.tensor);
    report.error = report.error ? report.error : plg_open_tensor(&w->reader, report.tensor);
    if (!report.error) {
        reach_and_read(w, task, &report);
    }
    if (report.summary || report.error) {
        plg_log_report(&w->call, report);
    }
}

static void use_tensor(void *workspace, const paramlog_tensor *tensor, const char *error)
{
    struct workspace *w = workspace;
    struct plg_report report = {.tensor = tensor, .error = error};
    report.error = report.error ? report.error : plg_unreadable_in_name(report.tensor);
    const bool wanted =
        plg_wants_tensor(w->call.site, w->call.level, report.error ? NULL : report.tensor->name);
    /* Nothing of the thread's is in use from here on, so hooks and signal handlers may log. */
    paramlog_cursor_.busy = false;
    if (wanted) {
        read_and_log(w, w->task, report);
    }
    paramlog_cursor_.busy = true;
}

void paramlog_tensor_task_(struct paramlog_site_ *site, int level, int task,
                           paramlog_cuda_finder_ *find, const struct paramlog_ref_ *refs,
                           const void *const *values)
{
    const struct plg_host_state host = plg_enter_library();
    struct workspace *w = host.was_busy ? NULL : plg_borrow(&spare_workspaces, sizeof *w);
    if (!w) {
        plg_drop_line();
        plg_leave_library(host);
        return;
    }
    w->find_in_cuda = find;
    w->call.site = site;
    w->call.level = level;
    memcpy(w->call.refs, refs, site->count * sizeof *refs);
    for (unsigned i = 0; i < site->count; i++) {
        w->call.values[i] = (const char *)values[refs->framed ? 0 : i] + refs[i].offset;
        w->call.refs[i].framed = 0;
    }
    plg_prepare_reports(&w->call);
    struct paramlog_site_ *outer = plg_begin_tensor_call(site, w->call.refs);
    w->task = task;
    plg_find_tensor(site, refs[0], w->call.values[0], &w->views, use_tensor, w);
    plg_end_tensor_call(outer);
    plg_give_back(&spare_workspaces, w, sizeof *w);
    plg_leave_library(host);
}

void paramlog_values_(struct paramlog_site_ *site, int level, int task,
                      const struct paramlog_ref_ *refs, const void *const *values)
{
    paramlog_tensor_task_(site, level, task, NULL, refs, values);
}
