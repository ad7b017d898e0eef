/* The process: its end, and its names. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/process.h"

#include "os/windows/win32.h"

#include <string.h>

NTSYSAPI BOOLEAN NTAPI RtlDllShutdownInProgress(void);

static const struct plg_os_process_hooks *process_hooks;

bool plg_notice_killed_threads(void)
{
    static bool told; /* only the last thread gets to it */
    if (!RtlDllShutdownInProgress()) {
        return false;
    }
    if (process_hooks && !told) {
        told = true;
        process_hooks->threads_killed();
    }
    return true;
}

/* Wine does not tell a program's loader_callback of the end of the process. But, like Windows, it
 * calls this for the last thread, if that has a value in the slot. Relaxed: it publishes nothing.
 */
static _Atomic DWORD fiber_slot = FLS_OUT_OF_INDEXES;

static void NTAPI on_fiber_end(void *unused)
{
    (void)unused;
    plg_notice_killed_threads();
}

static void fill_fiber_slot(void)
{
    const DWORD slot = atomic_load_explicit(&fiber_slot, memory_order_relaxed);
    if (slot != FLS_OUT_OF_INDEXES) {
        FlsSetValue(slot, &process_hooks);
    }
}

static void NTAPI on_loader_event(void *module, DWORD event, void *unused)
{
    (void)module;
    (void)unused;
    if (event == DLL_PROCESS_DETACH) {
        plg_notice_killed_threads();
    } else if (event == DLL_THREAD_ATTACH) {
        fill_fiber_slot();
    }
}

/* The loader calls what is in this section as it would a DllMain, in a program too. So ExitProcess
 * is seen, and with it _exit and Ctrl-C. */
__attribute__((section(".CRT$XLB"), used)) static const PIMAGE_TLS_CALLBACK loader_callback =
    on_loader_event;

/* A DLL's own atexit handlers and destructors run only after the other threads have been killed.
 * This joins the list of the program, if that uses this C library. */
static void join_exit_handlers(const wchar_t *library, const char *function)
{
    typedef int at_exit(void (*handler)(void));
    HMODULE module = GetModuleHandleW(library);
    at_exit *add = module ? (at_exit *)(void (*)(void))GetProcAddress(module, function) : NULL;
    if (add) {
        add(process_hooks->quick_exit);
    }
}

/* The module that holds the library is never unloaded. FreeLibrary holds the loader's lock, without
 * which the writer could not end. */
void plg_os_watch_process(const struct plg_os_process_hooks *hooks)
{
    HMODULE own = NULL;
    process_hooks = hooks;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       (const wchar_t *)(const void *)&process_hooks, &own);
    if (own && own != GetModuleHandleW(NULL)) {
        join_exit_handlers(L"ucrtbase.dll", "_crt_atexit");
        join_exit_handlers(L"msvcrt.dll", "atexit");
    } else {
        atomic_store_explicit(&fiber_slot, FlsAlloc(on_fiber_end), memory_order_relaxed);
        fill_fiber_slot();
    }
}

uint32_t plg_os_process_id(void)
{
    return GetCurrentProcessId();
}

bool plg_os_is_forked_child(void)
{
    return false;
}

bool plg_os_host_name(char *name, size_t size)
{
    wchar_t wide[256];
    DWORD length = ARRAYSIZE(wide);
    return GetComputerNameExW(ComputerNameDnsHostname, wide, &length) &&
           plg_to_utf8(name, size, wide);
}

bool plg_os_current_directory(char *path, size_t size)
{
    wchar_t wide[PLG_PATH_MAX];
    const DWORD length = GetCurrentDirectoryW(PLG_PATH_MAX, wide);
    return length > 0 && length < PLG_PATH_MAX && plg_to_utf8(path, size, wide);
}

const char *plg_os_error_text(int error)
{
    return strerror(error);
}
#endif
