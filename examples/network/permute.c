/* Reorders the axes of a tensor. */
#include "layer.h"

#include <paramlog/check.h>

enum { AXES = 4 };

struct permute {
    struct layer layer;
    int64_t steps[AXES]; /* through the input, for each axis of the output */
};

static void permute_run(const struct layer *layer)
{
    const struct permute *permute = (const struct permute *)layer;
    const int64_t *shape = layer->output->info.shape, count = tensor_count(layer->output);
    const float *in = tensor_values(layer->input);
    float *out = tensor_values(layer->output);
    for (int64_t i = 0; i < count; i++) {
        int64_t source = 0, rest = i;
        for (int axis = AXES - 1; axis >= 0; axis--) {
            source += rest % shape[axis] * permute->steps[axis];
            rest /= shape[axis];
        }
        out[i] = in[source];
    }
}

/* The elements between neighbours along an axis. */
static int64_t step_along(const paramlog_tensor_info *info, int axis)
{
    int64_t step = 1;
    for (int inner = axis + 1; inner < info->rank; inner++) {
        step *= info->shape[inner];
    }
    return step;
}

struct layer *permute_configure(struct arena *arena, const char *name, const paramlog_tensor *input,
                                paramlog_permute_order order, paramlog_data_layout layout)
{
    if (!PARAMLOG_CHECK_EQ(input->info.rank, AXES, name) ||
        !PARAMLOG_CHECK_PERMUTATION(order.values, AXES, name)) {
        return NULL;
    }
    struct permute *permute = arena_allocate(arena, sizeof *permute);
    paramlog_tensor_info output = {.rank = AXES, .dtype = input->info.dtype, .layout = layout};
    for (int axis = 0; axis < AXES; axis++) {
        output.shape[axis] = input->info.shape[order.values[axis]];
        permute->steps[axis] = step_along(&input->info, order.values[axis]);
    }
    PARAMLOG(name, input, order, output);

    permute->layer = (struct layer){
        .run = permute_run, .input = input, .output = tensor_new(arena, name, output)};
    return &permute->layer;
}
