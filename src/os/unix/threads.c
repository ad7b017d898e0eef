/* The writer's thread, and what the library asks of the host's threads. */
#include "os/os.h"

#if PLG_OS_UNIX
#include "os/unix/signals.h"
#include "os/unix/variant.h"

#include <pthread.h>

#ifdef __ANDROID__ /* it cannot cancel a thread */
int plg_os_hold_cancellation(void)
{
    return 0;
}

void plg_os_resume_cancellation(int before)
{
    (void)before;
}
#else
int plg_os_hold_cancellation(void)
{
    int before = PTHREAD_CANCEL_ENABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    return before;
}

void plg_os_resume_cancellation(int before)
{
    int held;
    pthread_setcancelstate(before, &held);
}
#endif

static pthread_t writer_thread;
static void (*writer_body)(void);

static void *enter_writer(void *crash_stack)
{
    plg_name_thread("paramlog");
    plg_set_signal_stack(crash_stack);
    writer_body();
    plg_os_take_back_crash_stack(crash_stack);
    return NULL;
}

/* A new thread inherits its signal mask. The fatal signals stay as they are for the caller:
 * blocked, a fault in a callback would end the process before any handler could run. */
int plg_os_start_writer(void (*body)(void), void *crash_stack)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (int i = 0; i < PLG_FATAL_SIGNALS; i++) {
        sigdelset(&blocked, plg_fatal_signals[i]);
    }
    writer_body = body;
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int error = pthread_create(&writer_thread, NULL, enter_writer, crash_stack);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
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
#endif
