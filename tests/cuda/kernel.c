/* The kernel's own code and its launches, with a stand-in for the driver that runs it on the host.
 */
#include "cuda/awkward_floats.h"
#include "cuda/fake_driver.h"
#include "support/support.h"
#include "tensor/vector.h"

#include <paramlog/values.h>
#include <stdio.h>

/* As <paramlog/cuda.h> does. */
#undef PARAMLOG_CUDA_FINDER_
#define PARAMLOG_CUDA_FINDER_ fake_find

enum { CHUNK = 4096, SMALL = 9 * CHUNK, LARGE = 800 * CHUNK };

static _Alignas(16) unsigned char bytes[4 * LARGE];
static char on_host[1024];

static const char *figures(const paramlog_tensor *t)
{
    PARAMLOG_STATS(t);
    return new_fields();
}

/* Notes the host's line, and moves the tensor to the device. */
static paramlog_tensor moved(paramlog_tensor t)
{
    snprintf(on_host, sizeof on_host, "%s", figures(&t));
    t.data = fake_allocate(t.data, sizeof bytes - (size_t)((const unsigned char *)t.data - bytes));
    fake = (struct fake_driver){.has_kernel = true};
    return t;
}

static paramlog_tensor filled(paramlog_data_type dtype, unsigned count, unsigned seed)
{
    unsigned char *data = bytes + (seed % 5 ? 0 : seed % 16);
    fill_awkwardly(data, count, dtype, seed);
    return (paramlog_tensor){.info = {.rank = 1, .shape = {count}, .dtype = dtype}, .data = data};
}

static bool is_skipped(void)
{
    if (!plg_vector_loops()) {
        count_as_skipped("AVX2 or NEON");
    }
    return !plg_vector_loops();
}

START_TEST(the_line_is_the_hosts_for_each_type_and_size)
{
    static const paramlog_data_type types[] = {PARAMLOG_F32, PARAMLOG_F16, PARAMLOG_BF16};
    static const unsigned extra[] = {0, 1, 15, 31, 32, 33, 257};
    if (is_skipped()) {
        return;
    }
    for (unsigned type = 0; type < 3; type++) {
        for (unsigned seed = 0; seed < 7 * AWKWARD_KINDS; seed++) {
            const paramlog_tensor t =
                moved(filled(types[type], (2 + seed % 4) * CHUNK + extra[seed % 7], seed));
            ck_assert_str_eq(figures(&t), on_host);
            ck_assert(fake.launches == 1 && fake.copied < sizeof(float[CHUNK + 32]));
        }
    }
}
END_TEST

START_TEST(a_large_tensor_takes_batches_and_one_buffer_until_a_reset)
{
    if (is_skipped()) {
        return;
    }
    paramlog_tensor t = moved(filled(PARAMLOG_BF16, LARGE, 0));
    ck_assert_str_eq(figures(&t), on_host);
    ck_assert(fake.launches == 3 && fake.pinned_buffers == 1);
    t = moved(filled(PARAMLOG_F32, SMALL, 0));
    ck_assert_str_eq(figures(&t), on_host);
    ck_assert(fake.launches == 1 && fake.pinned_buffers == 0);
    fake_reset();
    ck_assert_str_eq(figures(&t), on_host);
    ck_assert(fake.launches == 2 && fake.pinned_buffers == 1);
}
END_TEST

START_TEST(outputs_dumps_and_offsets_get_the_kernel_too)
{
    if (is_skipped()) {
        return;
    }
    paramlog_tensor t = filled(PARAMLOG_F32, SMALL, 0);
    t.info.offset = 3;
    t = moved(t);
    ck_assert_str_eq(figures(&t), on_host);
    {
        PARAMLOG_SCOPE(PARAMLOG_OUT(&t));
    }
    ck_assert_ptr_nonnull(strstr(new_lines(), strstr(on_host, "xxh3:")));
    paramlog_set("dump_dir", ".");
    PARAMLOG_DUMP(t);
    ck_assert_ptr_nonnull(strstr(new_lines(), strstr(on_host, "xxh3:")));
    PARAMLOG_GRID(t);
    ck_assert_int_eq(fake.launches, 3);
}
END_TEST

static void assert_is_copied(const paramlog_tensor *t)
{
    ck_assert_str_eq(figures(t), on_host);
    ck_assert(!fake.launches && !fake.pinned_buffers);
}

START_TEST(what_the_kernel_cannot_or_should_not_read_is_copied)
{
    const paramlog_tensor dense = filled(PARAMLOG_F32, SMALL, 0);
    paramlog_tensor others[] = {dense, dense, dense, dense};
    others[0].info.dtype = PARAMLOG_S32;
    others[1].info.strides = (const int64_t[]){2};
    others[2].info.quantization =
        (paramlog_quantization_info){.scale = &(float){3}, .scale_count = 1};
    others[3].info.shape[0] = CHUNK;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        others[i] = moved(others[i]);
        assert_is_copied(others + i);
    }
    const paramlog_tensor t = moved(dense);
    fake = (struct fake_driver){.has_kernel = false};
    assert_is_copied(&t);
    fake = (struct fake_driver){.has_kernel = true, .is_managed = true};
    assert_is_copied(&t);
    fake = (struct fake_driver){.has_kernel = true, .kernels_lock_managed = true};
    assert_is_copied(&t);
    fake = (struct fake_driver){.has_kernel = true, .hole_at = 1 << 16};
    ck_assert_ptr_nonnull(strstr(figures(&t), "t.error=\"CUDA failed"));
}
END_TEST

/* The stand-in fails the test if a stream is used during its capture. */
START_TEST(a_failure_or_a_capture_at_any_call_gives_no_wrong_line)
{
    if (is_skipped()) {
        return;
    }
    const paramlog_tensor t = moved(filled(PARAMLOG_F16, SMALL, 0));
    figures(&t);
    const int calls = fake.calls, calls_of_first_wait = 3;
    for (int call = calls_of_first_wait + 1; call <= calls; call++) {
        fake_reset();
        fake = (struct fake_driver){.has_kernel = true, .fail_at = call};
        ck_assert_str_eq(figures(&t), on_host);
        ck_assert(fake.calls > call && !fake.capture_mode && !fake.contexts_pushed);
    }
    for (int call = calls_of_first_wait + 1; call < calls; call++) {
        fake_reset();
        fake = (struct fake_driver){.has_kernel = true, .capture_at = call};
        ck_assert_ptr_nonnull(strstr(figures(&t), "being captured"));
    }
}
END_TEST

SUITE("kernel", the_line_is_the_hosts_for_each_type_and_size,
      a_large_tensor_takes_batches_and_one_buffer_until_a_reset,
      outputs_dumps_and_offsets_get_the_kernel_too,
      what_the_kernel_cannot_or_should_not_read_is_copied,
      a_failure_or_a_capture_at_any_call_gives_no_wrong_line)
