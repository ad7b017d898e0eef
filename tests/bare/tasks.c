/* With paramlog_task_wait, tasks lose no line to each other. Threads of the host stand for them. */
#include "expect.h"

#include <paramlog/values.h>
#include <pthread.h>
#include <sched.h>

enum { TASKS = 4, ROUNDS = 200 };

static _Thread_local uint32_t task = TASKS + 1;
static int lines, others;

uint32_t paramlog_task_id(void)
{
    return task;
}

int paramlog_task_wait(void)
{
    return sched_yield() == 0;
}

static void count_line(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user;
    (void)length;
    sched_yield();
    const bool is_right =
        level == PARAMLOG_INFO && (strstr(line, " span_depth=0") || strstr(line, " t.mean=2 "));
    lines += is_right;
    others += !is_right;
}

static void *run_task(void *id)
{
    static const float data[] = {1, 3};
    const paramlog_tensor t = {.info = {.rank = 1, .shape = {2}, .dtype = PARAMLOG_F32},
                               .data = data};
    task = (uint32_t)(uintptr_t)id;
    for (int i = 0; i < ROUNDS; i++) {
        PARAMLOG_SCOPE(i);
        PARAMLOG_STATS(t);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[TASKS];
    paramlog_set_callback(count_line, NULL);
    for (uintptr_t i = 0; i < TASKS; i++) {
        EXPECT(pthread_create(threads + i, NULL, run_task, (void *)(i + 1)) == 0);
    }
    for (int i = 0; i < TASKS; i++) {
        pthread_join(threads[i], NULL);
    }
    paramlog_flush();
    EXPECT(lines == 3 * TASKS * ROUNDS && others == 0);
    return verdict();
}
