/* Logs one of each kind of line, for the tests of the commands that read logs. */
#include <paramlog.h>
#include <paramlog/nn.h>
#include <paramlog/values.h>

static int twice(int n)
{
    return 2 * n;
}

static void conv_configure(const char *name, unsigned stride)
{
    const paramlog_tensor_info input = {.rank = 2, .shape = {1, 10}, .dtype = PARAMLOG_F32};
    const paramlog_pad_stride_info conv_info = {.stride_x = stride, .stride_y = 1};
    PARAMLOG(name, input, conv_info);
}

static void run(int frame)
{
    PARAMLOG_SCOPE(frame);
    float data[] = {1, -2.5F, 3, 4, 5, 6, 7, __builtin_nanf("")};
    const paramlog_tensor t = {
        .info = {.rank = 4, .shape = {1, 2, 2, 2}, .dtype = PARAMLOG_F32, .layout = PARAMLOG_NCHW},
        .data = data};
    (void)PARAMLOG_CALL(twice, frame);
    PARAMLOG_STATS(t);
    PARAMLOG_GRID(t);
}

int main(void)
{
    const uint64_t big = UINT64_MAX;
    const double zero = -0.0, scale = 1e-5;
    const char *none = NULL;
    const int level = 3;
    conv_configure("conv1", 2);
    conv_configure("12", 1);
    conv_configure("null", 10);
    PARAMLOG_MSG(PARAMLOG_WARN, "a \"slow\" path\n\033[2J é", big, zero, scale, none, level);
    run(7);
    return 0;
}
