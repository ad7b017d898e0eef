#include "runtime/thread.h"

#include "os/os.h"
#include "runtime/writer_flags.h"

#include <errno.h>

_Thread_local struct plg_thread plg_thread;
_Thread_local struct paramlog_cursor_ paramlog_cursor_ = {.state = &plg_writer_flags};

struct plg_host_state plg_enter_library(void)
{
    struct plg_host_state host = {.error = errno, .was_busy = paramlog_cursor_.busy};
    paramlog_cursor_.busy = true;
    host.cancellation = plg_os_hold_cancellation();
    return host;
}

void plg_keep_thread_state(void)
{
    _Static_assert(sizeof plg_thread <= PLG_OS_THREAD_STATE_MAX, "the copy has to fit");
    if (plg_thread.producer && !plg_thread.end_unwatched) {
        plg_os_keep_thread_state(&plg_thread, sizeof plg_thread);
    }
}

void plg_leave_library(struct plg_host_state host)
{
    plg_os_resume_cancellation(host.cancellation);
    paramlog_cursor_.busy = host.was_busy;
    errno = host.error;
}
