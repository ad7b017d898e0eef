/* The entry point of <paramlog/values.h>. The elements are read without the library's lock, so that
 * other calls can log meanwhile, unless they need the one workspace too. */
#include "os/os.h"

#if PLG_OS_NONE
#include "bare/calls.h"
#include "tensor/task.h"

#include <errno.h>
#include <paramlog/values.h>

static void log_if_wanted(void *context, const paramlog_tensor *tensor, const char *error)
{
    struct plg_task *task = context;
    if (!plg_try_lock_library()) {
        plg_count_drops(1);
        return;
    }
    const char *name = !error && tensor->name ? tensor->name : "";
    const int level = task->call.level < PARAMLOG_ERROR ? task->call.level : PARAMLOG_ERROR;
    const bool wanted = level >= plg_threshold_in_force(task->call.site, name);
    task->grid.settings = plg_bare_settings()->grid;
    plg_unlock_library();
    if (wanted) {
        plg_run_task(task, (struct plg_report){.tensor = tensor, .error = error});
    }
}

void paramlog_tensor_task_(struct paramlog_site_ *site, int level, int task,
                           paramlog_cuda_finder_ *find, const struct paramlog_ref_ *refs,
                           const void *const *values)
{
    static struct plg_task workspace;
    static struct plg_bare_lock lock;
    (void)find;
    if (!plg_bare_try_lock(&lock)) {
        plg_count_drops(1);
        return;
    }
    const int saved = errno;
    plg_start_task(&workspace, site, level, task, refs, values);
    plg_find_tensor(site, refs[0], workspace.call.values[0], &workspace.views, log_if_wanted,
                    &workspace);
    errno = saved;
    plg_bare_unlock(&lock);
    paramlog_flush(); /* counts a call that found the workspace in use after the last line */
}
#endif
