/* The parts of a tensor that a line shows only when they are there. */
#include "support/support.h"

#include <paramlog/tensor.h>
#include <string.h>

#define PLAIN .rank = 2, .shape = {2, 3}, .dtype = PARAMLOG_F32, .layout = PARAMLOG_NC
#define PLAIN_TEXT "t.shape=2x3 t.dtype=f32 t.layout=nc"

static const char *logged(paramlog_tensor_info t)
{
    PARAMLOG(t);
    return new_fields();
}

#define assert_adds(text, ...)                                                                     \
    ck_assert_str_eq(logged((paramlog_tensor_info){PLAIN, __VA_ARGS__}), PLAIN_TEXT " " text)

START_TEST(plain_tensor_has_three_fields_whatever_its_padding_bytes_hold)
{
    paramlog_tensor t;
    memset(&t, 0xa5, sizeof t);
    t.info.rank = 2;
    t.info.shape[0] = 2;
    t.info.shape[1] = 3;
    t.info.dtype = PARAMLOG_F32;
    t.info.layout = PARAMLOG_NC;
    t.info.strides = NULL;
    t.info.quantization.scale = NULL;
    t.info.quantization.offset = NULL;
    t.info.quantization.scale_count = t.info.quantization.offset_count = 0;
    t.info.quantization.axis = 0;
    t.info.offset = 0;
    t.info.padding = NULL;
    t.info.blocking = t.name = NULL;
    t.info.details = NULL;
    t.type_name = NULL;
    t.from_dlpack_ = (paramlog_dlpack_rest_){0};
    t.device = true;
    PARAMLOG(&t); /* its data and hooks are wild pointers */
    assert_logged(PLAIN_TEXT);
}
END_TEST

START_TEST(name_follows_the_info)
{
    const paramlog_tensor t = {.info = {PLAIN, .offset = 4}, .name = "conv 1", .data = &t};
    PARAMLOG(t);
    assert_logged(PLAIN_TEXT " t.offset=4 t.name=\"conv 1\"");
}
END_TEST

START_TEST(each_optional_part_shows_alone)
{
    const int64_t strides[] = {-5000000000, 0};
    const paramlog_padding_info padding[] = {{1, 2}, {3, 4}};
    assert_adds("t.strides=[-5000000000,0]", .strides = strides);
    assert_adds("t.offset=-4294967296", .offset = -4294967296);
    assert_adds("t.padding.0.before=1 t.padding.0.after=2 t.padding.1.before=3 t.padding.1.after=4",
                .padding = padding);
    assert_adds("t.blocking=odd", .blocking = "odd");
}
END_TEST

START_TEST(scales_and_offsets_are_counted_apart)
{
    const float scale[] = {0.5F, 0.25F, 0.1F};
    const int32_t offset[] = {-7, 8, 9};
    assert_adds("t.quantization.scale=[0.5] t.quantization.offset=[] t.quantization.axis=0",
                .quantization = {.scale = scale, .scale_count = 1});
    assert_adds("t.quantization.scale=[] t.quantization.offset=[-7] t.quantization.axis=0",
                .quantization = {.offset = offset, .offset_count = 1});
    assert_adds("t.quantization.scale=[0.5,0.25,0.1] t.quantization.offset=[-7,8] "
                "t.quantization.axis=1",
                .quantization = {scale, 3, offset, 2, 1});
}
END_TEST

START_TEST(details_show_every_field)
{
    const int32_t state[] = {0, -1};
    paramlog_tensor_details details = PARAMLOG_TENSOR_DETAILS_DEFAULT;
    assert_adds("t.details.num_channels=0 t.details.format=unknown t.details.total_size=0 "
                "t.details.is_resizable=true t.details.dims_state=[] "
                "t.details.are_values_constant=true t.details.lock_paddings=false t.details.id=0",
                .details = &details);
    details = (paramlog_tensor_details){.num_channels = 2,
                                        .format = PARAMLOG_FORMAT_UV88,
                                        .total_size = 96,
                                        .valid_region = {{{-3, 4}, 2}, {{5, 6, 7}, 3}},
                                        .dims_state = state,
                                        .dims_state_count = 2,
                                        .are_values_constant = true,
                                        .lock_paddings = true,
                                        .id = -8};
    assert_adds("t.details.num_channels=2 t.details.format=uv88 t.details.total_size=96 "
                "t.details.valid_region.anchor=[-3,4] t.details.valid_region.shape=5x6x7 "
                "t.details.is_resizable=false t.details.dims_state=[0,-1] "
                "t.details.are_values_constant=true t.details.lock_paddings=true t.details.id=-8",
                .details = &details);
}
END_TEST

START_TEST(rank_outside_the_shape_is_shown_and_never_read)
{
    paramlog_tensor_info t = {.rank = 8, .shape = {1, 2, 3, 4, 5, 6, 7, 5000000000}};
    ck_assert_str_eq(logged(t),
                     "t.shape=1x2x3x4x5x6x7x5000000000 t.dtype=unknown t.layout=unknown");
    t.rank = 10;
    ck_assert_str_eq(logged(t),
                     "t.shape=1x2x3x4x5x6x7x5000000000x...+2 t.dtype=unknown t.layout=unknown");
    t.rank = -3;
    ck_assert_str_eq(logged(t), "t.shape=\"<count -3>\" t.dtype=unknown t.layout=unknown");
}
END_TEST

START_TEST(list_shows_a_missing_tensor_as_null)
{
    const paramlog_tensor second = {.info = {PLAIN}};
    const paramlog_tensor *const tensors[] = {NULL, &second};
    const paramlog_tensor_list list = {tensors, 2};
    PARAMLOG(list);
    assert_logged("list.0=null list.1.shape=2x3 list.1.dtype=f32 list.1.layout=nc");
}
END_TEST

SUITE("tensor", plain_tensor_has_three_fields_whatever_its_padding_bytes_hold,
      name_follows_the_info, each_optional_part_shows_alone, scales_and_offsets_are_counted_apart,
      details_show_every_field, rank_outside_the_shape_is_shown_and_never_read,
      list_shows_a_missing_tensor_as_null)
