/* The entry points that read tensors. The elements are read without the library's lock, so that
 * other calls can log meanwhile, unless they need the one workspace too. */
#include "os/os.h"

#if PLG_OS_NONE
#include "bare/calls.h"
#include "tensor/task.h"

#include <errno.h>
#include <paramlog/values.h>

static struct plg_task workspace;
static struct plg_bare_lock workspace_lock;
static int errno_before_task;

static bool read_bare_if_wanted(struct plg_task *task, struct plg_report *report)
{
    if (!plg_try_lock_library()) {
        /* An exit goes on to its line, which is then written or counted. */
        plg_count_drops(task->call.site->role == PARAMLOG_ROLE_VALUES_);
        return false;
    }
    const char *name = !report->error && report->tensor->name ? report->tensor->name : "";
    const int level = task->call.level < PARAMLOG_ERROR ? task->call.level : PARAMLOG_ERROR;
    const bool wanted = level >= plg_threshold_in_force(task->call.site, name);
    task->grid.settings = plg_bare_settings()->grid;
    plg_unlock_library();
    if (wanted) {
        plg_read_task(task, report);
    }
    return wanted;
}

/* False if the line has to be dropped. */
static bool begin_bare_task(void)
{
    if (!plg_bare_try_lock(&workspace_lock)) {
        plg_count_drops(1);
        return false;
    }
    errno_before_task = errno;
    workspace.read_if_wanted = read_bare_if_wanted;
    workspace.write = paramlog_write_;
    return true;
}

static void end_bare_task(void)
{
    errno = errno_before_task;
    plg_bare_unlock(&workspace_lock);
    paramlog_flush(); /* counts a call that found the workspace in use after the last line */
}

void paramlog_tensor_task_(struct paramlog_site_ *site, int level, int task,
                           paramlog_cuda_finder_ *find, const struct paramlog_ref_ *refs,
                           const void *const *values)
{
    (void)find;
    if (begin_bare_task()) {
        plg_start_task(&workspace, site, level, task, refs, values);
        plg_run_task(&workspace, refs[0]);
        end_bare_task();
    }
}

void paramlog_write_tensors_(struct paramlog_site_ *site, paramlog_cuda_finder_ *find,
                             unsigned outputs, struct paramlog_ref_ *refs, const void **values)
{
    (void)find;
    if (begin_bare_task()) {
        plg_start_exit_task(&workspace, site, outputs, refs);
        plg_run_exit_task(&workspace, outputs, refs, values);
        end_bare_task();
    }
}
#endif
