/* The macros on device memory, with a stand-in for the driver. on_gpu.sh has the real one. */
#include "cuda/fake_driver.h"
#include "support/support.h"

#include <paramlog/values.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As <paramlog/cuda.h> does. */
#undef PARAMLOG_CUDA_FINDER_
#define PARAMLOG_CUDA_FINDER_ fake_find

#define assert_line_has(part) ck_assert_ptr_nonnull(strstr(new_fields(), part))

static float values[] = {1, 3, 1, 3};
static int one_stream, another_stream;

static paramlog_tensor on_device(void)
{
    return (paramlog_tensor){.info = {.rank = 2, .shape = {2, 2}, .dtype = PARAMLOG_F32},
                             .data = fake_allocate(values, sizeof values)};
}

static void assert_nothing_left_behind(void)
{
    ck_assert(!fake.capture_mode && !fake.contexts_pushed && !fake.contexts_retained);
}

START_TEST(device_memory_is_known_by_its_address)
{
    const paramlog_tensor t = on_device();
    paramlog_set("dump_dir", ".");
    PARAMLOG_DUMP(t);
    assert_line_has(" t.min=1 t.max=3 t.mean=2 t.std=1 ");
    ck_assert_int_eq(fake.copies, 1);
    fake.from_pool = true;
    PARAMLOG_GRID(t);
    ck_assert_ptr_nonnull(strstr(new_lines(), "t.y=1 t.row=\"  1.0000  3.0000\""));
    assert_nothing_left_behind();
}
END_TEST

static void double_the_values(void)
{
    for (size_t i = 0; i < 4; i++) {
        values[i] *= 2;
    }
}

START_TEST(work_on_the_stream_comes_first_even_for_ordinary_memory)
{
    paramlog_tensor t = on_device();
    t.stream = fake.busy = &one_stream;
    fake.work = double_the_values;
    PARAMLOG_STATS(t);
    assert_line_has(" t.mean=4 ");
    t.data = values;
    fake.work = double_the_values;
    PARAMLOG_STATS(t);
    assert_line_has(" t.mean=8 ");
    t.stream = NULL;
    fake.calls = 0;
    PARAMLOG_STATS(t);
    assert_line_has(" t.mean=8 ");
    ck_assert_int_eq(fake.calls, 0);
}
END_TEST

START_TEST(work_of_the_callers_own_gpu_comes_first_too)
{
    const paramlog_tensor t = on_device();
    fake.on_other_gpu = true;
    fake.work = double_the_values;
    PARAMLOG_STATS(t);
    assert_line_has(" t.mean=4 ");
    assert_nothing_left_behind();
}
END_TEST

START_TEST(an_output_is_read_after_the_work_that_its_scope_queued)
{
    const float *y = on_device().data;
    {
        PARAMLOG_SCOPE(PARAMLOG_OUT(PARAMLOG_TENSOR(y, 4)));
        fake.work = double_the_values;
    }
    ck_assert_ptr_nonnull(strstr(new_lines(), " y.mean=4 "));
}
END_TEST

START_TEST(a_stream_that_is_being_captured_is_left_alone)
{
    paramlog_tensor t = on_device();
    fake.captured = &one_stream;
    PARAMLOG_STATS(t);
    assert_line_has("t.error=\"the stream is being captured into a graph\"");
    t.stream = &one_stream;
    PARAMLOG_GRID(t);
    assert_line_has("t.error=\"the stream is being captured into a graph\"");
    t.stream = &another_stream;
    PARAMLOG_STATS(t);
    assert_line_has(" t.mean=2 ");

    /* Another thread begins one after the first wait. */
    fake = (struct fake_driver){.capture_at = 4};
    PARAMLOG_STATS(t);
    assert_line_has("being captured");
    assert_nothing_left_behind();
}
END_TEST

START_TEST(a_failure_of_any_call_is_named_and_undone)
{
    const paramlog_tensor t = on_device();
    fake.from_pool = true;
    PARAMLOG_STATS(t);
    assert_line_has(" t.mean=2 ");
    for (int call = fake.calls; call > 0; call--) {
        fake = (struct fake_driver){.from_pool = true, .fail_at = call};
        PARAMLOG_STATS(t);
        assert_line_has("unknown t.error=\"CUDA failed: CUDA_ERROR_ILLEGAL_ADDRESS\"");
        assert_nothing_left_behind();
    }
}
END_TEST

START_TEST(what_cuda_does_not_hold_is_not_copied)
{
    paramlog_tensor t = on_device();
    t.info.offset = 1;
    PARAMLOG_STATS(t);
    assert_line_has("overruns CUDA's allocation");
    t.info.offset = -1;
    PARAMLOG_STATS(t);
    assert_line_has("overruns CUDA's allocation");
    t.info.offset = 0;
    t.device = true;
    t.from_dlpack_ = (paramlog_dlpack_rest_){.has_device = 1, .device_type = 4}; /* OpenCL */
    PARAMLOG_STATS(t);
    assert_line_has("no map hook");
    t.from_dlpack_.device_type = 2;
    t.data = values;
    PARAMLOG_STATS(t);
    assert_line_has("CUDA does not know its address");
    fake.absent = true;
    PARAMLOG_STATS(t);
    assert_line_has("has not loaded a CUDA driver");
    t.device = false;
    PARAMLOG_STATS(t);
    assert_line_has(" t.mean=2 ");
    ck_assert_int_eq(fake.copies, 0);
}
END_TEST

START_TEST(a_large_transposed_tensor_comes_in_a_few_bounded_pieces)
{
    enum { ROWS = 20000, COLUMNS = 160 };
    const size_t size = sizeof(uint32_t[ROWS][COLUMNS]);
    uint32_t *stored = malloc(size);
    ck_assert_ptr_nonnull(stored);
    for (uint32_t i = 0; i < ROWS * COLUMNS; i++) {
        stored[i] = i;
    }
    paramlog_tensor t = {.info = {.rank = 2,
                                  .shape = {COLUMNS, ROWS},
                                  .strides = (const int64_t[]){1, COLUMNS},
                                  .dtype = PARAMLOG_U32},
                         .data = stored};
    char expected[512];
    PARAMLOG_STATS(t);
    snprintf(expected, sizeof expected, "%s", new_fields());
    t.data = fake_allocate(stored, size);
    PARAMLOG_STATS(t);
    assert_logged(expected);
    ck_assert(fake.copies > 1 && fake.copies < 10);
    ck_assert(fake.copied <= size * 2 && fake.largest_copy <= 8 << 20);
    free(stored);
}
END_TEST

SUITE("device_memory", device_memory_is_known_by_its_address,
      work_on_the_stream_comes_first_even_for_ordinary_memory,
      work_of_the_callers_own_gpu_comes_first_too,
      an_output_is_read_after_the_work_that_its_scope_queued,
      a_stream_that_is_being_captured_is_left_alone, a_failure_of_any_call_is_named_and_undone,
      what_cuda_does_not_hold_is_not_copied,
      a_large_transposed_tensor_comes_in_a_few_bounded_pieces)
