/* Waiting, the writer's thread, and what the library asks of the host's threads. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/win32.h"

/* With libtool's DLL_EXPORT, this header would ask for winpthreads' DLL, in our archive too. */
#pragma push_macro("DLL_EXPORT")
#undef DLL_EXPORT
#include <pthread.h>
#pragma pop_macro("DLL_EXPORT")

#include <stdlib.h>
#include <string.h>
#include <winternl.h>

#define WRITER_STACK_SIZE ((size_t)8 << 20) /* reserved, for the host's callback */

void plg_os_sleep_on(atomic_uint *word, unsigned value, long microseconds)
{
    if (!plg_notice_killed_threads()) {
        WaitOnAddress((void *)(uintptr_t)word, &value, sizeof value,
                      (DWORD)((microseconds + 999) / 1000));
    }
}

void plg_os_wake(atomic_uint *word)
{
    WakeByAddressSingle((void *)(uintptr_t)word);
}

uint64_t plg_os_thread_id(void)
{
    return GetCurrentThreadId();
}

bool plg_os_are_on_own_stack(uintptr_t low, uintptr_t high)
{
    ULONG_PTR bottom, top;
    GetCurrentThreadStackLimits(&bottom, &top);
    return low >= bottom && high < top;
}

/* No call that the library makes can be cancelled. What it does have to keep for the thread is the
 * last error, as a host may log between a call that failed and GetLastError. */
void plg_os_hold_cancellation(int *before)
{
    *before = (int)GetLastError();
}

void plg_os_resume_cancellation(int before)
{
    SetLastError((DWORD)before);
}

static void (*writer_body)(void);
static DWORD writer_id;
/* Release as the writer ends pairs with acquire in plg_os_join_writer. */
static atomic_uint writer_runs;

static DWORD WINAPI enter_writer(void *unused)
{
    (void)unused;
    writer_body();
    atomic_store_explicit(&writer_runs, false, memory_order_release);
    plg_os_wake(&writer_runs);
    return 0;
}

int plg_os_start_writer(void (*body)(void), void *crash_stack, const struct plg_os_blocked *blocked)
{
    (void)crash_stack;
    (void)blocked;
    writer_body = body;
    atomic_store_explicit(&writer_runs, true, memory_order_relaxed);
    HANDLE thread = CreateThread(NULL, WRITER_STACK_SIZE, enter_writer, NULL,
                                 STACK_SIZE_PARAM_IS_A_RESERVATION, &writer_id);
    if (!thread) {
        return plg_last_error();
    }
    CloseHandle(thread);
    return 0;
}

/* It waits only for the body. The thread's very end needs the loader's lock, which the caller may
 * hold. */
void plg_os_join_writer(void)
{
    while (writer_id != GetCurrentThreadId() && !plg_notice_killed_threads() &&
           atomic_load_explicit(&writer_runs, memory_order_acquire)) {
        plg_os_sleep_on(&writer_runs, true, 50000);
    }
}

/* Nothing interrupts a thread here. But DllMain and a DLL's constructors are like a handler in that
 * no new thread can run until they return, as they hold the loader's lock. */
bool plg_os_may_be_in_handler(void)
{
    enum { LOADER_LOCK_AT = sizeof(void *) == 8 ? 0x110 : 0xa0 }; /* in the process's block */
    const volatile CRITICAL_SECTION *lock;
    PROCESS_BASIC_INFORMATION process;
    if (NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &process,
                                  sizeof process, NULL) != 0) {
        return true;
    }
    memcpy(&lock, (const char *)process.PebBaseAddress + LOADER_LOCK_AT, sizeof(void *));
    return lock && (uintptr_t)lock->OwningThread == GetCurrentThreadId();
}

/* GCC's thread-local variables belong to a key of winpthreads, which frees them as a thread ends,
 * and perhaps before it comes to our key. So our key holds a copy of what `on_end` needs. */
static pthread_key_t end_key;
static void (*thread_end_hook)(void);
/* Release in plg_os_start_watching_threads pairs with the acquires below, and publishes the key. */
static atomic_bool has_end_key;
static _Thread_local const void *state_at_end;

static void run_thread_end_hook(void *state)
{
    state_at_end = state;
    thread_end_hook();
    state_at_end = NULL;
    free(state);
}

void plg_os_start_watching_threads(void (*on_end)(void))
{
    thread_end_hook = on_end;
    atomic_store_explicit(&has_end_key, pthread_key_create(&end_key, run_thread_end_hook) == 0,
                          memory_order_release);
}

static void *kept_state(void)
{
    return atomic_load_explicit(&has_end_key, memory_order_acquire) ? pthread_getspecific(end_key)
                                                                    : NULL;
}

/* A thread that has a copy already has lost its variables, so it is in the midst of ending. */
bool plg_os_watch_this_thread(void)
{
    if (!atomic_load_explicit(&has_end_key, memory_order_acquire) || kept_state()) {
        return false;
    }
    void *state = calloc(1, PLG_OS_THREAD_STATE_MAX);
    if (state && pthread_setspecific(end_key, state) != 0) {
        free(state);
        return false;
    }
    return state != NULL;
}

/* The key can stay, since the module does. */
void plg_os_stop_watching_threads(void) {}

void plg_os_keep_thread_state(const void *state, size_t size)
{
    void *kept = kept_state();
    if (kept) {
        memcpy(kept, state, size);
    }
}

void plg_os_recall_thread_state(void *state, size_t size)
{
    memcpy(state, state_at_end, size);
}
#endif
