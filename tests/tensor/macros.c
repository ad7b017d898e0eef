/* What the macros of <paramlog/values.h> take, and what they leave as it was. */
#include "support/support.h"

#include <errno.h>
#include <fenv.h>
#include <glob.h>
#include <paramlog/values.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define assert_line_has(part) ck_assert_ptr_nonnull(strstr(new_fields(), part))

static const float numbers[] = {0.1F, -2.5F, 0};
static const paramlog_tensor plain = {.info = {.rank = 1, .shape = {3}, .dtype = PARAMLOG_F32},
                                      .data = numbers};

START_TEST(each_of_many_names_keeps_its_count_of_dumps)
{
    char name[32];
    paramlog_tensor t = plain;
    t.name = name;
    ck_assert_int_eq(paramlog_set("dump_dir", "."), 0);
    ck_assert_int_eq(paramlog_set("dump_limit", "0"), 0);
    ck_assert_int_eq(paramlog_set("output", "/dev/null"), 0);
    for (int i = 0; i < 20000; i++) {
        snprintf(name, sizeof name, "layer%d", i);
        PARAMLOG_DUMP(t);
    }
    ck_assert_int_eq(paramlog_set("output", LOG_FILE), 0);
    t.name = "layer7";
    PARAMLOG_DUMP(t);
    assert_line_has("/layer7-1.");
}
END_TEST

START_TEST(the_line_has_the_description_the_figures_and_the_other_arguments)
{
    const float data[] = {1, __builtin_inff(), __builtin_nanf(""), 0};
    const paramlog_tensor t = {
        .info = {.rank = 2, .shape = {2, 2}, .dtype = PARAMLOG_F32}, .name = "conv", .data = data};
    const int step = 7;
    PARAMLOG_STATS(&t, step);
    assert_logged(
        "t.shape=2x2 t.dtype=f32 t.layout=unknown t.name=conv t.min=0 t.max=1 t.mean=0.5 "
        "t.std=0.5 t.nan=1 t.inf=1 t.zero=1 t.first_nan=[1,0] t.hash=xxh3:db2b887e1432ca3b step=7");
    PARAMLOG_STATS(PARAMLOG_NAMED("out", plain));
    assert_line_has("out.min=-2.5 out.max=0.1 ");
}
END_TEST

START_TEST(levels_and_filters_stop_the_evaluation)
{
    int calls = 0;
    PARAMLOG_STATS_AT(PARAMLOG_DEBUG, (calls++, plain));
    PARAMLOG_GRID_AT(PARAMLOG_DEBUG, (calls++, plain));
    PARAMLOG_DUMP_AT(PARAMLOG_DEBUG, (calls++, plain));
    paramlog_set("filter", "file:macros.c=warn");
    PARAMLOG_STATS((calls++, plain));
    assert_nothing_logged();
    PARAMLOG_GRID_AT(PARAMLOG_WARN, (calls++, plain));
    ck_assert_ptr_nonnull(strstr(new_lines(), "level=warn"));
    ck_assert_int_eq(calls, 1);
}
END_TEST

START_TEST(what_is_no_tensor_says_so)
{
    const paramlog_tensor *missing = NULL;
    PARAMLOG_STATS(missing);
    assert_logged("missing.error=\"the tensor is null\"");
    const paramlog_padding_info described = {0};
    PARAMLOG_STATS(described);
    assert_line_has("described.error=\"not a paramlog_tensor");
}
END_TEST

static struct {
    float memory[3];
    int maps, unmaps;
    bool fails;
} device;

static const void *map_device(void *user)
{
    ck_assert_ptr_eq(user, &device);
    device.maps++;
    memcpy(device.memory, numbers, sizeof numbers);
    errno = EBUSY;
    return device.fails ? NULL : device.memory;
}

static void unmap_device(void *user, const void *mapped)
{
    ck_assert_ptr_eq(user, &device);
    ck_assert_ptr_eq(mapped, device.memory);
    device.unmaps++;
    memset(device.memory, 0, sizeof device.memory);
}

static paramlog_tensor on_device(void)
{
    return (paramlog_tensor){.info = plain.info,
                             .data = (const void *)8,
                             .device = true,
                             .map = map_device,
                             .unmap = unmap_device,
                             .user = &device};
}

START_TEST(hooks_bracket_each_read_once)
{
    const paramlog_tensor t = on_device();
    paramlog_set("dump_dir", "dumps");
    errno = EDOM;
    PARAMLOG_DUMP(t);
    ck_assert_int_eq(errno, EDOM);
    assert_line_has("t.min=-2.5 ");
    PARAMLOG_GRID(t);
    ck_assert_ptr_nonnull(strstr(new_lines(), "t.row=\"   0.1000  -2.5000   0.0000\"\n"));
    ck_assert(device.maps == 2 && device.unmaps == 2);
}
END_TEST

START_TEST(memory_that_cannot_be_read_is_not)
{
    paramlog_tensor t = on_device();
    t.size = 11;
    PARAMLOG_STATS(t);
    assert_line_has("overruns");
    t.size = 0;
    t.info.details = &(paramlog_tensor_details){.total_size = 11};
    PARAMLOG_STATS(t);
    assert_line_has("overruns");
    t.info.details = &(paramlog_tensor_details){.num_channels = 2};
    PARAMLOG_STATS(t);
    assert_line_has("several values");
    ck_assert_int_eq(device.maps, 0);
    t = on_device();
    device.fails = true;
    PARAMLOG_STATS(t);
    assert_line_has("t.error=\"the tensor is not allocated, or its map hook cannot reach it\"");
    ck_assert_int_eq(device.unmaps, 0);
    t.map = NULL;
    PARAMLOG_STATS(t);
    assert_line_has("no map hook");
}
END_TEST

static const void *map_and_log(void *user)
{
    PARAMLOG_STATS(plain);
    return user;
}

START_TEST(a_hook_may_log)
{
    float seven = 7;
    const paramlog_tensor t = {.info.dtype = PARAMLOG_F32, .map = map_and_log, .user = &seven};
    PARAMLOG_STATS(t);
    const char *lines = new_lines();
    ck_assert(strstr(lines, " plain.min=-2.5 ") && strstr(lines, " t.min=7 "));
}
END_TEST

START_TEST(the_floating_point_environment_neither_matters_nor_changes)
{
    const uint32_t signalling_nan = 0x7f800001, infinity = 0x7f800000, one = 0x3f800000;
    const uint32_t data[] = {signalling_nan, infinity, one, 0, 0};
    const paramlog_tensor t = {.info = {.rank = 1, .shape = {5}, .dtype = PARAMLOG_F32},
                               .data = data};
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_DIVBYZERO);
#ifdef __GLIBC__
    feenableexcept(FE_INVALID);
#endif
    PARAMLOG_STATS(t);
    PARAMLOG_GRID(t);
    const int flags = fetestexcept(FE_ALL_EXCEPT), rounding = fegetround();
    fesetenv(FE_DFL_ENV);
    ck_assert(flags == FE_DIVBYZERO && rounding == FE_UPWARD);
    ck_assert_ptr_nonnull(strstr(new_lines(), "t.mean=0.3333333333333333 "));
}
END_TEST

enum { THREADS = 12, DUMPS_EACH = 5 };

static void *dump_often(void *unused)
{
    for (int i = 0; i < DUMPS_EACH; i++) {
        PARAMLOG_DUMP(plain);
        PARAMLOG_GRID(plain);
    }
    return unused;
}

START_TEST(threads_with_small_stacks_get_files_of_their_own)
{
    pthread_t threads[THREADS];
    pthread_attr_t small;
    pthread_attr_init(&small);
    /* ASan makes every frame several times as large. */
    const long size = UNDER_ASAN ? 65536 : 16384, least = sysconf(_SC_THREAD_STACK_MIN);
    ck_assert_int_eq(pthread_attr_setstacksize(&small, (size_t)(size > least ? size : least)), 0);
    paramlog_set("dump_dir", "dumps");
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(threads + i, &small, dump_often, NULL), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_attr_destroy(&small);
    for (int i = 0; i < THREADS * DUMPS_EACH; i++) {
        char pattern[64];
        glob_t found;
        snprintf(pattern, sizeof pattern, "dumps/dump_often-%d.*npy", i);
        ck_assert_msg(glob(pattern, 0, NULL, &found) == 0, "no %s", pattern);
        globfree(&found);
    }
}
END_TEST

static long peak_kibibytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

START_TEST(memory_does_not_grow_with_the_tensor)
{
    const int64_t strides[] = {0, 0};
    const double one = 1;
    paramlog_tensor t = {
        .info = {.rank = 2, .shape = {1, 1 << 14}, .dtype = PARAMLOG_F64, .strides = strides},
        .data = &one};
    paramlog_set("dump_dir", "dumps");
    PARAMLOG_DUMP(t);
    assert_line_has("t.file=");
    const long before = peak_kibibytes();
    t.info.shape[0] = 256;
    PARAMLOG_DUMP(t);
    assert_line_has("t.file=");
    ck_assert_int_lt(peak_kibibytes() - before, 16 * 1024);
}
END_TEST

SUITE("values", each_of_many_names_keeps_its_count_of_dumps,
      the_line_has_the_description_the_figures_and_the_other_arguments,
      levels_and_filters_stop_the_evaluation, what_is_no_tensor_says_so,
      hooks_bracket_each_read_once, memory_that_cannot_be_read_is_not, a_hook_may_log,
      the_floating_point_environment_neither_matters_nor_changes,
      threads_with_small_stacks_get_files_of_their_own, memory_does_not_grow_with_the_tensor)
