/* The example network's permute layer. */
#include "../../examples/network/layer.h"
#include "support/support.h"

static struct arena arena;

static struct layer *permute(paramlog_tensor_info info, paramlog_permute_order order)
{
    paramlog_tensor *input = tensor_new(&arena, NULL, info);
    for (int64_t i = 0; i < tensor_count(input); i++) {
        tensor_values(input)[i] = (float)i;
    }
    return permute_configure(&arena, "p", input, order, PARAMLOG_CHWN);
}

START_TEST(it_logs_the_order_and_the_shape_and_moves_the_values)
{
    const struct layer *layer =
        permute(nhwc_info(2, 3, 4, 5), (paramlog_permute_order){{3, 1, 2, 0}});
    assert_logged("name=p input.shape=2x3x4x5 input.dtype=f32 input.layout=nhwc order=[3,1,2,0] "
                  "output.shape=5x3x4x2 output.dtype=f32 output.layout=chwn");
    layer->run(layer);
    const float *out = tensor_values(layer->output);
    for (int channel = 0; channel < 5; channel++) {
        for (int pixel = 0; pixel < 12; pixel++) {
            ck_assert_int_eq((int)*out++, pixel * 5 + channel);
            ck_assert_int_eq((int)*out++, 60 + pixel * 5 + channel);
        }
    }
    arena_free(&arena);
}
END_TEST

START_TEST(it_says_why_it_refuses_an_order_or_an_input)
{
    ck_assert_ptr_null(permute(nhwc_info(2, 3, 4, 5), (paramlog_permute_order){{0, 3, 3, 2}}));
    assert_logged(
        "msg=\"check failed: order.values is a permutation\" fault.cause=repeated "
        "fault.index=2 fault.axis=3 fault.missing=1 order.values=[0,3,3,2] AXES=4 name=p");
    ck_assert_ptr_null(permute(matrix_info(2, 3), (paramlog_permute_order){{0, 1, 2, 3}}));
    assert_logged("msg=\"check failed: input->info.rank == AXES\" input.info.rank=2 AXES=4 name=p");
    arena_free(&arena);
}
END_TEST

SUITE("permute", it_logs_the_order_and_the_shape_and_moves_the_values,
      it_says_why_it_refuses_an_order_or_an_input)
