/* A user's program, which each project here builds against the installed library. */
#include <paramlog.h>
#include <paramlog/nn.h>

static void conv_configure(const paramlog_tensor_info *input, const paramlog_tensor_info *biases,
                           paramlog_pad_stride_info conv_info, unsigned num_groups)
{
    PARAMLOG(input, biases, conv_info, num_groups);
}

static void lstm_configure(const paramlog_lstm_params *lstm_params, float cell_threshold)
{
    PARAMLOG(lstm_params, cell_threshold);
}

int main(void)
{
    const paramlog_tensor_info input = {
        .rank = 4, .shape = {1, 224, 224, 3}, .dtype = PARAMLOG_F32, .layout = PARAMLOG_NHWC};
    conv_configure(&input, NULL, (paramlog_pad_stride_info){.stride_x = 2, .stride_y = 3}, 1);

    const paramlog_tensor projection = {
        .info = {.rank = 2, .shape = {16, 64}, .dtype = PARAMLOG_F16}};
    const paramlog_lstm_params params = {.projection_weights = &projection, .has_projection = true};
    lstm_configure(&params, 0.1F);
    return 0;
}
