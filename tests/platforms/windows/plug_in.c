/* A DLL that logs as it is loaded and unloaded, when no new thread can run, and in between. */
#include <windows.h>

#include <paramlog.h>

static void count(const char *when)
{
    /* More than a ring holds, so that waiting for a writer that cannot start would hang. */
    for (int n = 0; n < 30000; n++) {
        PARAMLOG(when, n);
    }
}

__declspec(dllexport) void work(void);
void work(void)
{
    count("work");
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD event, void *unused);
BOOL WINAPI DllMain(HINSTANCE module, DWORD event, void *unused)
{
    (void)module, (void)unused;
    if (event == DLL_PROCESS_ATTACH || event == DLL_PROCESS_DETACH) {
        count(event == DLL_PROCESS_ATTACH ? "load" : "unload");
    }
    return TRUE;
}
