/* A program that uses the library of shapes.h, in the way that its first argument names. */
#include "shapes.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static int negate(int n)
{
    return -n;
}

static __attribute__((noinline)) void every_shape(void)
{
    struct pool pool = {POOL_AVG, {3, 2}, "pool 1", &(struct size){1, 0}, (char *)8};
    char buffer[4] = "abc";
    printf("%d\n", pool_area(&pool, POOL_AVG, "first"));
    printf("%d\n", pool_area((const struct pool *)16, POOL_MAX, (const char *)32));
    printf("%g\n", pool_scale((struct large){{1, 2, 3, 4, 5}}, 0.5F, 10).values[4]);
    puts(pool_name(NULL, 1));
    puts(pool_describe(buffer, 1, &pool));
    printf("%g\n", pool_many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18));
    printf("%d\n", pool_sum(2, (int[]){1, 2}, negate, (const int[2][2]){{1, 2}, {3, 40}}));
    printf("%d\n", pool_printf("0", 2) + pool_inline(1));
    pool_nothing();
    printf("%d\n", pool_twice(4));
    printf("%d\n", pool_tail(6));
}

/* The first call from a place does the most work. */
static void hidden_state(void)
{
    errno = EDOM;
    const int found = pool_errno(ERANGE);
    printf("%d %d\n", found == EDOM, errno == ERANGE);
    dlopen("/no/such.so", RTLD_NOW);
    pool_nothing();
    puts(dlerror());
    const void *absent = dlsym(RTLD_DEFAULT, "pool_absent");
    printf("%d %d\n", absent == NULL, dlerror() != NULL);
    printf("%d %d\n", dlsym(RTLD_NEXT, "pool_absent") == NULL, dlsym(RTLD_NEXT, "puts") != NULL);
    printf("%d\n", dlsym(RTLD_DEFAULT, "pool_tail") == (void *)pool_tail);
    printf("%d\n", wait(NULL) == -1 && errno == ECHILD);
}

static void children(char **argv)
{
    pool_renamed(1);
    if (fork() == 0) {
        pool_renamed(2);
        if (chdir("/") == 0) {
            execl("/proc/self/exe", argv[0], "exit", "3", NULL);
        }
        _exit(99);
    }
    int status;
    wait(&status);
    pool_renamed(WEXITSTATUS(status) + 1);
}

static jmp_buf recovery;

static int give_up(int n)
{
    longjmp(recovery, n);
}

static void jumps(void)
{
    for (volatile int i = 0; i < 100; i++) {
        if (setjmp(recovery) == 0) {
            pool_sum(1, (int[]){1}, give_up, (const int[1][1]){{1}});
        }
    }
}

static void on_alarm(int number)
{
    if (pool_twice(number) != 2 * (number + 1)) {
        abort();
    }
}

static void *call_often(void *unused)
{
    for (int i = 0; i < 5000; i++) {
        if (pool_renamed(i) != i + 1) {
            abort();
        }
    }
    return unused;
}

static void threads(long alarm_microseconds)
{
    const struct timeval period = {0, alarm_microseconds};
    pthread_t ids[4];
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
    for (int i = 0; i < 4; i++) {
        pthread_create(ids + i, NULL, call_often, NULL);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(ids[i], NULL);
    }
}

int main(int argc, char **argv)
{
    const int number = argc > 2 ? atoi(argv[2]) : 0;
    if (strcmp(argv[1], "shapes") == 0) {
        every_shape();
    } else if (strcmp(argv[1], "state") == 0) {
        hidden_state();
    } else if (strcmp(argv[1], "children") == 0) {
        children(argv);
    } else if (strcmp(argv[1], "jumps") == 0) {
        jumps();
    } else if (strcmp(argv[1], "threads") == 0) {
        threads(number);
    } else if (strcmp(argv[1], "exit") == 0) {
        _exit(pool_renamed(number) - 1);
    } else if (strcmp(argv[1], "raise") == 0) {
        raise(pool_renamed(number) - 1);
    }
    return 0;
}
