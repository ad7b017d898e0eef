/* DLPack's tensors log as ours. This is built once for each version of its header. */
#include "support/support.h"

#include <paramlog/check.h>
#include <paramlog/dlpack.h>
#include <paramlog/values.h>
#include <stdio.h>
#include <string.h>

#define PLAIN_TEXT "t.shape=2x1x3 t.dtype=f32 t.layout=unknown"
#define UNTYPED_TEXT "t.shape=2x1x3 t.dtype=unknown t.layout=unknown"
#define SHAPELESS_TEXT "t.shape=\"<count -1>\" t.dtype=f32 t.layout=unknown"

static char data[64];

static DLTensor plain(void)
{
    static int64_t shape[] = {2, 1, 3};
    return (DLTensor){
        .data = data, .device = {kDLCPU, 0}, .ndim = 3, .dtype = {kDLFloat, 32, 1}, .shape = shape};
}

static const char *logged(DLTensor t)
{
    PARAMLOG(t);
    return new_fields();
}

START_TEST(managed_tensor_logs_by_value_and_by_pointer)
{
    const DLManagedTensor managed = {.dl_tensor = plain()};
    const DLManagedTensor *t = &managed;
    const DLTensor *none = NULL;
    PARAMLOG(t, none);
    assert_logged(PLAIN_TEXT " none=null");
    PARAMLOG(PARAMLOG_NAMED("t", managed));
    assert_logged(PLAIN_TEXT);
}
END_TEST

START_TEST(strides_show_unless_dense)
{
    DLTensor t = plain();
    ck_assert_str_eq(logged(t), PLAIN_TEXT);
    t.strides = (int64_t[]){3, 99, 1};
    ck_assert_str_eq(logged(t), PLAIN_TEXT);
    t.strides = (int64_t[]){-3, 3, 1};
    ck_assert_str_eq(logged(t), PLAIN_TEXT " t.strides=[-3,3,1]");
}
END_TEST

START_TEST(every_code_with_a_counterpart_has_its_name)
{
    static const struct {
        uint8_t code, bits;
        const char *name;
    } types[] = {
        {0, 4, "s4"},          {0, 8, "s8"},
        {0, 16, "s16"},        {0, 32, "s32"},
        {0, 64, "s64"},        {1, 4, "u4"},
        {1, 8, "u8"},          {1, 16, "u16"},
        {1, 32, "u32"},        {1, 64, "u64"},
        {2, 16, "f16"},        {2, 32, "f32"},
        {2, 64, "f64"},        {4, 16, "bf16"},
        {5, 64, "complex64"},  {5, 128, "complex128"},
        {6, 8, "bool"},        {7, 8, "f8_e3m4"},
        {8, 8, "f8_e4m3"},     {9, 8, "f8_e4m3b11fnuz"},
        {10, 8, "f8_e4m3fn"},  {11, 8, "f8_e4m3fnuz"},
        {12, 8, "f8_e5m2"},    {13, 8, "f8_e5m2fnuz"},
        {14, 8, "f8_e8m0fnu"}, {15, 6, "f6_e2m3fn"},
        {16, 6, "f6_e3m2fn"},  {17, 4, "f4_e2m1fn"},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        char expected[80];
        DLTensor t = plain();
        t.dtype = (DLDataType){types[i].code, types[i].bits, 1};
        snprintf(expected, sizeof expected, "t.shape=2x1x3 t.dtype=%s t.layout=unknown",
                 types[i].name);
        ck_assert_str_eq(logged(t), expected);
    }
}
END_TEST

START_TEST(vectors_and_unknown_codes_keep_their_numbers)
{
    DLTensor t = plain();
    t.dtype.lanes = 4;
    ck_assert_str_eq(logged(t), UNTYPED_TEXT " t.dlpack.code=2 t.dlpack.bits=32 t.dlpack.lanes=4");
    t.dtype = (DLDataType){200, 8, 1};
    ck_assert_str_eq(logged(t), UNTYPED_TEXT " t.dlpack.code=200 t.dlpack.bits=8 t.dlpack.lanes=1");
}
END_TEST

/* PyTorch's float4_e2m1fn_x2 is such a type. */
START_TEST(lanes_are_read_as_a_last_dimension)
{
    memcpy(data, (uint8_t[]){0x21, 0x43, 0x65, 0x07}, 4);
    DLTensor t = plain();
    t.ndim = 2;
    t.shape = (int64_t[]){2, 2};
    t.strides = (int64_t[]){1, 2};
    t.dtype = (DLDataType){17, 4, 2};
    paramlog_set("grid_precision", "1");
    PARAMLOG_GRID(t);
    const char *lines = new_lines();
    ck_assert_ptr_nonnull(strstr(lines, " t.channel=0 t.y=1 t.row=\"  3.0  4.0\""));
    ck_assert_ptr_nonnull(strstr(lines, " t.channel=1 t.y=1 t.row=\"  6.0  0.0\""));
    PARAMLOG_STATS(t);
    ck_assert_ptr_nonnull(strstr(new_fields(), " t.dlpack.lanes=2 t.min=0 t.max=6 t.mean=2.25 "));
    t.strides[0] = INT64_MAX;
    PARAMLOG_STATS(t);
    ck_assert_ptr_nonnull(strstr(new_fields(), " t.error="));

    const paramlog_tensor pairs = paramlog_from_dlpack(&t);
    t.dtype.lanes = 4;
    const bool with_itself = PARAMLOG_CHECK_SAME_DTYPE(pairs, &pairs);
    const bool with_more_lanes = PARAMLOG_CHECK_SAME_DTYPE(pairs, paramlog_from_dlpack(&t));
    ck_assert(with_itself && !with_more_lanes);
}
END_TEST

/* TVM's bool has this type, and takes a byte. Read as bits, these would have a mean of 0.125. */
START_TEST(one_bit_is_ambiguous_until_the_caller_says_which)
{
    uint8_t all_true[] = {1, 1, 1, 1, 1, 1, 1, 1};
    DLTensor flags = plain();
    flags.data = all_true;
    flags.ndim = 1;
    flags.shape = (int64_t[]){8};
    flags.dtype = (DLDataType){kDLUInt, 1, 1};
    PARAMLOG_STATS(flags);
    assert_logged("flags.shape=8 flags.dtype=unknown flags.layout=unknown flags.dlpack.code=1 "
                  "flags.dlpack.bits=1 flags.dlpack.lanes=1 flags.error=\"a 1-bit DLPack type is "
                  "ambiguous: an element may take a bit or a byte\"");
    paramlog_tensor t = paramlog_from_dlpack(&flags);
    t.info.dtype = PARAMLOG_BOOL;
    PARAMLOG_STATS(t);
    ck_assert_ptr_nonnull(strstr(new_fields(), " t.mean=1 "));
    t.info.dtype = PARAMLOG_BIN;
    PARAMLOG_STATS(t);
    ck_assert_ptr_nonnull(strstr(new_fields(), " t.mean=0.125 "));
}
END_TEST

START_TEST(all_zero_tensor_is_safe)
{
    ck_assert_str_eq(
        logged((DLTensor){0}),
        "t.shape=scalar t.dtype=unknown t.layout=unknown t.dlpack.code=0 "
        "t.dlpack.bits=0 t.dlpack.lanes=0 t.dlpack.device_type=0 t.dlpack.device_id=0");
}
END_TEST

START_TEST(rank_above_eight_shows_the_whole_shape)
{
    DLTensor t = plain();
    t.ndim = 10;
    t.shape = (int64_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    ck_assert_str_eq(logged(t), "t.shape=1x2x3x4x5x6x7x8x...+2 t.dtype=f32 t.layout=unknown "
                                "t.dlpack.ndim=10 t.dlpack.shape=1x2x3x4x5x6x7x8x9x10");
}
END_TEST

START_TEST(broken_shape_is_not_read)
{
    DLTensor t = plain();
    t.strides = (int64_t[]){1};
    t.ndim = -2;
    ck_assert_str_eq(logged(t), SHAPELESS_TEXT " t.dlpack.ndim=-2");
    t.ndim = 3;
    t.shape = NULL;
    ck_assert_str_eq(logged(t), SHAPELESS_TEXT " t.dlpack.ndim=3");
}
END_TEST

START_TEST(device_is_named_and_only_host_memory_is_readable)
{
    DLTensor t = plain();
    ck_assert(!paramlog_from_dlpack(&t).device);
    t.device = (DLDevice){kDLCUDA, 5};
    ck_assert_str_eq(logged(t), PLAIN_TEXT " t.dlpack.device_type=2 t.dlpack.device_id=5");
    for (int type = 2; type < 40; type++) {
        t.device.device_type = (DLDeviceType)type;
        ck_assert(paramlog_from_dlpack(&t).device == (type != kDLCUDAHost && type != kDLROCMHost));
    }
}
END_TEST

START_TEST(byte_offset_is_counted_once)
{
    DLTensor t = plain();
    t.byte_offset = 12;
    ck_assert_str_eq(logged(t), PLAIN_TEXT " t.offset=3");
    ck_assert_ptr_eq(paramlog_from_dlpack(&t).data, data);
    t.byte_offset = 13;
    ck_assert_str_eq(logged(t), PLAIN_TEXT " t.dlpack.byte_offset=13");
    ck_assert_ptr_eq(paramlog_from_dlpack(&t).data, data + 13);
    t.byte_offset = UINT64_MAX - 3;
    ck_assert_str_eq(logged(t), PLAIN_TEXT " t.dlpack.byte_offset=18446744073709551612");
    ck_assert_ptr_null(paramlog_from_dlpack(&t).data);
    t.byte_offset = 13;
    t.dtype = (DLDataType){kDLUInt, 4, 1};
    ck_assert_str_eq(logged(t), "t.shape=2x1x3 t.dtype=u4 t.layout=unknown t.offset=26");
}
END_TEST

#ifdef DLPACK_MAJOR_VERSION
START_TEST(versioned_tensor_heeds_its_version_and_flags)
{
    struct DLManagedTensorVersioned t = {.version = {1, 99}, .flags = 7, .dl_tensor = plain()};
    PARAMLOG(t);
    assert_logged(PLAIN_TEXT);
    t.dl_tensor.dtype = (DLDataType){kDLInt, 4, 1};
    PARAMLOG(&t);
    assert_logged("t.shape=2x1x3 t.dtype=s4 t.layout=unknown t.dlpack.padded=1");

    /* After one to skip, a 6 and a 1 of each type. The upper bits are padding. */
    const struct {
        DLDataType type;
        uint8_t bytes[3];
    } padded[] = {
        {{17, 4, 1}, {0, 0xf7, 0x02}}, {{15, 6, 1}, {0, 0x1c, 0xc8}}, {{0, 4, 1}, {0, 6, 0xf1}}};
    for (size_t i = 0; i < sizeof padded / sizeof *padded; i++) {
        memcpy(data, padded[i].bytes, 3);
        t.dl_tensor.dtype = padded[i].type;
        t.dl_tensor.ndim = 1;
        t.dl_tensor.byte_offset = 1;
        PARAMLOG_STATS(PARAMLOG_NAMED("t", paramlog_from_dlpack_versioned(&t)));
        ck_assert_ptr_nonnull(strstr(new_fields(), " t.min=1 t.max=6 t.mean=3.5 "));
    }
    t.version.major = 2;
    PARAMLOG(t);
    assert_logged(
        "t.shape=\"<count -1>\" t.dtype=unknown t.layout=unknown t.dlpack.major_version=2");
}
END_TEST
#else
#define versioned_tensor_heeds_its_version_and_flags NULL
#endif

SUITE("dlpack", managed_tensor_logs_by_value_and_by_pointer, strides_show_unless_dense,
      every_code_with_a_counterpart_has_its_name, vectors_and_unknown_codes_keep_their_numbers,
      lanes_are_read_as_a_last_dimension, one_bit_is_ambiguous_until_the_caller_says_which,
      all_zero_tensor_is_safe, rank_above_eight_shows_the_whole_shape, broken_shape_is_not_read,
      device_is_named_and_only_host_memory_is_readable, byte_offset_is_counted_once,
      versioned_tensor_heeds_its_version_and_flags)
