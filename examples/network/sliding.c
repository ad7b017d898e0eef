/* The geometry that convolution and pooling share. */
#include "layer.h"

#include <paramlog.h>

static int64_t positions(int64_t padded, size_t window, uint32_t stride)
{
    return stride == 0 || padded < (int64_t)window ? 0 : (padded - (int64_t)window) / stride + 1;
}

paramlog_tensor *sliding_output(struct arena *arena, const char *name, const paramlog_tensor *input,
                                paramlog_size2d window, paramlog_pad_stride_info pad_stride,
                                int64_t channels)
{
    const int64_t *shape = input->info.shape;
    const int64_t height = positions(shape[HEIGHT] + pad_stride.pad_top + pad_stride.pad_bottom,
                                     window.height, pad_stride.stride_y);
    const int64_t width = positions(shape[WIDTH] + pad_stride.pad_left + pad_stride.pad_right,
                                    window.width, pad_stride.stride_x);
    if (input->info.layout != PARAMLOG_NHWC || height == 0 || width == 0) {
        PARAMLOG_MSG(PARAMLOG_ERROR, "the window does not fit", name, input, window, pad_stride);
        return NULL;
    }
    return tensor_new(arena, name, nhwc_info(shape[BATCH], height, width, channels));
}
