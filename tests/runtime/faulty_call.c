/* For faulty_call.sh. Usage: faulty_call HOW LINES [fork]. Logs so many lines from the function
 * HOW, and then gives that function a pointer to nothing. */
#include <paramlog/values.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct point {
    int x, y;
};
#define PARAMLOG_STRUCT struct point, x, y
#include <paramlog/describe.h>

struct order {
    int signal;
};
static int print_order(char *text, size_t size, const struct order *order)
{
    (void)size;
    raise(order->signal);
    *text = '\0';
    return 0;
}
#define PARAMLOG_PRINTER struct order, print_order
#include <paramlog/describe.h>

static const float zeros[4] = {0};

static void pointee(const void *memory)
{
    const struct point *point = memory;
    PARAMLOG(point);
}

static void string(const void *memory)
{
    const char *text = memory;
    PARAMLOG_SCOPE(text);
}

static void format(const void *memory)
{
    PARAMLOG_PRINTF(PARAMLOG_INFO, "%s", (const char *)memory);
}

static const void *map_and_log(void *user)
{
    PARAMLOG(user);
    return user;
}

static void elements(const void *memory)
{
    const paramlog_tensor t = {.info = {.rank = 1, .shape = {4}, .dtype = PARAMLOG_F32},
                               .map = map_and_log,
                               .user = (void *)(uintptr_t)memory};
    PARAMLOG_STATS(t);
}

/* The rest end the process in ways that are no call's fault. */

static void afterwards(const void *memory)
{
    pointee(zeros);
    elements(zeros);
    pointee(zeros);
    exit(*(const volatile char *)memory);
}

static void terminated(const void *memory)
{
    const struct order order = {memory == zeros ? 0 : SIGTERM};
    PARAMLOG(order);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(const void *memory);
    } ways[] = {{"pointee", pointee},   {"string", string},         {"format", format},
                {"elements", elements}, {"afterwards", afterwards}, {"terminated", terminated}};
    for (size_t i = 0; argc >= 3 && i < sizeof ways / sizeof *ways; i++) {
        if (strcmp(argv[1], ways[i].name) != 0) {
            continue;
        }
        for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
            /* The inline path is taken only once the processor's counter has been timed. */
            if (left <= 300) {
                usleep(100);
            }
            (ways[i].run == afterwards ? pointee : ways[i].run)(zeros);
        }
        int status;
        if (argc > 3 && fork() != 0) {
            return wait(&status) > 0 && WIFSIGNALED(status) ? 128 + WTERMSIG(status) : 1;
        }
        ways[i].run((const void *)0x7f10);
    }
    return 2;
}
