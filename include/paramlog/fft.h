/* Fourier transforms. */
#ifndef PARAMLOG_FFT_H
#define PARAMLOG_FFT_H

#include <stdint.h>

typedef enum paramlog_fft_direction {
    PARAMLOG_FFT_FORWARD,
    PARAMLOG_FFT_INVERSE
} paramlog_fft_direction;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_ENUM paramlog_fft_direction, PARAMLOG_FFT_FORWARD, PARAMLOG_FFT_INVERSE
#include <paramlog/describe.h>

typedef struct paramlog_fft1d_info {
    uint32_t axis;
    paramlog_fft_direction direction;
} paramlog_fft1d_info;

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_fft1d_info, axis, direction
#include <paramlog/describe.h>

typedef struct paramlog_fft2d_info {
    uint32_t axis0; /* of the first pass */
    uint32_t axis1; /* of the second */
    paramlog_fft_direction direction;
} paramlog_fft2d_info;

/* clang-format off */
#define PARAMLOG_FFT2D_INFO_DEFAULT {0, 1, PARAMLOG_FFT_FORWARD}
/* clang-format on */

#define PARAMLOG_BUILTIN_
#define PARAMLOG_STRUCT paramlog_fft2d_info, axis0, axis1, direction
#include <paramlog/describe.h>

#endif
