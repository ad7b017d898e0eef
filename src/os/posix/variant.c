/* What unix/variant.h asks for, and the rest of os.h, with standard calls. */
#include "os/os.h"

#if PLG_OS_POSIX
#include "os/unix/internal.h"
#include "os/unix/variant.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* The process, its threads and signals */

#if defined(__FreeBSD__)
#include <pthread_np.h>
#elif defined(__NetBSD__)
#include <lwp.h>
#elif defined(__linux__)
#include <sys/syscall.h>
#endif

bool plg_os_trusts_counter(void)
{
    return false;
}

/* Nothing tells dlclose from exit, so a copy in a plug-in leaves its memory behind. */
bool plg_can_be_unloaded(void)
{
    return false;
}

/* There is no standard way to tie a thread to a core. */
void plg_note_cores(void) {}

void plg_give_all_cores(pthread_t thread)
{
    (void)thread;
}

/* The standard id is the last resort: a forked child has its parent's, and no debugger shows it. */
uint64_t plg_os_thread_id(void)
{
#if defined(__APPLE__)
    uint64_t id = 0;
    pthread_threadid_np(NULL, &id);
    return id;
#elif defined(__FreeBSD__)
    return (uint64_t)pthread_getthreadid_np();
#elif defined(__NetBSD__)
    return (uint64_t)_lwp_self();
#elif defined(__linux__)
    return (uint64_t)syscall(SYS_gettid);
#else
    return (uintptr_t)pthread_self();
#endif
}

/* There is no standard way to ask that is safe in a handler. */
bool plg_os_are_on_own_stack(uintptr_t low, uintptr_t high)
{
    (void)low;
    (void)high;
    return false;
}

void plg_name_thread(const char *name)
{
#if defined(__APPLE__)
    pthread_setname_np(name);
#elif defined(__FreeBSD__) || defined(__linux__)
    pthread_setname_np(pthread_self(), name);
#else
    (void)name;
#endif
}

/* A core then shows the place of a fault, but not the address that it touched. */
void plg_send_signal_again(int signal, siginfo_t *details)
{
    (void)details;
    raise(signal);
}

/* macOS has no sigtimedwait. */
void plg_discard_signal(int signal, const sigset_t *set)
{
    sigset_t pending;
    int taken;
    if (sigpending(&pending) == 0 && sigismember(&pending, signal) == 1) {
        sigwait(set, &taken);
    }
}

/* Sleeping and waking, by naps. No standard way to wake a thread will do: a condition variable is
 * not safe in a signal handler, macOS has no unnamed semaphores, and the host may close a pipe. */

enum { SHORTEST_LOOK_US = 50, LONGEST_LOOK_US = 10000 };

/* The threads in plg_os_sleep_on. Relaxed: a count that is wrong, as in a forked child, only makes
 * naps longer. */
static atomic_uint sleepers;

/* A nap grows with the time so far, so a short wait ends promptly and a long one is cheap. It grows
 * with the sleepers too, or a crowd of them would starve the thread that they wait for. */
static long next_nap(long slept)
{
    const long crowd = (long)atomic_load_explicit(&sleepers, memory_order_relaxed);
    const long nap = slept / 8 + crowd * SHORTEST_LOOK_US;
    return nap < LONGEST_LOOK_US ? nap : LONGEST_LOOK_US;
}

/* Relaxed: the caller reads the word again. */
void plg_os_sleep_on(atomic_uint *word, unsigned value, long microseconds)
{
    int cancellation;
    plg_os_hold_cancellation(&cancellation);
    const uint64_t start = plg_os_steady_ns();
    atomic_fetch_add_explicit(&sleepers, 1, memory_order_relaxed);
    for (long slept = 0;
         slept < microseconds && atomic_load_explicit(word, memory_order_relaxed) == value;
         slept = (long)((plg_os_steady_ns() - start) / 1000)) {
        const long nap = next_nap(slept), left = microseconds - slept;
        nanosleep(&(const struct timespec){0, (nap < left ? nap : left) * 1000}, NULL);
    }
    atomic_fetch_sub_explicit(&sleepers, 1, memory_order_relaxed);
    plg_os_resume_cancellation(cancellation);
}

/* The caller has changed the word, and the sleeper will see that. */
void plg_os_wake(atomic_uint *word)
{
    (void)word;
}

/* Files */

bool plg_identify_quickly(int file, const char *path, struct plg_os_identity *identity)
{
    (void)file;
    (void)path;
    (void)identity;
    return false;
}

/* There is no standard call for any of the next four. F_GETLK hides the caller's own locks. */

int plg_open_nameless_file(const char *directory)
{
    (void)directory;
    return -1;
}

bool plg_exchange_names(const char *first, const char *second)
{
    (void)first;
    (void)second;
    return false;
}

bool plg_may_be_locked(int file)
{
    (void)file;
    return true;
}

void plg_copy_access_list(int model, int file)
{
    (void)model;
    (void)file;
}

/* macOS has no ppoll, and pselect takes only low descriptors. If poll itself fails, the write will
 * say why. */
bool plg_os_await_room(int file, int milliseconds, const struct plg_os_blocked *blocked)
{
    struct pollfd request = {file, POLLOUT, 0};
    sigset_t ours;
    if (poll(&request, 1, 0) != 0) {
        return true;
    }
    pthread_sigmask(SIG_SETMASK, &blocked->before, &ours);
    const int ready = poll(&request, 1, milliseconds);
    const bool failed = ready < 0 && errno != EINTR;
    pthread_sigmask(SIG_SETMASK, &ours, NULL);
    return ready > 0 || failed;
}

/* This allocates: there is no other way to list a directory that all these systems have. */
void plg_list_and_close(int directory, void (*visit)(void *user, const char *name), void *user)
{
    DIR *names = fdopendir(directory);
    if (!names) {
        close(directory);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(names));) {
        visit(user, entry->d_name);
    }
    closedir(names);
}

/* macOS and OpenBSD have no posix_fallocate, and ZFS refuses it. */
int plg_reserve_room(int file, size_t size)
{
    (void)file;
    (void)size;
    return EOPNOTSUPP;
}

/* On macOS and the BSDs a file's lock ends with its last descriptor, mapped or not. So each mapping
 * keeps a descriptor, and a forked child gives up both. */

/* Files are mapped by one thread at a time, under a lock that is also held across a fork. */
static struct tied_lock {
    void *memory;
    size_t size;
    int descriptor;
    struct plg_os_identity file;
    struct tied_lock *next;
} * tied_locks;

int plg_tie_lock_to_mapping(int file, void *memory, size_t size)
{
    struct tied_lock *tie = plg_os_map(sizeof *tie);
    const int descriptor = tie ? plg_move_descriptor_up(fcntl(file, F_DUPFD_CLOEXEC, 0)) : -1;
    if (descriptor < 0) {
        const int error = errno;
        if (tie) {
            plg_os_unmap(tie, sizeof *tie);
        }
        return error;
    }
    *tie = (struct tied_lock){memory, size, descriptor, plg_os_identify(descriptor), tied_locks};
    tied_locks = tie;
    return 0;
}

/* The host may have closed the descriptor, and have a file of its own under that number. */
void plg_untie_lock(const void *memory)
{
    for (struct tied_lock **link = &tied_locks; *link; link = &(*link)->next) {
        struct tied_lock *tie = *link;
        if (tie->memory == memory) {
            if (plg_os_same_file(plg_os_identify(tie->descriptor), tie->file)) {
                close(tie->descriptor);
            }
            *link = tie->next;
            plg_os_unmap(tie, sizeof *tie);
            return;
        }
    }
}

static void drop_mappings_in_child(void)
{
    const int saved = errno;
    while (tied_locks) {
        plg_os_unmap_file(tied_locks->memory, tied_locks->size);
    }
    errno = saved;
}

/* This handler comes after the library's own, which has then let go of the mappings. */
void plg_variant_watch_process(const struct plg_os_process_hooks *hooks)
{
    (void)hooks;
    pthread_atfork(NULL, NULL, drop_mappings_in_child);
}

/* Memory */

bool plg_os_can_read(const void *address)
{
    return plg_probe_with_pipe(address);
}

bool plg_os_vouches_for(const void *start, size_t size)
{
    (void)start;
    (void)size;
    return false;
}
#endif
