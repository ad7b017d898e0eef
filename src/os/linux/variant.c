/* What unix/variant.h asks for, and the rest of os.h, with Linux's own calls. */
#include "os/os.h"

#if PLG_OS_LINUX
#include "os/unix/internal.h"
#include "os/unix/variant.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The process, its threads and signals */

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

static cpu_set_t cores_at_load;

void plg_note_cores(void)
{
    sched_getaffinity(0, sizeof cores_at_load, &cores_at_load);
}

/* The main thread's cores count too, as a thread that is tied to one may have loaded the library.
 */
void plg_give_all_cores(pthread_t thread)
{
    cpu_set_t cores;
    if (sched_getaffinity(getpid(), sizeof cores, &cores) == 0) {
        CPU_OR(&cores, &cores, &cores_at_load);
#ifdef __ANDROID__
        sched_setaffinity(pthread_gettid_np(thread), sizeof cores, &cores);
#else
        pthread_setaffinity_np(thread, sizeof cores, &cores);
#endif
    }
}

uint64_t plg_os_thread_id(void)
{
    return (uint64_t)syscall(SYS_gettid);
}

/* The kernel leaves its random bytes at the top of the main thread's stack, and the C library puts
 * any other thread's descriptor at the top of its own. A stack has a page that cannot be read below
 * it, so what is readable all the way to that top is a part of it. */
bool plg_os_are_on_own_stack(uintptr_t low, uintptr_t high)
{
    enum { DEEPEST = 64 << 20 };
    const uintptr_t top = plg_os_thread_id() == plg_os_process_id() ? getauxval(AT_RANDOM)
                                                                    : (uintptr_t)pthread_self();
    if (high > top || top - low > DEEPEST) {
        return false;
    }
    while (low < top && plg_os_can_read((const void *)low)) {
        low += PLG_PAGE_MIN;
    }
    return low >= top;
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

/* Sleeping and waking */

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

/* Files */

/* From the kernel's ABI, 5.14 and later. */
#define ADVISE_POPULATE_WRITE 23

/* statx can leave the times out. Once they have been read, Linux 6.13 and later store a new one at
 * the next write, which makes that write much slower. A sandbox may refuse statx. */
bool plg_identify_quickly(int file, const char *path, struct plg_os_identity *identity)
{
#ifdef STATX_INO
    struct statx brief;
    if (statx(path ? AT_FDCWD : file, path ? path : "", path ? 0 : AT_EMPTY_PATH,
              STATX_TYPE | STATX_INO | STATX_SIZE, &brief) == 0) {
        *identity = (struct plg_os_identity){true,
                                             S_ISREG(brief.stx_mode),
                                             S_ISCHR(brief.stx_mode),
                                             makedev(brief.stx_dev_major, brief.stx_dev_minor),
                                             brief.stx_ino,
                                             brief.stx_size};
        return true;
    }
#else
    (void)file;
    (void)path;
    (void)identity;
#endif
    return false;
}

int plg_open_nameless_file(const char *directory)
{
    return open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
}

bool plg_exchange_names(const char *first, const char *second)
{
    enum { EXCHANGE = 2 }; /* from the kernel's ABI */
    return syscall(SYS_renameat2, AT_FDCWD, first, AT_FDCWD, second, EXCHANGE) == 0;
}

bool plg_may_be_locked(int file)
{
    struct flock all = {.l_type = F_WRLCK};
    return fcntl(file, F_OFD_GETLK, &all) != 0 || all.l_type != F_UNLCK;
}

void plg_copy_access_list(int model, int file)
{
    static const char name[] = "system.posix_acl_access";
    char list[1024]; /* eight bytes for each user or group */
    const ssize_t size = fgetxattr(model, name, list, sizeof list);
    if (size > 0) {
        fsetxattr(file, name, list, (size_t)size, 0);
    }
}

/* If poll itself fails, the write will say why. */
bool plg_os_await_room(int file, int milliseconds, const struct plg_os_blocked *blocked)
{
    struct pollfd request = {file, POLLOUT, 0};
    const struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    const int ready = ppoll(&request, 1, &timeout, &blocked->before);
    return ready > 0 || (ready < 0 && errno != EINTR);
}

/* It does without opendir, which allocates. */
void plg_list_and_close(int directory, void (*visit)(void *user, const char *name), void *user)
{
    enum { LENGTH_AT = 16, NAME_AT = 19 }; /* in an entry of getdents64 */
    _Alignas(8) char entries[1024];
    long size;
    while ((size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0) {
        uint16_t length;
        for (long at = 0; at < size; at += length) {
            memcpy(&length, entries + at + LENGTH_AT, sizeof length);
            visit(user, entries + at + NAME_AT);
        }
    }
    close(directory);
}

/* Where the file system cannot reserve room, glibc writes zeros instead, but musl does not. */
int plg_reserve_room(int file, size_t size)
{
    int error;
    do {
        error = posix_fallocate(file, 0, (off_t)size);
    } while (error == EINTR);
    return error == ENOSYS ? EOPNOTSUPP : error;
}

/* On Linux the mapping itself keeps the lock. The first advice is so that calls take no page
 * faults. */
int plg_tie_lock_to_mapping(int file, void *memory, size_t size)
{
    (void)file;
    madvise(memory, size, ADVISE_POPULATE_WRITE);
    madvise(memory, size, MADV_DONTFORK);
    return 0;
}

void plg_untie_lock(const void *memory)
{
    (void)memory;
}

/* Asks the kernel whether memory can be read, with no signal handler. */

/* The size of the kernel's signal set, which is less than the C library's. */
#define KERNEL_SIGSET_SIZE (_NSIG / 8)

/* The kernel copies the new mask before it looks at `how`, so this call fails either way and
 * changes nothing. It reads as the program would, a device's mapped memory too, and every sandbox
 * allows it. */
static bool probe_as_signal_mask(const void *address)
{
    const int no_such_how = -1;
    const uintptr_t mask = (uintptr_t)address - (uintptr_t)address % KERNEL_SIGSET_SIZE;
    return mask && (syscall(SYS_rt_sigprocmask, no_such_how, mask, NULL, KERNEL_SIGSET_SIZE) == 0 ||
                    errno != EFAULT);
}

/* Valgrind would report the call above, even for a valid address. It has no opinion on this one,
 * which is slower, and which a sandbox may punish with death. */
static bool probe_as_debugger(const void *address)
{
    char byte;
    const struct iovec to = {&byte, 1}, from = {(void *)(uintptr_t)address, 1};
    return syscall(SYS_process_vm_readv, getpid(), &to, 1L, &from, 1L, 0L) == 1 || errno != EFAULT;
}

typedef bool memory_probe(const void *address);

/* Valgrind preloads a library of its own into each program. An emulator or a sandbox may look at
 * `how` first, and then all memory would pass; so the probe is tried on the first page. */
static memory_probe *choose_probe(void)
{
    const char *preloaded = plg_os_variable("LD_PRELOAD");
    if (preloaded && strstr(preloaded, "/vgpreload_")) {
        return probe_as_debugger;
    }
    return probe_as_signal_mask((const void *)KERNEL_SIGSET_SIZE) ? plg_probe_with_pipe
                                                                  : probe_as_signal_mask;
}

/* Relaxed: all threads choose the same. */
bool plg_os_can_read(const void *address)
{
    static _Atomic(memory_probe *) chosen;
    memory_probe *probe = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (!probe) {
        probe = choose_probe();
        atomic_store_explicit(&chosen, probe, memory_order_relaxed);
    }
    return probe(address);
}
#endif
