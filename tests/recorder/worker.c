/* A threaded program for the recorder's tests and the soak.
 *
 *     worker ACKS THREADS LINES ENDING
 *
 * Each thread logs n = 0, 1, ... (without end if LINES is -1), and after each call stores its count
 * in the mapped file ACKS. Thread 0 logs one line in 64, so that one thread is always quiet. */
#include <fcntl.h>
#include <paramlog.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_THREADS = 1000, FEW_THREADS = 8 };

static int64_t *acknowledged;
static long lines;
static int count;
static pthread_barrier_t all_alive;

static void *work(void *argument)
{
    static const char filler[] = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz";
    const intptr_t thread = (intptr_t)argument;
    for (long n = 0; lines < 0 || n < (thread ? lines : lines / 64 + 1); n++) {
        PARAMLOG(thread, n, PARAMLOG_NAMED("text", filler + n % 52));
        __atomic_store_n(acknowledged + thread, n + 1, __ATOMIC_RELEASE);
        if (lines < 0 && count > FEW_THREADS) {
            usleep(20000); /* or the first would keep the last from starting */
        } else if (lines < 0 && (!thread || n % 256 == 0)) {
            usleep(100);
        }
    }
    pthread_barrier_wait(&all_alive);
    return NULL;
}

struct fatal {
    int unused;
};

static int die_in_mid_record(char *buffer, size_t size, const struct fatal *fatal)
{
    (void)fatal;
    memset(buffer, 'x', size < 100 ? size : 100);
    return raise(SIGKILL);
}

#define PARAMLOG_PRINTER struct fatal, die_in_mid_record
#include <paramlog/describe.h>

/* They are all alive at once, so none finds that another has ended. */
static int run_children(void)
{
    enum { CHILDREN = 70 };
    int64_t *const logged = acknowledged + 1;
    for (int child = 0; child < CHILDREN; child++) {
        if (fork() == 0) {
            PARAMLOG(child);
            __atomic_fetch_add(logged, 1, __ATOMIC_SEQ_CST);
            while (__atomic_load_n(logged, __ATOMIC_SEQ_CST) < CHILDREN) {
                usleep(10000);
            }
            _exit(0);
        }
    }
    int status = 0;
    while (!status && wait(&status) > 0) {
    }
    return status;
}

static int end_by(const char *ending)
{
    const struct fatal fatal = {0};
    int status = 0;
    if (strcmp(ending, "kill") == 0) {
        PARAMLOG(1, fatal);
    } else if (strcmp(ending, "fork") == 0) {
        const pid_t child = fork();
        PARAMLOG(child);
        return child < 0 || (child > 0 && (wait(&status) != child || status != 0));
    } else if (strcmp(ending, "children") == 0) {
        status = run_children();
    } else if (strcmp(ending, "switch") == 0) {
        status = paramlog_set("fields", "phase=2");
        PARAMLOG_MSG(PARAMLOG_INFO, "recorded");
        status |= paramlog_set("output", "text.log") | paramlog_set("mode", "async");
        PARAMLOG_MSG(PARAMLOG_INFO, "written");
    } else if (strcmp(ending, "move") == 0) {
        status = paramlog_set("output", "next.rec");
        PARAMLOG();
    }
    return status != 0;
}

int main(int argc, char **argv)
{
    pthread_t threads[MAX_THREADS];
    const size_t size = MAX_THREADS * sizeof *acknowledged;
    const int fd = argc == 5 ? open(argv[1], O_RDWR | O_CREAT | O_TRUNC, 0666) : -1;
    if (fd < 0 || ftruncate(fd, (off_t)size) != 0) {
        return 2;
    }
    acknowledged = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    count = atoi(argv[2]);
    lines = atol(argv[3]);
    if (acknowledged == MAP_FAILED || count < 1 || count > MAX_THREADS ||
        pthread_barrier_init(&all_alive, NULL, (unsigned)count) != 0) {
        return 2;
    }
    for (intptr_t i = 0; i < count; i++) {
        if (pthread_create(threads + i, NULL, work, (void *)i) != 0) {
            return 2;
        }
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    return end_by(argv[4]);
}
