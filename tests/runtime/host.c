/* A host for default_mode.py, as a program or a shared library. It does what its words say:
 *
 *     host log 1000 raise 15
 *
 * Each word is followed by a number. */
#include <paramlog.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void log_lines(int count);

void log_lines(int count)
{
    for (int n = 0; n < count; n++) {
        PARAMLOG(n);
    }
}

static void leave(int signal)
{
    _exit(signal);
}

static void handle(int number)
{
    signal(number, leave);
}

/* As ncurses and SDL do. */
static void handle_if_default(int number)
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL) {
        handle(number);
    }
}

static void ignore(int number)
{
    signal(number, SIG_IGN);
}

static void send_signal(int number)
{
    kill(getpid(), number);
}

/* The signal is blocked again once the wait is over. */
static void send_during_wait(int number)
{
    sigset_t only, none;
    sigemptyset(&none);
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_BLOCK, &only, NULL);
    send_signal(number);
    ppoll(NULL, 0, NULL, &none);
}

/* Some of the children get the signal before they have run a fork handler. */
static void kill_children(int count)
{
    for (int i = 0; i < count; i++) {
        int status;
        log_lines(100);
        const pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
        if (child == 0) {
            kill(getpid(), SIGTERM);
            _exit(0);
        }
        if (waitpid(child, &status, 0) != child || WTERMSIG(status) != SIGTERM) {
            exit(99);
        }
    }
}

static void go_on_in_child(int unused)
{
    if (fork() != 0) {
        _exit(wait(NULL) < 0 ? 99 : unused);
    }
}

static void fault(int value)
{
    int *volatile nowhere = NULL;
    *nowhere = value;
}

static void overflow_heap(int size)
{
    volatile char *volatile bytes = malloc((size_t)size);
    bytes[size] = 1;
    free((void *)bytes);
}

static void overflow_int(int step)
{
    volatile int sum = 0x7fffffff;
    sum += step;
}

static void sleep_ms(int milliseconds)
{
    poll(NULL, 0, milliseconds);
}

static void print_threads(int unused)
{
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status)) {
        if (strncmp(line, "Threads:", 8) == 0) {
            dprintf(STDOUT_FILENO, "%d", atoi(line + 8) + unused);
        }
    }
}

static void print_handlers(int count)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        count += sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
                 action.sa_handler != SIG_IGN;
    }
    dprintf(STDOUT_FILENO, "%d", count);
}

static void log_text_at(int address)
{
    const char *text = (const char *)(intptr_t)address;
    PARAMLOG(text);
}

static void become_true(int unused)
{
    (void)unused;
    execlp("true", "true", (char *)NULL);
    _exit(99);
}

static pthread_barrier_t round_start;

static void *log_in_rounds(void *rounds)
{
    for (int round = 0; round < *(int *)rounds; round++) {
        log_lines(10);
        pthread_barrier_wait(&round_start);
    }
    pause();
    return NULL;
}

static void log_on_1000_threads(int rounds)
{
    static int count;
    count = rounds;
    pthread_barrier_init(&round_start, NULL, 1001);
    for (int i = 0; i < 1000; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, log_in_rounds, &count);
    }
    for (int round = 0; round < rounds; round++) {
        pthread_barrier_wait(&round_start);
    }
}

static void hang(void *user, paramlog_level level, const char *line, size_t length)
{
    (void)user, (void)level, (void)line, (void)length;
    pause();
}

static void hang_in_callback(int unused)
{
    (void)unused;
    paramlog_set_callback(hang, NULL);
}

#ifdef WITH_PYTHON
void Py_Initialize(void);
int PyRun_SimpleString(const char *code);

static void interrupt_python(int status)
{
    Py_Initialize();
    PyRun_SimpleString("import signal\n"
                       "try: signal.raise_signal(signal.SIGINT)\n"
                       "except KeyboardInterrupt: print('interrupted', end='', flush=True)");
    _exit(status);
}
#endif

static const struct {
    const char *word;
    void (*act)(int);
} acts[] = {
#ifdef WITH_PYTHON
    {"python", interrupt_python},
#endif
    {"log", log_lines},
    {"handle", handle},
    {"handle-if-default", handle_if_default},
    {"ignore", ignore},
    {"send", send_signal},
    {"send-during-wait", send_during_wait},
    {"kill-children", kill_children},
    {"fork", go_on_in_child},
    {"fault", fault},
    {"overflow-heap", overflow_heap},
    {"overflow-int", overflow_int},
    {"sleep", sleep_ms},
    {"threads", print_threads},
    {"handlers", print_handlers},
    {"log-text-at", log_text_at},
    {"exec", become_true},
    {"rounds", log_on_1000_threads},
    {"hang", hang_in_callback},
    {"_exit", _exit}};

int main(int argc, char **argv)
{
    for (int i = 1; i + 1 < argc; i += 2) {
        size_t row = 0;
        while (strcmp(acts[row].word, argv[i]) != 0) {
            if (++row == sizeof acts / sizeof *acts) {
                return 99;
            }
        }
        acts[row].act(atoi(argv[i + 1]));
    }
    return 0;
}
