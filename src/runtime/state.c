#include "runtime/state.h"

#include "os/os.h"

#include <errno.h>

struct plg_lock plg_registry_lock;
struct plg_settings plg_settings;

/* paramlog_to_string can run before the settings are read. */
atomic_bool plg_checks_pointers = PLG_OS_HAS_READ_CHECK;

uint32_t plg_writer_flags = PLG_FIRST_STATE | PLG_SYNC | PLG_NO_WRITER;

_Thread_local struct plg_thread plg_thread;
_Thread_local struct paramlog_cursor_ paramlog_cursor_ = {.state = &plg_writer_flags};

__attribute__((noinline)) uintptr_t plg_stack_position(void)
{
    __asm__ volatile(""); /* or the compiler may take two calls for one */
    return (uintptr_t)__builtin_frame_address(0);
}

static inline struct plg_host_state save_host_state(uintptr_t was_busy)
{
    struct plg_thread *self = &plg_thread;
    struct plg_host_state host = {
        .error = errno, .was_holding_cancellation = self->holds_cancellation, .was_busy = was_busy};
    if (host.was_holding_cancellation) {
        plg_os_hold_cancellation(&host.cancellation);
        return host;
    }
    /* In this order, a jump at any point leaves a note of what it has to undo. */
    self->host_cancellation = PLG_NOT_YET_HELD;
    atomic_signal_fence(memory_order_seq_cst);
    self->holds_cancellation = true;
    plg_os_hold_cancellation(&self->host_cancellation);
    host.cancellation = self->host_cancellation;
    return host;
}

struct plg_host_state plg_save_host_state(void)
{
    return save_host_state(paramlog_cursor_.busy);
}

struct plg_host_state plg_enter_library(void)
{
    const uintptr_t busy = paramlog_cursor_.busy;
    paramlog_cursor_.busy =
        busy ? busy & ~PARAMLOG_READING_ : (uintptr_t)__builtin_frame_address(0);
    return save_host_state(busy);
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
    plg_thread.holds_cancellation = host.was_holding_cancellation;
    paramlog_cursor_.busy = host.was_busy;
    errno = host.error;
}
