/* The process: its end, its names and environment, its memory and clocks. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/win32.h"

#include <psapi.h>
#include <string.h>
#include <wchar.h>

/* Its end and its names */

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

/* The environment in UTF-8. The C library's own copy is in a code page, which loses characters. */

/* The environment as it was at some time. Callers hold on to its strings, so it is never freed. */
struct environment_copy {
    size_t length;
    const wchar_t *original; /* NAME=VALUE strings, one after the other, up to an empty one */
    const char *entries[];
};

static struct environment_copy *copy_environment(const wchar_t *block, size_t length, size_t count)
{
    const size_t list_size = (count + 1) * sizeof(char *), text_size = 3 * length;
    struct environment_copy *copy =
        plg_os_map(sizeof *copy + list_size + length * sizeof *block + text_size);
    if (!copy) {
        return NULL;
    }
    wchar_t *original = memcpy(copy->entries + count + 1, block, length * sizeof *block);
    char *text = (char *)(original + length);
    copy->length = length;
    copy->original = original;
    for (size_t i = 0; i < count; i++, block += wcslen(block) + 1) {
        plg_to_utf8(text, 3 * (wcslen(block) + 1), block);
        copy->entries[i] = text;
        text += strlen(text) + 1;
    }
    return copy;
}

/* Release and acquire publish a copy. A new one is made only if the environment has changed. */
const char *const *plg_os_environment(void)
{
    static const char *const none[] = {NULL};
    static _Atomic(struct environment_copy *) latest;
    wchar_t *block = GetEnvironmentStringsW();
    if (!block) {
        return none;
    }
    size_t length = 0, count = 0;
    for (; block[length]; count++) {
        length += wcslen(block + length) + 1;
    }
    struct environment_copy *copy = atomic_load_explicit(&latest, memory_order_acquire);
    if (!copy || copy->length != length || wmemcmp(copy->original, block, length) != 0) {
        copy = copy_environment(block, length, count);
        atomic_store_explicit(&latest, copy, memory_order_release);
    }
    FreeEnvironmentStringsW(block);
    return copy ? copy->entries : none;
}

/* The case of a name does not count. */
const char *plg_os_variable(const char *name)
{
    const size_t length = strlen(name);
    for (const char *const *entry = plg_os_environment(); *entry; entry++) {
        if (_strnicmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return NULL;
}

/* Memory straight from the system, and what it knows of the host's. These are called outside
 * plg_os_hold_cancellation too, so they keep the thread's last error themselves. */

void *plg_os_map(size_t size)
{
    const DWORD saved = GetLastError();
    void *memory = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    SetLastError(saved);
    return memory;
}

void plg_os_unmap(void *memory, size_t size)
{
    (void)size;
    VirtualFree(memory, 0, MEM_RELEASE);
}

/* VirtualQuery walks on to the end of the region, which is slow in a large tensor. So a page that
 * is in memory is asked about by itself. */
static DWORD protection_of(const void *address)
{
    PSAPI_WORKING_SET_EX_INFORMATION page = {.VirtualAddress = (void *)(uintptr_t)address};
    MEMORY_BASIC_INFORMATION region;
    if (QueryWorkingSetEx(GetCurrentProcess(), &page, sizeof page) &&
        page.VirtualAttributes.Valid) {
        return page.VirtualAttributes.Win32Protection;
    }
    return VirtualQuery(address, &region, sizeof region) && region.State == MEM_COMMIT
               ? region.Protect
               : PAGE_NOACCESS;
}

bool plg_os_can_read(const void *address)
{
    const DWORD saved = GetLastError();
    const DWORD protection = protection_of(address);
    SetLastError(saved);
    return protection && !(protection & (PAGE_NOACCESS | PAGE_GUARD));
}

/* The pages of a region all have one protection. */
bool plg_os_vouches_for(const void *start, size_t size)
{
    const DWORD saved = GetLastError();
    MEMORY_BASIC_INFORMATION region;
    uintptr_t at = (uintptr_t)start;
    while (at - (uintptr_t)start < size && VirtualQuery((const void *)at, &region, sizeof region) &&
           region.State == MEM_COMMIT && region.Protect &&
           !(region.Protect & (PAGE_NOACCESS | PAGE_GUARD))) {
        at = (uintptr_t)region.BaseAddress + region.RegionSize;
    }
    SetLastError(saved);
    return at - (uintptr_t)start >= size;
}

/* Clocks */

uint64_t plg_os_time_ns(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return plg_ns_since_1970(now);
}

uint64_t plg_os_steady_ns(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)count.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * 1000000000 + ticks % rate * 1000000000 / rate;
}

/* Windows keeps its opinion to itself. */
bool plg_os_trusts_counter(void)
{
    return false;
}
#endif
