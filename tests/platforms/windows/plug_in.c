/* A DLL that logs as it is loaded and unloaded, when no new thread can run, and in between. */
#include <windows.h>

#include <paramlog.h>
#include <string.h>

static void count(const char *when)
{
    /* More than a ring holds, so that waiting for a writer that cannot start would hang. The lines
     * are few and long, because each write is slow under Wine. */
    char text[4000] = {0};
    memset(text, 'x', sizeof text - 1);
    for (int n = 0; n < 300; n++) {
        PARAMLOG(text, when, n);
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
