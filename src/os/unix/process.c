/* The process: its hooks, names and environment, its memory and clocks, and its threads. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/internal.h"
#include "os/unix/variant.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Hooks, names and the environment */

#if defined(__linux__)
#include <sys/auxv.h>
#elif defined(__APPLE__)
#include <crt_externs.h>
#else
extern __attribute__((visibility("default"))) char **environ;
#endif

void plg_os_watch_process(const struct plg_os_process_hooks *hooks)
{
    plg_note_streams();
    plg_note_cores();
    pthread_atfork(hooks->before_fork, hooks->after_fork_in_parent, hooks->after_fork_in_child);
#if !defined(__APPLE__) && !defined(__OpenBSD__) /* macOS has it only from version 15 */
    at_quick_exit(hooks->quick_exit);
#endif
    plg_variant_watch_process(hooks);
}

uint32_t plg_os_process_id(void)
{
    return (uint32_t)getpid();
}

static bool has_raised_privileges(void)
{
#ifdef __linux__
    return getauxval(AT_SECURE);
#else
    return issetugid();
#endif
}

const char *const *plg_os_environment(void)
{
    static const char *const none[] = {NULL};
#ifdef __APPLE__
    char **const entries = *_NSGetEnviron();
#else
    char **const entries = environ;
#endif
    return has_raised_privileges() || !entries ? none : (const char *const *)entries;
}

const char *plg_os_variable(const char *name)
{
    return has_raised_privileges() ? NULL : getenv(name);
}

bool plg_os_host_name(char *name, size_t size)
{
    return gethostname(name, size) == 0 && memchr(name, '\0', size);
}

bool plg_os_current_directory(char *path, size_t size)
{
    return getcwd(path, size) != NULL;
}

const char *plg_os_error_text(int error)
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 32)
    /* glibc's strerror takes a lock to translate. */
    const char *text = strerrordesc_np(error);
    return text ? text : "unknown error";
#else
    return strerror(error);
#endif
}

/* Memory */

void *plg_os_map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void plg_os_unmap(void *memory, size_t size)
{
    munmap(memory, size);
}

static bool open_pipe(int ends[2])
{
#ifdef __APPLE__
    return pipe(ends) == 0;
#else
    return pipe2(ends, O_CLOEXEC) == 0;
#endif
}

/* The pipe is a new one each time, since the host may close any descriptor that the library keeps.
 */
bool plg_probe_with_pipe(const void *address)
{
    int cancellation;
    plg_os_hold_cancellation(&cancellation);
    bool readable = true;
    int ends[2];
    if (open_pipe(ends)) {
        readable = write(ends[1], address, 1) == 1 || errno != EFAULT;
        close(ends[0]);
        close(ends[1]);
    }
    plg_os_resume_cancellation(cancellation);
    return readable;
}

/* Clocks */

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time = {0, 0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t plg_os_time_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

uint64_t plg_os_steady_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* The writer's thread, and what the library asks of the host's threads. */

#ifdef __ANDROID__ /* it cannot cancel a thread */
void plg_os_hold_cancellation(int *before)
{
    *before = 0;
}

void plg_os_resume_cancellation(int before)
{
    (void)before;
}
#else
void plg_os_hold_cancellation(int *before)
{
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, before);
}

void plg_os_resume_cancellation(int before)
{
    int held;
    pthread_setcancelstate(before, &held);
}
#endif

static pthread_t writer_thread;
static void (*writer_body)(void);
static sigset_t mask_of_starter;

/* The thread starts with all signals blocked. The fatal ones become as they were for its starter:
 * blocked, a fault in a callback would end the process before any handler could run. */
static void *enter_writer(void *crash_stack)
{
    sigset_t fatal;
    sigemptyset(&fatal);
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        if (!sigismember(&mask_of_starter, plg_fatal_signals[i])) {
            sigaddset(&fatal, plg_fatal_signals[i]);
        }
    }
    pthread_sigmask(SIG_UNBLOCK, &fatal, NULL);
    plg_name_thread("paramlog");
    plg_set_signal_stack(crash_stack);
    writer_body();
    plg_os_take_back_crash_stack(crash_stack);
    return NULL;
}

/* The writer would never run beside a busy real-time thread whose core it shares. It is the caller
 * that changes this, since the writer might not get the chance. */
static void let_writer_run(void)
{
    const struct sched_param ordinary = {
        .sched_priority =
            (sched_get_priority_min(SCHED_OTHER) + sched_get_priority_max(SCHED_OTHER)) / 2};
    pthread_setschedparam(writer_thread, SCHED_OTHER, &ordinary);
    plg_give_all_cores(writer_thread);
}

int plg_os_start_writer(void (*body)(void), void *crash_stack, const struct plg_os_blocked *blocked)
{
    writer_body = body;
    mask_of_starter = blocked->before;
    const int error = pthread_create(&writer_thread, NULL, enter_writer, crash_stack);
    if (!error) {
        let_writer_run();
    }
    return error;
}

void plg_os_join_writer(void)
{
    if (!pthread_equal(writer_thread, pthread_self())) {
        pthread_join(writer_thread, NULL);
    }
}

static pthread_key_t end_key;
static void (*thread_end_hook)(void);
/* Release in plg_os_start_watching_threads pairs with the acquires below, and publishes the key. */
static atomic_bool has_end_key;

static void run_thread_end_hook(void *unused)
{
    (void)unused;
    thread_end_hook();
}

void plg_os_start_watching_threads(void (*on_end)(void))
{
    thread_end_hook = on_end;
    atomic_store_explicit(&has_end_key, pthread_key_create(&end_key, run_thread_end_hook) == 0,
                          memory_order_release);
}

#ifdef __APPLE__
/* By the time that a key's destructor runs, macOS has freed the thread's variables. This is what
 * C++ uses for theirs, and it runs before that. */
extern __attribute__((visibility("default"))) void _tlv_atexit(void (*run)(void *), void *argument);

static bool ask_for_thread_end(void)
{
    _tlv_atexit(run_thread_end_hook, NULL);
    return true;
}
#else
/* A key's destructor runs for a thread whose value is not NULL. */
static bool ask_for_thread_end(void)
{
    return pthread_setspecific(end_key, &end_key) == 0;
}
#endif

bool plg_os_watch_this_thread(void)
{
    return atomic_load_explicit(&has_end_key, memory_order_acquire) && ask_for_thread_end();
}

void plg_os_stop_watching_threads(void)
{
    if (atomic_exchange_explicit(&has_end_key, false, memory_order_acquire)) {
        pthread_key_delete(end_key);
    }
}

/* Tags of open files */

#ifdef F_SETSIG
/* The tag is the signal that the file would send if it were set to, which it never is. No program
 * chooses one of these for that. Copies of the library have different keys, and so different tags;
 * one whose key is too high has none, which is 0. */
static int own_tag(void)
{
    static const int tags[] = {SIGKILL, SIGSTOP, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,
                               SIGSEGV, SIGSYS,  SIGXCPU, SIGXFSZ, SIGTSTP, SIGTTIN, SIGTTOU};
    return atomic_load_explicit(&has_end_key, memory_order_acquire) &&
                   (size_t)end_key < sizeof tags / sizeof *tags
               ? tags[end_key]
               : 0;
}

void plg_os_tag(int file)
{
    fcntl(file, F_SETSIG, own_tag());
}

bool plg_os_is_tagged(int file)
{
    const int tag = own_tag();
    return tag && fcntl(file, F_GETSIG) == tag;
}
#else
void plg_os_tag(int file)
{
    (void)file;
}

bool plg_os_is_tagged(int file)
{
    (void)file;
    return false;
}
#endif
#endif
