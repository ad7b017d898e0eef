#include "library.h"

int convolve(const float *input, int width, int height, int stride, float scale, const char *name)
{
    return (int)(*input * scale) + width + height + stride + *name;
}
