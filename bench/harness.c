/* Takes one measurement of one logger, and prints its figures and the number of calls as JSON.
 *
 *     PROGRAM FILE WORKLOAD caller BURSTS PAUSE_NS [KEY VALUE]...
 *     PROGRAM FILE WORKLOAD shared BURSTS PAUSE_NS [KEY VALUE]...
 *     PROGRAM FILE WORKLOAD crowded BURSTS PAUSE_NS [KEY VALUE]...
 *     PROGRAM FILE WORKLOAD throughput BURSTS THREADS [KEY VALUE]...
 *     PROGRAM FILE WORKLOAD first BURSTS THREADS [KEY VALUE]...
 *
 * BURSTS is for each thread. Exit status 77 means that the logger cannot do what is asked. */
#include "contender.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define EXIT_SKIP 77
#define MAX_THREADS 64
#define WARM_UP_NS 60000000
#define NEIGHBOUR_PAUSE_US 2000

static log_function *workload;
static long bursts;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "harness: cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int compare_times(const void *a, const void *b)
{
    const int64_t x = *(const int64_t *)a;
    const int64_t y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static double percentile(int64_t *times, long count, int percent)
{
    qsort(times, (size_t)count, sizeof *times, compare_times);
    const long index = count * percent / 100;
    return (double)times[index];
}

/* The caller has the last processor to itself, and the logger's threads have the others. A thread
 * starts with the processors of the one that starts it. */
static void pin(bool as_caller)
{
    static cpu_set_t allowed;
    require(CPU_COUNT(&allowed) || sched_getaffinity(0, sizeof allowed, &allowed) == 0,
            "list the processors");
    size_t last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &allowed)) {
        last--;
    }
    cpu_set_t chosen = allowed;
    if (as_caller) {
        CPU_ZERO(&chosen);
        CPU_SET(last, &chosen);
    } else if (CPU_COUNT(&allowed) > 1) {
        CPU_CLR(last, &chosen);
    }
    require(sched_setaffinity(0, sizeof chosen, &chosen) == 0, "pin a thread");
}

/* Callgrind counts the instructions of each call of this. */
static __attribute__((noinline)) void log_burst(long number)
{
    const int first = (int)(number % (CALLS / BURST)) * BURST;
    workload(first, first + BURST);
}

/* The pause lets the slowest writer keep up. A first pass, not kept, touches the queue's pages,
 * and lasts until each logger has measured its clock. */
static long measure_caller(long pause_ns)
{
    int64_t *times = calloc((size_t)bursts, sizeof *times);
    require(times, "allocate the samples");
    const long unkept = bursts > WARM_UP_NS / pause_ns ? bursts : WARM_UP_NS / pause_ns;
    pin(true);
    for (long i = 0; i < unkept + bursts; i++) {
        const int64_t start = now_ns();
        log_burst(i);
        const int64_t end = now_ns();
        times[i % bursts] = end - start;
        while (now_ns() < end + pause_ns) {
        }
    }
    printf("\"p50\": %g, ", percentile(times, bursts, 50) / BURST);
    printf("\"p99\": %g, ", percentile(times, bursts, 99) / BURST);
    free(times);
    return (unkept + bursts) * BURST;
}

/* A thread that logs when it is told to, and stays alive so that no other takes over its queue. */
static struct producer {
    pthread_t thread;
    sem_t go, done;
    int64_t first_call_ns;
} producers[MAX_THREADS];

static void *produce(void *argument)
{
    struct producer *self = argument;
    sem_post(&self->done);
    sem_wait(&self->go);
    const int64_t start = now_ns();
    workload(0, 1);
    self->first_call_ns = now_ns() - start;
    for (long i = 0; i < bursts; i++) {
        log_burst(i);
    }
    sem_post(&self->done);
    sem_wait(&self->go);
    return NULL;
}

static void start_producers(long count)
{
    require(count <= MAX_THREADS, "run so many threads");
    for (struct producer *p = producers; p < producers + count; p++) {
        require(sem_init(&p->go, 0, 0) == 0 && sem_init(&p->done, 0, 0) == 0 &&
                    pthread_create(&p->thread, NULL, produce, p) == 0,
                "start a thread");
        sem_wait(&p->done);
    }
}

/* Returns the number of calls that they made. */
static long stop_producers(long count)
{
    for (struct producer *p = producers; p < producers + count; p++) {
        sem_post(&p->go);
        pthread_join(p->thread, NULL);
    }
    return count * (1 + bursts * BURST);
}

/* The caller's cost while another thread, now idle, has logged too. */
static long measure_shared(long pause_ns)
{
    start_producers(1);
    sem_post(&producers[0].go);
    sem_wait(&producers[0].done);
    contender.flush();
    const long calls = measure_caller(pause_ns);
    return calls + stop_producers(1);
}

static atomic_bool caller_is_done;

static void *log_now_and_then(void *calls)
{
    for (; !atomic_load_explicit(&caller_is_done, memory_order_relaxed); ++*(long *)calls) {
        workload(0, 1);
        usleep(NEIGHBOUR_PAUSE_US);
    }
    return NULL;
}

/* The caller's cost while another thread keeps logging. */
static long measure_crowded(long pause_ns)
{
    pthread_t neighbour;
    long its_calls = 0;
    require(pthread_create(&neighbour, NULL, log_now_and_then, &its_calls) == 0, "start a thread");
    const long calls = measure_caller(pause_ns);
    atomic_store_explicit(&caller_is_done, true, memory_order_relaxed);
    pthread_join(neighbour, NULL);
    return calls + its_calls;
}

static long measure_throughput(long threads)
{
    pin(true);
    start_producers(threads);
    const int64_t start = now_ns();
    for (long i = 0; i < threads; i++) {
        sem_post(&producers[i].go);
    }
    for (long i = 0; i < threads; i++) {
        sem_wait(&producers[i].done);
    }
    contender.flush();
    const double elapsed_ns = (double)(now_ns() - start);
    const long calls = stop_producers(threads);
    printf("\"million_per_s\": %g, ", (double)calls * 1e3 / elapsed_ns);
    return calls;
}

/* /proc/self/statm is quicker, but lags. */
static double resident_kib(void)
{
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    require(file, "open /proc/self/smaps_rollup");
    char line[256];
    double kib = 0;
    while (fgets(line, sizeof line, file) && sscanf(line, "Rss: %lf", &kib) != 1) {
    }
    fclose(file);
    require(kib > 0, "find the resident size");
    return kib;
}

static long measure_first_call(long threads)
{
    int64_t times[MAX_THREADS];
    start_producers(threads);
    const double before = resident_kib();
    for (long i = 0; i < threads; i++) {
        sem_post(&producers[i].go);
        sem_wait(&producers[i].done);
        times[i] = producers[i].first_call_ns;
        contender.flush();
    }
    printf("\"kib\": %g, ", (resident_kib() - before) / (double)threads);
    printf("\"us\": %g, ", percentile(times, threads, 50) / 1e3);
    return stop_producers(threads);
}

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static log_function *added_workload(const char *name)
{
    for (const struct named_workload *w = more_workloads; w && w->name; w++) {
        if (is(w->name, name)) {
            return w->log;
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    require(argc >= 6 && argc % 2 == 0, "read the arguments: see bench/harness.c");
    workload = is(argv[2], "scalars")   ? contender.scalars
               : is(argv[2], "structs") ? contender.structs
               : is(argv[2], "conv")    ? contender.conv
               : is(argv[2], "lstm")    ? contender.lstm
                                        : added_workload(argv[2]);
    long (*const measure)(long) = is(argv[3], "caller")       ? measure_caller
                                  : is(argv[3], "shared")     ? measure_shared
                                  : is(argv[3], "crowded")    ? measure_crowded
                                  : is(argv[3], "throughput") ? measure_throughput
                                  : is(argv[3], "first")      ? measure_first_call
                                                              : NULL;
    bursts = strtol(argv[4], NULL, 10);
    const long parameter = strtol(argv[5], NULL, 10);
    require(measure && bursts > 0 && parameter > 0, "read the arguments: see bench/harness.c");
    if (!workload) {
        fprintf(stderr, "it has no workload %s\n", argv[2]);
        return EXIT_SKIP;
    }
    make_calls();
    pin(false);
    if (!contender.start(argv[1], argv + 6)) {
        return EXIT_SKIP;
    }
    /* What a process or a site does once is in no figure. These lines are also the ones that are
     * compared between loggers. */
    workload(0, CALLS);
    contender.flush();
    printf("{");
    const long calls = CALLS + measure(parameter);
    contender.flush();
    printf("\"calls\": %ld}\n", calls);
    return EXIT_SUCCESS;
}
