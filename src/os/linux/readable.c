/* Asks the kernel whether memory can be read, with no signal handler. */
#include "os/os.h"

#if PLG_OS_LINUX
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* The size of the kernel's signal set, which is less than the C library's. */
#define KERNEL_SIGSET_SIZE (_NSIG / 8)

/* The kernel copies the new mask before it looks at `how`, so this call fails either way and
 * changes nothing. It reads as the program would, a device's mapped memory too, and every sandbox
 * allows it. */
static bool probe_as_signal_mask(uintptr_t address)
{
    const int no_such_how = -1;
    const uintptr_t mask = address - address % KERNEL_SIGSET_SIZE;
    return mask && (syscall(SYS_rt_sigprocmask, no_such_how, mask, NULL, KERNEL_SIGSET_SIZE) == 0 ||
                    errno != EFAULT);
}

/* Valgrind would report the call above, even for a valid address. It has no opinion on this one,
 * which is slower, and which a sandbox may punish with death. */
static bool probe_as_debugger(uintptr_t address)
{
    char byte;
    const struct iovec to = {&byte, 1}, from = {(void *)address, 1};
    return syscall(SYS_process_vm_readv, getpid(), &to, 1L, &from, 1L, 0L) == 1 || errno != EFAULT;
}

/* Valgrind preloads a library of its own into each program. Relaxed: all threads find the same. */
static bool runs_under_valgrind(void)
{
    enum { UNKNOWN, NO, YES };
    static atomic_int known;
    int answer = atomic_load_explicit(&known, memory_order_relaxed);
    if (answer == UNKNOWN) {
        const char *preloaded = plg_os_variable("LD_PRELOAD");
        answer = preloaded && strstr(preloaded, "/vgpreload_") ? YES : NO;
        atomic_store_explicit(&known, answer, memory_order_relaxed);
    }
    return answer == YES;
}

bool plg_os_can_read(const void *address)
{
    return runs_under_valgrind() ? probe_as_debugger((uintptr_t)address)
                                 : probe_as_signal_mask((uintptr_t)address);
}
#endif
