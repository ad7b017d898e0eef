/* Exceptions that no one handles, and abort. A request to end, such as Ctrl-C, needs no handler:
 * it leads to ExitProcess, which process.c sees. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/win32.h"

#include <signal.h>
#include <stdlib.h>

/* How long a thread whose stack has overflowed waits for the one that stands in for it. */
#define STAND_IN_MS 30000
#define ROOM_AFTER_OVERFLOW (32 << 10)

/* Relaxed: both are stored before they can be needed, or else are found NULL. */
static _Atomic(void (*)(enum plg_os_fate)) crash_hook; /* NULL while crashes are not caught */
static _Atomic(LPTOP_LEVEL_EXCEPTION_FILTER) earlier_filter;
/* Whether our filter is the system's, or one that a later filter may call. Relaxed. */
static atomic_bool filter_is_chained;

static void tell_library(enum plg_os_fate fate)
{
    void (*hook)(enum plg_os_fate) = atomic_load_explicit(&crash_hook, memory_order_relaxed);
    if (hook) {
        hook(fate);
    }
}

static DWORD WINAPI stand_in(void *unused)
{
    (void)unused;
    tell_library(PLG_OS_CRASHES);
    return 0;
}

/* An overflow leaves too little stack to write lines, but enough to start a thread. */
static void tell_from_another_thread(void)
{
    HANDLE thread = CreateThread(NULL, 0, stand_in, NULL, 0, NULL);
    if (thread) {
        WaitForSingleObject(thread, STAND_IN_MS);
        CloseHandle(thread);
    }
}

/* Every C library installs a filter, so there is nearly always an earlier one. It may mend the
 * fault, or never return; so lines are written before it, and the verdict is given after it. */
static LONG WINAPI on_unhandled_exception(EXCEPTION_POINTERS *exception)
{
    const LPTOP_LEVEL_EXCEPTION_FILTER earlier =
        atomic_load_explicit(&earlier_filter, memory_order_relaxed);
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW) {
        tell_from_another_thread();
        return earlier ? earlier(exception) : EXCEPTION_CONTINUE_SEARCH;
    }
    tell_library(PLG_OS_GOES_ON);
    const LONG verdict = earlier ? earlier(exception) : EXCEPTION_CONTINUE_SEARCH;
    if (verdict != EXCEPTION_CONTINUE_EXECUTION) {
        tell_library(PLG_OS_CRASHES);
    }
    return verdict;
}

/* The C library has put the default back by now. A plain `raise` would go on once this returns, so
 * the process is ended here. The UCRT's abort asks for a crash dump after its signal, which a
 * second `raise` would cut off. The older library's abort does all its work before the signal. */
static void on_abort(int number)
{
    tell_library(PLG_OS_CRASHES);
#ifdef _UCRT
    (void)number;
    abort();
#else
    raise(number);
#endif
}

/* A handler or filter can be read only by replacing it. */
static void replace_abort_handler(void (*from)(int), void (*to)(int))
{
    void (*found)(int) = signal(SIGABRT, to);
    if (found != from) {
        signal(SIGABRT, found);
    }
}

static bool is_filter_ours(LPTOP_LEVEL_EXCEPTION_FILTER if_ours)
{
    const LPTOP_LEVEL_EXCEPTION_FILTER found = SetUnhandledExceptionFilter(if_ours);
    if (found != on_unhandled_exception) {
        SetUnhandledExceptionFilter(found);
    }
    return found == on_unhandled_exception;
}

/* The filter goes into the chain once: above a filter that calls it, it would make a loop. */
void plg_os_catch_crashes(void (*handler)(enum plg_os_fate fate))
{
    atomic_store_explicit(&crash_hook, handler, memory_order_relaxed);
    if (!atomic_exchange_explicit(&filter_is_chained, true, memory_order_relaxed)) {
        atomic_store_explicit(&earlier_filter, SetUnhandledExceptionFilter(on_unhandled_exception),
                              memory_order_relaxed);
    }
    replace_abort_handler(SIG_DFL, on_abort);
}

void plg_os_stop_catching_crashes(void)
{
    if (!atomic_exchange_explicit(&crash_hook, NULL, memory_order_relaxed)) {
        return;
    }
    if (is_filter_ours(atomic_load_explicit(&earlier_filter, memory_order_relaxed))) {
        atomic_store_explicit(&filter_is_chained, false, memory_order_relaxed);
    }
    replace_abort_handler(on_abort, SIG_DFL);
}

/* A filter runs on the thread's own stack, so the end of that is set aside, if it can be spared. */
bool plg_os_lend_crash_stack(void *stack)
{
    ULONG_PTR low, high;
    ULONG room = ROOM_AFTER_OVERFLOW;
    (void)stack;
    GetCurrentThreadStackLimits(&low, &high);
    if (high - low >= 16 * ROOM_AFTER_OVERFLOW) {
        SetThreadStackGuarantee(&room);
    }
    return false;
}

void plg_os_take_back_crash_stack(const void *stack)
{
    (void)stack;
}

/* No signal interrupts a thread here, and no write raises one. */
void plg_os_block_signals(struct plg_os_blocked *blocked)
{
    blocked->nothing = 0;
}

void plg_os_block_all_but_faults(struct plg_os_blocked *blocked)
{
    blocked->nothing = 0;
}

bool plg_os_is_on_signal_stack(void)
{
    return false;
}

void plg_os_unblock_signals(const struct plg_os_blocked *blocked)
{
    (void)blocked;
}

void plg_os_forget_admission(struct plg_os_blocked *blocked)
{
    (void)blocked;
}

void plg_os_admit_signals(const struct plg_os_blocked *blocked, enum plg_os_admitted admitted)
{
    (void)blocked;
    (void)admitted;
}
#endif
