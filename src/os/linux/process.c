/* What only Linux tells of the process and its threads, and its own calls for signals. */
#include "os/os.h"

#if PLG_OS_LINUX
#include "os/unix/variant.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Among the kernel's flags of a task: PF_FORKNOEXEC. */
#define FORKED_WITHOUT_EXEC 0x40

/* Reads the start of a file of the kernel's into `text`, which is all zeros. */
static void read_kernel_file(const char *path, char *text, size_t size)
{
    size_t got;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        plg_os_read_at(file, 0, text, size - 1, &got);
        close(file);
    }
}

/* The kernel takes a counter off this list if it stops, changes rate or differs between cores. */
bool plg_os_trusts_counter(void)
{
    char names[256] = " ";
    read_kernel_file("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                     names + 1, sizeof names - 1);
    return strstr(names, " tsc ") || strstr(names, " arch_sys_counter ");
}

/* The task's flags are the seventh field after the program's name, which is in brackets. */
bool plg_was_forked_before_load(void)
{
    char text[256] = "";
    read_kernel_file("/proc/self/stat", text, sizeof text);
    const char *field = strrchr(text, ')');
    for (int i = 0; field && i < 7; i++) {
        field = strchr(field + 1, ' ');
    }
    return field && (strtoul(field, NULL, 10) & FORKED_WITHOUT_EXEC);
}

uint64_t plg_os_thread_id(void)
{
    return (uint64_t)syscall(SYS_gettid);
}

void plg_name_thread(const char *name)
{
    prctl(PR_SET_NAME, name);
}

void plg_send_signal_again(int signal, siginfo_t *details)
{
    if (!details ||
        syscall(SYS_rt_tgsigqueueinfo, getpid(), (pid_t)plg_os_thread_id(), signal, details) != 0) {
        raise(signal);
    }
}

void plg_discard_signal(int signal, const sigset_t *set)
{
    const struct timespec now = {0, 0};
    (void)signal;
    sigtimedwait(set, NULL, &now);
}
#endif
