/* A Windows program that logs, for behaviour.py: `host SCENARIO [ARGUMENT]...`. */
#include <windows.h>

#include <errno.h>
#include <paramlog/values.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 2000, THREADS = 3 };

static const char *argument;
static char **arguments; /* that one and the rest, up to a NULL */
static int *volatile nowhere;
static volatile LONG threads_to_come;

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "host: %s\n", what);
        exit(99);
    }
}

static HANDLE start(LPTHREAD_START_ROUTINE body)
{
    HANDLE thread = CreateThread(NULL, 0, body, NULL, 0, NULL);
    require(thread != NULL, "no thread");
    return thread;
}

static void run_in_thread(LPTHREAD_START_ROUTINE body)
{
    HANDLE thread = start(body);
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static DWORD WINAPI log_for_ever(void *unused)
{
    (void)unused;
    for (int other = 0; !nowhere; other++) {
        PARAMLOG(other);
        if (other == 0) {
            InterlockedDecrement(&threads_to_come);
        }
    }
    return 0;
}

/* Other threads join in only near the end, as taking turns is slow under Wine. */
static void count(void)
{
    for (int n = 0; n < LINES; n++) {
        if (n == LINES - 20) {
            for (LONG left = threads_to_come; left > 0; left--) {
                start(log_for_ever);
            }
            while (threads_to_come) {
                Sleep(1);
            }
        }
        PARAMLOG(n);
    }
}

/* Ways to end */

static void fault(void)
{
    *nowhere = 1;
}

static DWORD WINAPI count_and_fault(void *unused)
{
    (void)unused;
    count();
    fault();
    return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int overflow(int depth)
{
    volatile char room[512] = {(char)depth};
    return nowhere ? 0 : overflow(depth + 1) + room[depth % 512];
}

/* Windows moves a guard page down the stack. Wine 8 starts with it at the very end, where it has no
 * room to raise an exception in any program; from higher up, it moves it as Windows does. */
static void raise_guard_page(void)
{
    ULONG_PTR low, high;
    DWORD before;
    GetCurrentThreadStackLimits(&low, &high);
    VirtualProtect((void *)(low + (256 << 10)), 1, PAGE_READWRITE | PAGE_GUARD, &before);
}

static DWORD WINAPI exit_process(void *unused)
{
    (void)unused;
    ExitProcess(6);
}

static LONG WINAPI terminate_in_filter(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    return TerminateProcess(GetCurrentProcess(), 42);
}

static void exit_in_handler(int number)
{
    (void)number;
    _exit(42);
}

static int is(const char *ending)
{
    return strcmp(argument, ending) == 0;
}

static void end(void)
{
    if (is("fault_in_thread")) {
        run_in_thread(count_and_fault);
    } else if (is("own_filter")) {
        SetUnhandledExceptionFilter(terminate_in_filter);
    } else if (is("own_handler")) {
        signal(SIGSEGV, exit_in_handler);
    }
    count();
    if (is("fault") || is("own_filter") || is("own_handler")) {
        fault();
    } else if (is("abort")) {
        abort();
    } else if (is("overflow")) {
        raise_guard_page();
        overflow(0);
    } else if (is("_exit")) {
        _exit(5);
    } else if (is("ExitProcess")) {
        ExitProcess(6);
    } else if (is("exit_in_thread")) {
        run_in_thread(exit_process);
    } else if (is("TerminateProcess")) {
        TerminateProcess(GetCurrentProcess(), 7);
    } else if (is("wait")) {
        puts("waiting");
        fflush(stdout);
        getchar();
    }
}

static void end_among_threads(void)
{
    threads_to_come = THREADS;
    end();
}

/* What the host must not notice */

static DWORD WINAPI keep_errors(void *unused)
{
    static const float data[] = {1, 2};
    const paramlog_tensor t = {.info = {.rank = 1, .shape = {2}, .dtype = PARAMLOG_F32},
                               .data = data};
    (void)unused;
    for (int n = 0; n < 300; n++) {
        const char *text = "text";
        SetLastError(1234);
        errno = EDOM;
        PARAMLOG(n, text);
        PARAMLOG_PRINTF(PARAMLOG_INFO, "%zu %s", sizeof n, text);
        require(PARAMLOG_CALL(abs, -n) == n, "a call's result changed");
        if (n % 100 == 0) {
            PARAMLOG_DUMP(t);
            paramlog_flush();
        }
        require(GetLastError() == 1234 && errno == EDOM, "the last error changed");
    }
    return 0;
}

static void errors(void)
{
    keep_errors(NULL);
    run_in_thread(keep_errors);
}

static DWORD WINAPI log_in_scope(void *unused)
{
    const int n = 0;
    (void)unused;
    PARAMLOG_SCOPE("step", n);
    return 0;
}

static size_t committed_bytes(void)
{
    size_t total = 0;
    MEMORY_BASIC_INFORMATION region;
    for (const char *at = NULL; VirtualQuery(at, &region, sizeof region);
         at = (const char *)region.BaseAddress + region.RegionSize) {
        total += region.State == MEM_COMMIT ? region.RegionSize : 0;
    }
    return total;
}

static void short_threads(void)
{
    size_t before = 0;
    for (int i = 0; i < 200; i++) {
        before = i == 20 ? committed_bytes() : before;
        run_in_thread(log_in_scope);
        paramlog_flush();
    }
    require(committed_bytes() < before + ((size_t)16 << 20), "ended threads kept their memory");
}

static void bad_pointers(void)
{
    char *pages = VirtualAlloc(NULL, 8192, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    DWORD before;
    memset(pages, 'a', 8192);
    pages[3] = '\0';
    require(VirtualProtect(pages + 4096, 4096, PAGE_READWRITE | PAGE_GUARD, &before), "no guard");
    const char *good = pages, *guarded = pages + 4096, *wild = (const char *)16;
    PARAMLOG(good, guarded, wild);
}

/* Files */

static void dump(void)
{
    static const unsigned char data[] = {'\n', '\r', '\n', 0x1a, 0, 255};
    paramlog_tensor t = {.info = {.rank = 2, .shape = {2, 3}, .dtype = PARAMLOG_U8}, .data = data};
    while ((t.name = *arguments++)) {
        PARAMLOG_DUMP(t);
    }
}

static void output_set_in_utf8(void)
{
    require(paramlog_set("output", "\xff.log") == -EILSEQ, "a path that is not UTF-8 was taken");
    require(paramlog_set("output", "no/such.log") == -ENOENT, "a missing folder was taken");
    require(paramlog_set("output", "模型😀.log") == 0, "a path in UTF-8 was refused");
    count();
}

static void plug_in(void)
{
    for (int round = 0; round < 2; round++) {
        HMODULE module = LoadLibraryA(argument);
        require(module != NULL, "no plug-in");
        ((void (*)(void))GetProcAddress(module, "work"))();
        FreeLibrary(module);
    }
}

#line 1 "C:\\ops\\cpu/conv.c"
static void place(void)
{
    PARAMLOG();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"bad_pointers", bad_pointers},
                     {"dump", dump},
                     {"end", end},
                     {"end_among_threads", end_among_threads},
                     {"errors", errors},
                     {"output_set_in_utf8", output_set_in_utf8},
                     {"place", place},
                     {"plug_in", plug_in},
                     {"short_threads", short_threads}};
    arguments = argv + 2;
    argument = argc > 2 ? argv[2] : "";
    for (size_t i = 0; argc > 1 && i < ARRAYSIZE(scenarios); i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 98;
}
