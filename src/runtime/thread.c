#include "runtime/thread.h"

#include "os/os.h"

#include <errno.h>

_Thread_local struct plg_thread plg_thread;

struct plg_host_state plg_enter_library(void)
{
    struct plg_host_state host = {.error = errno, .was_busy = plg_thread.busy};
    plg_thread.busy = true;
    host.cancellation = plg_os_hold_cancellation();
    return host;
}

void plg_leave_library(struct plg_host_state host)
{
    plg_os_resume_cancellation(host.cancellation);
    plg_thread.busy = host.was_busy;
    errno = host.error;
}
