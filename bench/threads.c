/* Prints the writer's processor time for a line, in nanoseconds, among THREADS that have logged.
 *
 *     threads THREADS all|one|rare
 *
 * all: every thread logs in each round. one: the main thread logs, and the others are idle. rare:
 * the same, with a pause after each line. */
#include <glob.h>
#include <paramlog.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINES = 400000, LINES_A_ROUND = 10000, RARE_LINES = 40, RARE_PAUSE_US = 10000 };

static pthread_barrier_t round_start;
static int rounds, lines_each;

static void log_lines(int count)
{
    for (int n = 0; n < count; n++) {
        const double scale = n * 0.25;
        PARAMLOG(count, n, scale);
    }
}

static void *work(void *unused)
{
    log_lines(1);
    pthread_barrier_wait(&round_start);
    for (int round = 0; round < rounds; round++) {
        pthread_barrier_wait(&round_start);
        log_lines(lines_each);
    }
    if (rounds) {
        pthread_barrier_wait(&round_start);
    }
    pause();
    return unused;
}

static void read_word(const char *task, const char *name, char word[64])
{
    char path[128];
    snprintf(path, sizeof path, "%s/%s", task, name);
    FILE *file = fopen(path, "r");
    if (!file || fscanf(file, "%63s", word) != 1 || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

/* It first lets the writer finish, and fall asleep. */
static double writer_nanoseconds(void)
{
    glob_t tasks;
    char word[64];
    usleep(250000);
    const size_t count = glob("/proc/self/task/*", 0, NULL, &tasks) == 0 ? tasks.gl_pathc : 0;
    for (size_t i = 0; i < count; i++) {
        read_word(tasks.gl_pathv[i], "comm", word);
        if (strcmp(word, "paramlog") == 0) {
            read_word(tasks.gl_pathv[i], "schedstat", word);
            globfree(&tasks);
            return strtod(word, NULL);
        }
    }
    fputs("there is no writer\n", stderr);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    const int threads = argc == 3 ? atoi(argv[1]) : 0;
    if (threads < 1 || LINES_A_ROUND % threads != 0) {
        return EXIT_FAILURE;
    }
    const int rare = strcmp(argv[2], "rare") == 0;
    rounds = strcmp(argv[2], "all") == 0 ? LINES / LINES_A_ROUND : 0;
    lines_each = LINES_A_ROUND / threads;
    log_lines(1);
    pthread_barrier_init(&round_start, NULL, (unsigned)threads + 1);
    for (int i = 0; i < threads; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work, NULL) != 0) {
            return EXIT_FAILURE;
        }
    }
    pthread_barrier_wait(&round_start);
    const double before = writer_nanoseconds();
    if (rounds) {
        for (int round = 0; round <= rounds; round++) {
            pthread_barrier_wait(&round_start);
        }
    } else if (rare) {
        for (int i = 0; i < RARE_LINES; i++) {
            log_lines(1);
            usleep(RARE_PAUSE_US);
        }
    } else {
        log_lines(LINES);
    }
    printf("%.1f\n", (writer_nanoseconds() - before) / (rare ? RARE_LINES : LINES));
    return EXIT_SUCCESS;
}
