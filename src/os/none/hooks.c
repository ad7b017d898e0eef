/* The system is the program itself, and its C library. */
#include "os/os.h"

#if PLG_OS_NONE
#include <errno.h>
#include <paramlog.h>
#include <stdio.h>
#if defined(__NEWLIB__) && !defined(__PICOLIBC__)
#include <unistd.h>

/* Newlib's streams would bring in malloc, and an interrupt may not use them. */
static size_t write_stream(int file, const char *bytes, size_t size)
{
    size_t done = 0;
    for (ssize_t more; done < size && (more = write(file, bytes + done, size - done)) > 0;) {
        done += (size_t)more;
    }
    return done;
}
#else
static size_t write_stream(int file, const char *bytes, size_t size)
{
    FILE *stream = file == PLG_OS_STDOUT ? stdout : stderr;
    const size_t done = fwrite(bytes, 1, size, stream);
    return fflush(stream) == 0 ? done : 0;
}
#endif

/* The program need not define them. */
#pragma weak paramlog_clock_ns
#pragma weak paramlog_task_id
#pragma weak paramlog_task_wait

uint64_t plg_os_time_ns(void)
{
    return paramlog_clock_ns ? paramlog_clock_ns() : 0;
}

uint64_t plg_os_thread_id(void)
{
    return paramlog_task_id ? paramlog_task_id() : 1;
}

bool plg_os_let_others_run(void)
{
    const int saved = errno;
    const bool has_waited = paramlog_task_wait && paramlog_task_wait();
    errno = saved;
    return has_waited;
}

int plg_os_write(int file, const void *bytes, size_t size, size_t *written,
                 const struct plg_os_blocked *blocked)
{
    (void)blocked;
    *written = write_stream(file, bytes, size);
    return *written == size ? 0 : EIO;
}
#endif
