#include "scenario.h"

#include <dirent.h>
#include <sys/mman.h>
#include <time.h>

struct shared *shared;

static void use_sync(void)
{
    ck_assert_int_eq(setenv("PARAMLOG_MODE", "sync", 1), 0);
}

static void use_async(void)
{
    ck_assert_int_eq(setenv("PARAMLOG_MODE", "async", 1), 0);
}

static void use_recorder(void)
{
    ck_assert_int_eq(setenv("PARAMLOG_MODE", "recorder", 1), 0);
}

static const struct {
    const char *name;
    void (*use)(void);
} modes[] = {{"sync", use_sync}, {"async", use_async}, {"recorder", use_recorder}};

bool mode_is(const char *mode)
{
    const char *current = getenv("PARAMLOG_MODE");
    return current && strcmp(current, mode) == 0;
}

const char *log_text(const char *path)
{
    char command[4096];
    if (!mode_is("recorder")) {
        return file_text(path);
    }
    snprintf(command, sizeof command,
             "for file in '%s' '%s'.pid*; do case $file in *'*') ;; "
             "*) '%s' recover \"$file\" || exit ;; esac; done >recovered 2>counts",
             path, path, TOOL);
    ck_assert_msg(system(command) == 0, "%s", file_text("counts"));
    const char *counts = strstr(file_text("counts"), " overwritten, ");
    ck_assert_ptr_nonnull(counts);
    const long dropped = atol(counts + strlen(" overwritten, "));
    if (dropped) {
        FILE *text = fopen("recovered", "a");
        ck_assert(text && fprintf(text, "paramlog: dropped=%ld\n", dropped) > 0 &&
                  fclose(text) == 0);
    }
    return file_text("recovered");
}

static void share_memory(void)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(shared != MAP_FAILED);
}

static bool names_mode(const char *list, const char *mode)
{
    char padded[128], word[32];
    snprintf(padded, sizeof padded, " %s ", list);
    snprintf(word, sizeof word, " %s ", mode);
    return strstr(padded, word) != NULL;
}

Suite *moded_suite(const char *name, const struct moded_test *tests)
{
    Suite *suite = suite_create(name);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        TCase *in_mode = case_of(modes[i].name);
        tcase_add_checked_fixture(in_mode, modes[i].use, NULL);
        tcase_add_checked_fixture(in_mode, share_memory, NULL);
        for (const struct moded_test *t = tests; t->test; t++) {
            if (names_mode(t->modes, modes[i].name)) {
                tcase_add_test(in_mode, t->test);
            }
        }
        suite_add_tcase(suite, in_mode);
    }
    return suite;
}

void give_up(const char *condition, const char *file, int line)
{
    dprintf(open(ERROR_FILE, O_WRONLY | O_APPEND), "%s:%d: not %s\n", file, line, condition);
    _exit(99);
}

void nap(long microseconds)
{
    nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000}, NULL);
}

pthread_t start_thread(void *(*body)(void *), intptr_t argument)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, body, (void *)argument) == 0);
    return thread;
}

/* The naps keep the log small however long a busy machine takes over the rest. */
static void *keep_logging(void *source)
{
    for (long round = 0;; round++) {
        log_lines((int)(intptr_t)source, 20);
        nap(round);
    }
    return NULL;
}

void start_load(int first, int count)
{
    for (int source = first; source < first + count; source++) {
        pthread_detach(start_thread(keep_logging, source));
    }
    for (int source = first; source < first + count; source++) {
        AWAIT(shared->returned[source] >= 100)
    }
}

static const char *task_file(int tid, const char *name)
{
    static char text[8192];
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/%s", tid ? tid : getpid(), name);
    const int fd = open(path, O_RDONLY);
    const ssize_t size = fd < 0 ? 0 : read(fd, text, sizeof text - 1);
    text[size > 0 ? size : 0] = '\0';
    if (fd >= 0) {
        close(fd);
    }
    return text;
}

int writer_tid(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int found = 0;
    REQUIRE(tasks);
    for (const struct dirent *task; (task = readdir(tasks));) {
        const int tid = atoi(task->d_name);
        found = tid && strcmp(task_file(tid, "comm"), "paramlog\n") == 0 ? tid : found;
    }
    closedir(tasks);
    return found;
}

long status_field(int tid, const char *name)
{
    const char *field = strstr(task_file(tid, "status"), name);
    REQUIRE(field);
    return atol(field + strlen(name));
}

pid_t start(void (*scenario)(void))
{
    fflush(NULL);
    const pid_t pid = fork();
    ck_assert_int_ge(pid, 0);
    if (pid == 0) {
        /* Check, a sanitizer or make may have handled or ignored some. */
        for (int number = 1; number < 32; number++) {
            signal(number, SIG_DFL);
        }
        struct rlimit core;
        REQUIRE(getrlimit(RLIMIT_CORE, &core) == 0);
        core.rlim_cur = 0;
        const int errors = open(ERROR_FILE, O_WRONLY | O_CREAT | O_APPEND, 0666);
        REQUIRE(setrlimit(RLIMIT_CORE, &core) == 0 && dup2(errors, 2) == 2 && close(errors) == 0);
        scenario();
        exit(0);
    }
    return pid;
}

/* QEMU reports a fatal signal. A fault that a handler sends again trips an assertion of its own,
 * with status 127. Gives whether that happened. */
static bool remove_emulators_words(void)
{
    const bool tripped = strstr(file_text(ERROR_FILE), "/accel/tcg/") != NULL;
    ck_assert_int_eq(system("sed -i -E '/^qemu: |^[*]{2}$|.accel.tcg./d' " ERROR_FILE), 0);
    return tripped;
}

int expect_end(pid_t pid, int end)
{
    int status;
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    const int actual = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    const bool tripped = EMULATED && actual != 0 && remove_emulators_words();
    ck_assert_msg(actual == end || (tripped && (end == -SIGSEGV || end == -SIGBUS)),
                  "ended with %d, not %d: %.5000s", actual, end, file_text(ERROR_FILE));
    return status;
}

void run(void (*scenario)(void))
{
    expect_end(start(scenario), 0);
}

void copy_to_file(int fd, const char *path)
{
    char block[1000];
    FILE *file = fopen(path, "a");
    ck_assert_ptr_nonnull(file);
    for (ssize_t size; (size = read(fd, block, sizeof block)) > 0;) {
        fwrite(block, 1, (size_t)size, file);
    }
    ck_assert_int_eq(fclose(file), 0);
}
