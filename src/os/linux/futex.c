/* Sleeping and waking. */
#include "os/os.h"

#if PLG_OS_LINUX
#include <sys/syscall.h>
#include <unistd.h>

/* From the kernel's ABI; not every libc comes with <linux/futex.h>. */
enum { FUTEX_WAIT_IN_PROCESS = 128, FUTEX_WAKE_IN_PROCESS = 129 };

void plg_os_sleep_on(atomic_uint *word, unsigned value, long microseconds)
{
    /* This system call takes two longs, whatever the width of time_t. */
    const long timeout[2] = {microseconds / 1000000, microseconds % 1000000 * 1000};
    syscall(SYS_futex, word, FUTEX_WAIT_IN_PROCESS, value, timeout);
}

void plg_os_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_IN_PROCESS, 1);
}
#endif
