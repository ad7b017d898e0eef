/* Two threads whose ids differ only above 32 bits take turns to log. The linker puts the function
 * below in place of the back end's. */
#include <paramlog.h>

#include <pthread.h>
#include <stdint.h>

static _Thread_local uint64_t own_id = 0x7000000100000001;

uint64_t __wrap_plg_os_thread_id(void); /* NOLINT */
uint64_t __wrap_plg_os_thread_id(void)  /* NOLINT */
{
    return own_id;
}

static void *log_as_another(void *unused)
{
    own_id += (uint64_t)1 << 32;
    PARAMLOG(own_id);
    return unused;
}

int main(void)
{
    pthread_t other;
    PARAMLOG(own_id);
    if (pthread_create(&other, NULL, log_as_another, NULL) != 0 || pthread_join(other, NULL) != 0) {
        return 1;
    }
    PARAMLOG(own_id);
    return 0;
}
