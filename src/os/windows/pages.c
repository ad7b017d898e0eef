/* Memory straight from the system, and what it knows of the host's. These are called outside
 * plg_os_hold_cancellation too, so they keep the thread's last error themselves. */
#include "os/os.h"

#if PLG_OS_WINDOWS
#include "os/windows/win32.h"

#include <psapi.h>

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
#endif
