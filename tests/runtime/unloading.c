/* Plug-ins that come and go. Their constructors and destructors log to the source shared->step. */
#include "support/scenario.h"

#include <dirent.h>
#include <dlfcn.h>

#define SHARING PLUGINS "/sharing.so"
#define EMBEDDING PLUGINS "/embedding.so"

#define NEEDS_UNLOADING SKIP_UNLESS(ON_GLIBC, "glibc, since musl never unloads")
#ifdef __arm__
#define NEEDS_UNWINDING SKIP_UNLESS(false, "a loader with unwind tables, to tell dlclose from exit")
#elif defined(PARAMLOG_BACKEND_POSIX)
#define NEEDS_UNWINDING SKIP_UNLESS(false, "the linux back end, to tell dlclose from exit")
#else
#define NEEDS_UNWINDING NEEDS_UNLOADING
#endif

static void (*plugin_log)(int source, long count);

static void *load(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(plugin);
    *(void **)&plugin_log = dlsym(plugin, "log_lines");
    REQUIRE(plugin_log && plugin_log != log_lines);
    return plugin;
}

static void unload(void *plugin, const char *path)
{
    REQUIRE(dlclose(plugin) == 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD));
}

static void unload_at_once(void)
{
    void *plugin = load(SHARING);
    plugin_log(0, 5000);
    unload(plugin, SHARING);
    REQUIRE(paramlog_set("level", "debug") == 0 && paramlog_set("filter", "func:x=off") == 0);
    log_lines(0, 1);
}

START_TEST(lines_and_settings_outlive_a_plugin)
{
    NEEDS_UNLOADING
    run(unload_at_once);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 5003);
}

static long open_descriptors(void)
{
    long count = 0;
    DIR *list = opendir("/proc/self/fd");
    REQUIRE(list);
    while (readdir(list)) {
        count++;
    }
    closedir(list);
    return count;
}

static pthread_barrier_t turn;

/* A signal stack that the plug-in left behind must still be there. */
static void touch_signal_stack(void)
{
    stack_t stack;
    REQUIRE(sigaltstack(NULL, &stack) == 0);
    if (!(stack.ss_flags & SS_DISABLE)) {
        *(volatile char *)stack.ss_sp = 0;
    }
}

static void *outlive_plugin(void *unused)
{
    plugin_log(1, 1);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    touch_signal_stack();
    return unused;
}

static const char *cycled;
enum { CYCLES = INSTRUMENTED ? 50 : 2000, WARM_UP = 20 };

static void cycle(void)
{
    long memory = 0, descriptors = 0;
    pthread_key_t key;
    REQUIRE(pthread_barrier_init(&turn, NULL, 2) == 0);
    for (int i = 0; i < CYCLES; i++) {
        void *plugin = load(cycled);
        const pthread_t thread = start_thread(outlive_plugin, 0);
        pthread_barrier_wait(&turn);
        unload(plugin, cycled);
        pthread_barrier_wait(&turn);
        pthread_join(thread, NULL);
        touch_signal_stack();
        if (i == WARM_UP) {
            paramlog_flush();
            memory = status_field(0, "VmData:");
            descriptors = open_descriptors();
        }
    }
    paramlog_flush();
    /* In KiB: less than a page a cycle. */
    REQUIRE(INSTRUMENTED || status_field(0, "VmData:") - memory < 2048);
    REQUIRE(open_descriptors() <= descriptors + 2 && pthread_key_create(&key, NULL) == 0 &&
            key < 10);
    shared->tid[1] = 0; /* its lines come from many threads */
}

static void cycle_and_crash(void)
{
    cycle();
    AWAIT(!writer_tid())
    abort();
}

START_TEST(a_plugin_loaded_again_and_again_leaks_nothing)
{
    NEEDS_UNLOADING
    cycled = SHARING;
    run(cycle);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 3 * CYCLES);
    MEMORY_WAS_MEASURED
}

START_TEST(an_embedded_copy_leaves_no_memory_file_key_thread_or_handler)
{
    NEEDS_UNWINDING
    cycled = EMBEDDING;
    expect_end(start(cycle_and_crash), -SIGABRT);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 3 * CYCLES);
    MEMORY_WAS_MEASURED
}

static void reload_recorder(void)
{
    for (shared->step = 0; shared->step < 3; shared->step++) {
        unload(load(EMBEDDING), EMBEDDING);
    }
    REQUIRE(system("grep -q " LOG_FILE " /proc/$PPID/maps") == 1 << 8);
}

START_TEST(an_embedded_copy_lets_go_of_its_recorder)
{
    NEEDS_UNWINDING
    run(reload_recorder);
    ck_assert_int_eq(tally_text(log_text(LOG_FILE)).lines[2], 2);
}

static void *log_for_ever(void *source)
{
    for (long round = 0;; round++) {
        plugin_log((int)(intptr_t)source, 20);
        nap(round / 10);
    }
    return NULL;
}

/* stdio is flushed after every destructor, which gives the thread time to go on. */
static ssize_t await_more_lines(void *cookie, const char *text, size_t size)
{
    const long before = shared->returned[1];
    (void)cookie, (void)text;
    AWAIT(shared->returned[1] > before + 100)
    shared->step = 1;
    return (ssize_t)size;
}

static void exit_slowly(void)
{
    load(EMBEDDING);
    pthread_detach(start_thread(log_for_ever, 1));
    AWAIT(shared->returned[1] > 100)
    FILE *last = fopencookie(NULL, "w", (cookie_io_functions_t){.write = await_more_lines});
    REQUIRE(last && fputc('x', last) == 'x');
}

START_TEST(an_embedded_copy_goes_on_working_during_exit)
{
    run(exit_slowly);
    ck_assert_int_eq(shared->step, 1);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).lines[0], 2);
}

static void (*copy_logs[3])(int source, long count) = {log_lines};

static void *log_through_copy(void *number)
{
    copy_logs[(intptr_t)number](10 + (int)(intptr_t)number, 10000);
    return NULL;
}

static void use_three_copies(void)
{
    void *plugins[3];
    pthread_t threads[3];
    for (int i = 1; i < 3; i++) {
        shared->step = i;
        plugins[i] = load(i == 1 ? EMBEDDING : "./second.so");
        copy_logs[i] = plugin_log;
    }
    for (int i = 0; i < 3; i++) {
        threads[i] = start_thread(log_through_copy, i);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 1; i < 3; i++) {
        shared->step = i;
        REQUIRE(dlclose(plugins[i]) == 0);
    }
}

START_TEST(several_copies_share_one_file)
{
    if (mode_is("recorder")) {
        NEEDS_UNLOADING /* or the last lines of one source come from two files */
    }
    ck_assert_int_eq(system("cp '" EMBEDDING "' second.so"), 0);
    run(use_three_copies);
    ck_assert_int_eq(expect_all_lines(LOG_FILE).total, 30004);
}

static void pass_descriptor_to_copy(void)
{
    REQUIRE(paramlog_set("output", "first") == 0);
    void *plugin = load(EMBEDDING);
    log_lines(1, 1);
    for (int fd = 3; fd <= 250; fd++) {
        close(fd);
    }
    plugin_log(0, 1);
    log_lines(1, 1);
    REQUIRE(dlclose(plugin) == 0);
}

START_TEST(a_copy_does_not_take_the_file_of_another_for_its_own)
{
    run(pass_descriptor_to_copy);
    ck_assert_int_eq(tally_text(file_text("first")).total, 2);
    ck_assert_int_eq(tally_text(file_text(LOG_FILE)).lines[1], 0);
}

MODED_SUITE("plugins", {lines_and_settings_outlive_a_plugin, EVERY_MODE},
            {a_plugin_loaded_again_and_again_leaks_nothing, EVERY_MODE},
            {an_embedded_copy_leaves_no_memory_file_key_thread_or_handler, WRITING_MODES},
            {an_embedded_copy_goes_on_working_during_exit, EVERY_MODE},
            {an_embedded_copy_lets_go_of_its_recorder, "recorder"},
            {a_copy_does_not_take_the_file_of_another_for_its_own, "sync"},
            {several_copies_share_one_file, EVERY_MODE})
